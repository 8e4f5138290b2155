"""Tactics cards: a few if-then lines with which a GM runs the NPCs of one side by hand."""
