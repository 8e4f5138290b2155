"""Exact values, best responses, search and advice."""
