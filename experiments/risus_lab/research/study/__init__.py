"""When to go all-out: the exact study behind `risus study`."""
