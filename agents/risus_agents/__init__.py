"""Who plays: scripted, optimal, search and learned agents, and their training."""
