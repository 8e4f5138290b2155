"""For the researcher: the benchmark, the study and speed."""
