"""What every other part uses: errors, limits, files, text and names."""
