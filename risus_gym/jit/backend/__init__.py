"""The only code that knows Numba. It relies on Numba's internals, which is why the version is pinned."""
