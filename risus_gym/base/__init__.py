"""What every other part uses: errors, limits, files, text, names, and the typed records of the engine."""
