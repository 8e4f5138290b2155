"""What people write: sheets, scenario files and their validation."""
