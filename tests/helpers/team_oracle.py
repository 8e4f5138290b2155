"""Two heroes against one foe by brute force, one cliché each. It shares no code with the engine."""

from functools import cache
from math import comb

from literal_rules import literal, rolls
from risus_gym.scenario.rules import Rules


@cache
def exchange(hero, helper, foe, all_out):
    """The chance of each (hits on the heroes, hits on the foe)."""
    ways = {}
    for sixes in range(helper + 1):
        weight = comb(helper, sixes) * 5 ** (helper - sixes)
        for ours, p in _rolls(hero):
            for theirs, q in _rolls(foe):
                if any(hits := literal(ours + (6,) * sixes, theirs, all_out, RULES)):
                    ways[hits] = ways.get(hits, 0) + weight * p * q
    return [(hits, count / sum(ways.values())) for hits, count in ways.items()]


RULES = Rules()
_rolls = cache(lambda dice: list(rolls(dice).items()))


def best_score(a, b, boss, modes, vengeance_at_once):
    """The order is hero 0, the foe, hero 1. `acted` is who has had a turn this round."""

    def less(dice, who, lost):
        return tuple(max(0, d - lost * (i == who)) for i, d in enumerate(dice))

    def may_form(dice, foe, acted):
        apart = turn(dice, foe, acted, None, None)
        teams = [turn(dice, foe, acted, leader, None) for leader in (0, 1) if dice[leader] == max(dice)]
        return max(apart, *teams) if all(dice) and foe else apart

    def settled(dice, foe, acted, leader, doubled):
        """After the losses of an exchange."""
        if leader is None or not all(dice):
            if leader is not None and not dice[leader]:
                dice, doubled = less(dice, 1 - leader, 1), None
            return turn(dice, foe, acted, None, doubled)
        options = [turn(dice, foe, acted, leader, doubled)]
        if foe:
            options.append(may_form(less(less(dice, 0, 1), 1, 1), foe, acted))
            options += [settled(less(dice, who, 99), foe, acted, leader, doubled) for who in (0, 1)]
        return max(options)

    def fought(dice, foe, acted, leader, doubled, hero, attacking, all_out):
        avenging = doubled == hero and (attacking or vengeance_at_once)
        doubled, total = None if avenging else doubled, 0.0
        helper = 0 if leader is None else dice[1 - leader]
        for (on_us, on_foe), chance in exchange(dice[hero] * (1 + avenging), helper, foe, all_out):
            losses = [(less(dice, hero, on_us), doubled)]
            if leader is not None and on_us:
                losses = [(less(dice, who, on_us), doubled) for who in (0, 1)]
                losses += [(less(dice, who, 2 * on_us), leader) for who in (0, 1)]
            total += chance * max(settled(d, max(0, foe - on_foe), acted, leader, v) for d, v in losses)
        return total

    @cache
    def turn(dice, foe, acted, leader, doubled):
        if not any(dice) or not foe:
            return 0.5 + any(dice) / 2 - bool(foe) / 2
        standing = [who for who in (0, 1) if dice[who] and leader in (None, who)]
        for who in (0, "foe", 1):
            group = {0, 1} if leader == who else {who}
            if group & acted or (who != "foe" and who not in standing):
                continue
            state = dice, foe, acted | group, leader, doubled
            if who == "foe":
                return min(fought(*state, hero, False, wild) for hero in standing for wild in modes)
            return max(fought(*state, who, True, wild) for wild in modes)
        return turn(dice, foe, frozenset(), leader, doubled)

    return may_form((a, b), boss, frozenset())
