"""Tournaments and the leaderboard."""
