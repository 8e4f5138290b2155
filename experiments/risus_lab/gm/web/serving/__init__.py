"""The web server of `risus serve`."""
