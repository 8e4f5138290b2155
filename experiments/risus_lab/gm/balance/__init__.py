"""Sizing a foe for a party, and ranking starting builds: the work behind `risus balance`."""
