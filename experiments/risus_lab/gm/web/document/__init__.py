"""The one document that the page edits, and all that is done to it."""
