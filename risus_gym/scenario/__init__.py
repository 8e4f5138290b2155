"""Validated fights, and their files."""
