"""Outcome tables and the scoring of real faces, against a literal reading of the rules."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from risus_gym.game.narration import new_tray
from risus_gym.rules.chances import amounts, initiative_orders
from risus_gym.rules.faces import roll_exchange, score_faces
from risus_gym.rules.setup import rules_setup
from risus_gym.rules.tables import exchange_table, new_tables
from risus_gym.scenario.dice import read_dice
from risus_gym.scenario.rules import Rules
from risus_lab.research.speed.solving import icepool_tables
from support import after, dice_of, duel

VARIANTS = [(True, {"pairing": pairing}) for pairing in ("highest", "lowest")] + [
    (False, {"ties": ties, "compare": compare})
    for ties in ("reroll", "underdog", "both")
    for compare in ("total", "highest")
]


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


def scored(attack, defence, all_out, rules):
    tray = new_tray(0)
    for role, faces in enumerate((attack, defence)):
        tray["size"][role], tray["faces"][role, : len(faces)] = len(faces), faces
    return score_faces(rules_setup(rules), tray, int(all_out))


def pool(dice, sides=6, helpers=0, helper_sides=6):
    return dice, sides, (helper_sides << 5 | helpers) if helpers else 0


def rolls(dice, sides=6, helpers=0, helper_sides=6):
    found = Counter()
    for own in product(range(1, sides + 1), repeat=dice):
        for helping in product(range(1, helper_sides + 1), repeat=helpers):
            found[tuple(sorted(own + (6,) * sum(face >= 6 for face in helping)))] += 1
    return found


@pytest.mark.parametrize(
    ("defence", "pairing", "hits"),
    [
        ([4, 3, 2], "highest", (2, 2)),  # the worked example
        ([5, 3, 2], "highest", (1, 3)),  # the remark, by the source's own procedure
        ([4, 3, 2], "lowest", (3, 0)),  # pairing from the bottom breaks the example
        ([5, 3, 2], "lowest", (3, 0)),  # and makes the remark true
    ],
)
def test_the_quick_rules_example_and_its_remark(defence, pairing, hits):
    ended = after(
        duel(4, 3, pairing=pairing), "go all-out with Fighter", "defend with Fighter", ([6, 4, 3, 1], defence)
    )
    assert dice_of(ended) == [4 - hits[0], 3 - hits[1]]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(*[st.lists(st.integers(1, 8), min_size=1, max_size=9)] * 2, st.sampled_from(VARIANTS))
def test_faces_are_scored_as_the_rules_say(attack, defence, variant):
    all_out, rules = variant[0], Rules(**variant[1])
    assert scored(attack, defence, all_out, rules) == literal(attack, defence, all_out, rules)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    *[st.tuples(st.integers(1, 10), st.sampled_from([4, 6, 6, 6, 8]), st.sampled_from([0, 0, 0, 3]))] * 2,
    st.sampled_from(VARIANTS),
    st.integers(0, 2**32),
)
def test_a_roll_gives_the_hits_of_the_faces_that_it_leaves_in_the_tray(attack, defence, variant, seed):
    all_out, rules, tray = variant[0], Rules(**variant[1]), new_tray(seed)
    hits = roll_exchange(rules_setup(rules), tray, pool(*attack), pool(*defence), int(all_out))
    faces = [tray["faces"][role, : tray["size"][role]].tolist() for role in range(2)]
    for shown, (dice, sides, helpers) in zip(faces, (attack, defence), strict=True):
        assert dice <= len(shown) <= dice + helpers
        assert set(shown[:dice]) <= set(range(1, sides + 1))
        assert set(shown[dice:]) <= {6}
    assert hits == literal(*faces, all_out, rules)


@pytest.mark.parametrize(("all_out", "options"), VARIANTS)
def test_tables_match_every_possible_roll(all_out, options):
    rules, tables = Rules(**options), new_tables()
    pools = [(1,), (2,), (3,), (2, 10), (3, 4), (2, 6, 2), (1, 4, 2, 8), (1, 8, 1, 4)]
    for attack, defence in [*product(pools, repeat=2), ((4,), (3,))]:
        ways = Counter()
        for (a, p), (d, q) in product(rolls(*attack).items(), rolls(*defence).items()):
            ways[literal(a, d, all_out, rules)] += p * q
        del ways[0, 0]
        expected = {hits: count / ways.total() for hits, count in ways.items()}
        assert exchange_table(rules_setup(rules), tables, pool(*attack), pool(*defence), all_out) == pytest.approx(
            expected
        )


def test_all_out_tables_match_icepool_up_to_ten_dice():
    setup, tables = rules_setup(Rules()), new_tables()
    for (n, m), die in icepool_tables().items():
        expected = {hits: ways / die.denominator() for hits, ways in die.items() if ways}
        assert exchange_table(setup, tables, pool(n), pool(m), True) == pytest.approx(expected)


@pytest.mark.parametrize(("helpers", "published"), [(3, [65, 41, 23, 11]), (6, [78, 59, 40, 25])])
def test_published_odds_of_a_team_rolling_strictly_higher(helpers, published):
    setup, tables = rules_setup(Rules(ties="both")), new_tables()
    chances = [exchange_table(setup, tables, pool(3, helpers=helpers), pool(m), False)[0, 1] for m in (3, 4, 5, 6)]
    assert [round(100 * chance) for chance in chances] == published


@pytest.mark.parametrize(
    ("expression", "equally_likely"),
    [
        ("very small", [0, 0, 0, 1, 2, 3]),
        ("small", [0, 0, 1, 2, 3, 4]),
        ("medium", [1, 2, 3, 4, 5, 6]),
        ("large", [3, 4, 5, 6, 7, 8]),
        ("Very_Large", [4, 5, 6, 7, 8, 9]),
        ("d2 + 1D3 - 1", [1, 2, 2, 3, 3, 4]),
        ("1d3-1d2", [0, 0, 0, 1, 1, 2]),
        ("3", [3]),
    ],
)
def test_damage_distributions(expression, equally_likely):
    expected = np.bincount(equally_likely, minlength=201) / len(equally_likely)
    assert amounts(read_dice(expression)) == pytest.approx(expected)


def test_initiative_orders():
    assert list(initiative_orders(((1, 6),) * 3).values()) == pytest.approx([1 / 6] * 6)
    higher = sum(a + b + 1 > c for a, b, c in product(range(6), repeat=3))
    lower = sum(a + b + 1 < c for a, b, c in product(range(6), repeat=3))
    assert initiative_orders(((2, 6), (1, 6)))[0, 1] == pytest.approx(higher / (higher + lower))
