"""`risus play`: a fight in the terminal."""
