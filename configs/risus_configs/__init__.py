"""Data only: example scenarios, training recipes and benchmark suites."""
