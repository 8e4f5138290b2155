"""A literal reading of how an exchange is scored, written apart from the engine."""

from collections import Counter
from itertools import product


def literal(attack, defence, all_out, rules):
    """Hits on (attacker, defender)."""
    if not all_out:
        measure = max if rules.compare == "highest" else sum
        if measure(attack) != measure(defence):
            return (0, 1) if measure(attack) > measure(defence) else (1, 0)
        if rules.ties == "underdog" and len(attack) != len(defence):
            return (0, 1) if len(attack) < len(defence) else (1, 0)
        return (1, 1) if rules.ties == "both" else (0, 0)
    cancelled = Counter(attack) & Counter(defence)
    left = [sorted((Counter(p) - cancelled).elements(), reverse=rules.pairing == "highest") for p in (attack, defence)]
    hits = [sum(a < d for a, d in zip(*left, strict=False)), sum(d < a for a, d in zip(*left, strict=False))]
    if len(attack) != len(defence):
        larger = int(len(defence) > len(attack))
        if hits[1 - larger]:
            hits[1 - larger] += abs(len(attack) - len(defence))
        hits[larger] += cancelled.total()
    return tuple(hits)


def rolls(dice, sides=6, helpers=0, helper_sides=6):
    found = Counter()
    for own in product(range(1, sides + 1), repeat=dice):
        for helping in product(range(1, helper_sides + 1), repeat=helpers):
            found[tuple(sorted(own + (6,) * sum(face >= 6 for face in helping)))] += 1
    return found
