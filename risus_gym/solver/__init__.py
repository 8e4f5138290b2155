"""Exact values and best responses, on arrays. It knows nothing of agents."""
