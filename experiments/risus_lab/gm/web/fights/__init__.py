"""A fight that is being run on the page."""
