"""What people run: the `risus` command and what stands behind it. Not a public Python API."""
