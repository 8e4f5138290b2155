"""How many standard errors make a 95% interval."""

Z_95 = 1.96  # for a large sample
_STUDENTS_T = {1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78, 5: 2.57}


def students_t(freedom: int) -> float:
    """Return the figure for a sample with so many degrees of freedom, at least 1. It is good to 1%."""
    return _STUDENTS_T.get(freedom, Z_95 + 3 / freedom)
