"""A fight as Python objects: positions, options, agents, and the words for them."""
