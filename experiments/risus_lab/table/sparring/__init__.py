"""`risus play`: a fight in the terminal, and the review of it."""
