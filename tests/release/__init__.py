"""What release 0.1.0 promised. See the README beside this file."""
