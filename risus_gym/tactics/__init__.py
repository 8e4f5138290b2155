"""The scripted policies, compiled, and fights played out by them."""
