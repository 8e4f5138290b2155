"""Data only: the shipped policy files and the exported NPC's networks."""
