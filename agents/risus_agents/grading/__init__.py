"""How well an agent plays: the suites, regret and exploitability, matches, and datasets of graded play."""
