"""`risus serve`: the GM's page. Its `/api` routes are internal to it."""
