"""A released path. The benchmark is in `risus_lab.research.bench`."""
