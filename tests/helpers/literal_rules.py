"""A literal reading of how an exchange is scored, written apart from the engine."""

from collections import Counter
from functools import cache
from itertools import product

# The score of one throw, given its faces, for each value of `compare`.
SCORES = {
    "total": sum,
    "boxcars": sum,
    "highest": max,
    "best_set": lambda faces: max(face * faces.count(face) for face in faces),
    "high_dice": lambda faces: max(faces) * faces.count(max(faces)),
    "evens": lambda faces: sum(face % 2 == 0 for face in faces),
}


def by_scores(attack, defence, extra_dice, rules):
    """Hits on (attacker, defender) in an ordinary exchange."""
    if attack != defence:
        multiples = max(attack, defence) // max(1, min(attack, defence))
        hits = {"none": 1, "double": 2 if multiples >= 2 else 1, "multiples": min(10, multiples)}[rules.crits]
        return (0, hits) if attack > defence else (hits, 0)
    if rules.ties == "underdog" and extra_dice:
        return (0, 1) if extra_dice < 0 else (1, 0)
    return (1, 1) if rules.ties == "both" else (0, 0)


def literal(attack, defence, all_out, rules):
    """Hits on (attacker, defender), if no die is thrown again."""
    if not all_out:
        score = SCORES[rules.compare]
        return by_scores(score(attack), score(defence), len(attack) - len(defence), rules)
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


@cache
def _own_scores(compare, dice, sides, sixes, depth):
    found = Counter()
    for own, ways in rolls(dice, sides).items():
        tops = own.count(sides)
        again = {"evens": tops, "boxcars": dice * (tops == dice)}.get(compare, 0)
        later = _own_scores(compare, again, sides, 0, depth - 1) if again and depth else {0: 1}
        for more, chance in later.items():
            found[SCORES[compare](own + (6,) * sixes) + more] += ways / sides**dice * chance
    return found


def scores_and_sizes(compare, dice, sides=6, helpers=0, helper_sides=6):
    """The chance of each score of a pool, with the number of its faces. Dice are thrown again up to 24 times."""
    found = Counter()
    for sixes, ways in rolls(0, sides, helpers, helper_sides).items():
        for score, chance in _own_scores(compare, dice, sides, len(sixes), 24).items():
            found[score, dice + len(sixes)] += ways / helper_sides**helpers * chance
    return found
