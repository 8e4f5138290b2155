"""Solutions, estimates and advice."""
