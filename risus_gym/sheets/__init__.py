"""From pasted text to characters."""
