"""A classic duel by plain memoised recursion: the solver's speed baseline, and an oracle for its tests.

It shares no code with the engine, on purpose. It knows six-sided dice, totals and re-rolled ties.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import comb

from risus_gym.scenario.character import dice_left, marked
from risus_gym.scenario.model import Scenario

Hits = dict[tuple[int, int], float]  # the chance of each (hits on the attacker, hits on the defender)
Side = tuple[tuple[int, ...], int]  # the dice of each cliché, and Lucky Shots


def _rerolled(hits: Hits) -> Hits:
    total = sum(chance for pair, chance in hits.items() if any(pair))
    return {pair: chance / total for pair, chance in hits.items() if any(pair) and chance}


@cache
def _totals(dice: int) -> Counter[int]:
    totals = Counter({0: 1} if dice == 0 else {})
    for before, ways in _totals(dice - 1).items() if dice else ():
        totals.update({before + face: ways for face in range(1, 7)})
    return totals


@cache
def ordinary(n: int, m: int) -> Hits:
    """Return the chances of the hits when n dice attack m in an ordinary exchange."""
    ways: Hits = {(0, 0): 0, (0, 1): 0, (1, 0): 0}
    for mine, p in _totals(n).items():
        for theirs, q in _totals(m).items():
            ways[int(mine < theirs), int(mine > theirs)] += p * q
    return _rerolled(ways)


@cache
def _pairs_won(faces: int, n: int, m: int, waiting: int) -> Counter[tuple[int, int]]:
    """The ways in which the attacker's and the defender's waiting dice get paired, over the faces still to come."""
    if faces == 0:
        return Counter({(0, 0): 1} if n == m == 0 else {})
    ways: Counter[tuple[int, int]] = Counter()
    for x in range(n + 1):
        for y in range(m + 1):
            now = max(0, min(waiting, y - x)), max(0, min(-waiting, x - y))
            for (a, d), count in _pairs_won(faces - 1, n - x, m - y, waiting + x - y).items():
                ways[a + now[0], d + now[1]] += count * comb(n, x) * comb(m, y)
    return ways


def hits_from_pairs(n: int, m: int, attacker_won: int, defender_won: int) -> tuple[int, int]:
    """Return the hits on (attacker, defender) when n dice go all-out at m, given the pairs that each won."""
    cancelled = min(n, m) - attacker_won - defender_won
    return (
        defender_won + (cancelled if n > m else 0) + (max(0, m - n) if defender_won else 0),
        attacker_won + (cancelled if m > n else 0) + (max(0, n - m) if attacker_won else 0),
    )


@cache
def all_out(n: int, m: int, lowest: bool = False) -> Hits:
    """Return the chances of the hits when n dice go all-out at m, pairing from the highest or the `lowest`."""
    ways: Hits = {}
    for (a, d), count in _pairs_won(6, n, m, 0).items():
        hits = hits_from_pairs(n, m, *((d, a) if lowest else (a, d)))
        ways[hits] = ways.get(hits, 0) + count
    return _rerolled(ways)


def duel_score(scenario: Scenario) -> float:
    """The first fighter's score when it attacks first, and both play best."""
    rules, fighters = scenario.rules, scenario.fighters
    inappropriate = [marked(fighter, "inappropriate") for fighter in fighters]
    double = [[cliche.double_pump for cliche in fighter.cliches] for fighter in fighters]
    modes = {"attacker": (False, True), "never": (False,), "always": (True,)}[rules.all_out]

    def declarations(who: int, side: Side) -> Iterator[tuple[int, int, int, int]]:
        for c, dice in enumerate(side[0]):
            for pump in range(dice if rules.pumps else 1):
                for lucky in range(2 if side[1] else 1):
                    yield c, pump, lucky, dice + pump * (1 + double[who][c]) + lucky

    def after(side: Side, c: int, lost: int, lucky: int) -> Side:
        return (*side[0][:c], max(0, side[0][c] - lost), *side[0][c + 1 :]), side[1] - lucky

    @cache
    def value(who: int, attacker: Side, defender: Side) -> float:
        if 0 in attacker[0] or 0 in defender[0]:
            return 0.5 + (0 in defender[0]) / 2 - (0 in attacker[0]) / 2
        best = 0.0
        for is_all_out in modes:
            for c, pump, lucky, n in declarations(who, attacker):
                worst = 1.0
                for d, their_pump, their_lucky, m in declarations(1 - who, defender):
                    edge = ((c in inappropriate[who]) - (d in inappropriate[1 - who])) * (
                        rules.all_out_triples or not is_all_out
                    )
                    total = 0.0
                    for hits, chance in (
                        all_out(n, m, rules.pairing == "lowest") if is_all_out else ordinary(n, m)
                    ).items():
                        mine = after(attacker, c, pump + hits[0] * (3 if edge < 0 else 1), lucky)
                        theirs = after(defender, d, their_pump + hits[1] * (3 if edge > 0 else 1), their_lucky)
                        total += chance * (1 - value(1 - who, theirs, mine))
                    worst = min(worst, total)
                best = max(best, worst)
        return best

    return value(0, *((dice_left(f), f.lucky_shots or 0) for f in fighters))
