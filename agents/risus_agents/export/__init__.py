"""NPC tactics to take away: a card to run by hand, and a lookup table for a game."""
