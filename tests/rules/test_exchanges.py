"""Outcome tables and the scoring of real faces, against a literal reading of the rules."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from any_rules import values_of
from literal_rules import by_scores, literal, rolls, scores_and_sizes
from risus_gym.rules.chances import amounts, initiative_orders
from risus_gym.rules.counting import note
from risus_gym.rules.faces import new_roller, roll, score_faces
from risus_gym.rules.outcomes import roll_outcomes
from risus_gym.rules.pools import Pool
from risus_gym.rules.records import DAMAGE, EXCHANGE, Setup, State
from risus_gym.rules.score_chances import ScoreChances, Throwing, count_quickly, count_scores, prepare
from risus_gym.rules.scores import scoring_of
from risus_gym.rules.setup import gear_record, rules_setup
from risus_gym.rules.tables import _check_sum, new_tables
from risus_gym.scenario.dice import read_dice
from risus_gym.scenario.rules import Rules
from risus_lab.research.speed.solving import icepool_tables
from support import after, dice_of, duel

VARIANTS = [(True, {"pairing": pairing}) for pairing in ("highest", "lowest")] + [
    (False, {"ties": ties, "compare": compare, "crits": crits})
    for ties, crits in (("reroll", "none"), ("underdog", "double"), ("both", "multiples"))
    for compare in values_of("compare")
]
ONE_THROW = [variant for variant in VARIANTS if variant[1].get("compare") not in ("boxcars", "evens")]
POOLS = [(1,), (2,), (3,), (2, 10), (3, 4), (2, 6, 2), (1, 4, 2, 8), (1, 8, 1, 4)]


def scored(attack, defence, all_out, rules):
    roller = new_roller()
    for rolled, faces in zip(roller.rolled, (attack, defence), strict=True):
        rolled.size = rolled.own = len(faces)
        rolled.sides, rolled.faces[: len(faces)] = 8, faces
    return score_faces(scoring_of(rules_setup(rules), all_out), roller)


def exchange(attack, defence, all_out, rules):
    """The setup and state in which two pools are about to be rolled. A pool is (dice, sides, helpers, their sides)."""
    setup, state = rules_setup(rules), State(phase=EXCHANGE, all_out=all_out)
    setup.n, setup.rows[:] = 4, (0, 2, 4)
    for side, pool in enumerate((attack, defence)):
        dice, sides, helpers, helper_sides = pool + (6, 0, 6)[len(pool) - 1 :]
        state.who[side] = state.leader[side] = 2 * side
        state.teamed[side] = helpers > 0
        for row, (count, kind) in enumerate(((dice, sides), (helpers, helper_sides)), 2 * side):
            setup.sheets[row].side, setup.sheets[row].cliches[0].sides = side, kind
            state.fighters[row].health, state.fighters[row].dice[0] = count > 0, count
    return setup, state


def table(attack, defence, all_out, rules):
    return {(o.first, o.second): o.chance for o in roll_outcomes(*exchange(attack, defence, all_out, rules), 1e9)}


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
@given(*[st.lists(st.integers(1, 8), min_size=1, max_size=9)] * 2, st.sampled_from(ONE_THROW))
def test_faces_are_scored_as_the_rules_say(attack, defence, variant):
    all_out, rules = variant[0], Rules(**variant[1])
    assert scored(attack, defence, all_out, rules) == literal(attack, defence, all_out, rules)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    *[st.tuples(st.integers(1, 10), st.sampled_from([4, 6, 6, 6, 8]), st.sampled_from([0, 0, 0, 3]))] * 2,
    st.sampled_from(ONE_THROW),
    st.integers(0, 2**32),
)
def test_a_roll_gives_the_hits_of_the_faces_that_it_leaves_in_the_roller(attack, defence, variant, seed):
    all_out, rules, roller = variant[0], Rules(**variant[1]), new_roller(seed)
    hits = roll(*exchange(attack, defence, all_out, rules), roller)
    faces = [rolled.faces[: rolled.size] for rolled in roller.rolled]
    for shown, (dice, sides, helpers) in zip(faces, (attack, defence), strict=True):
        assert dice <= len(shown) <= dice + helpers
        assert set(shown[:dice]) <= set(range(1, sides + 1))
        assert set(shown[dice:]) <= {6}
    assert hits == literal(*faces, all_out, rules)


@pytest.mark.parametrize("pairing", ["highest", "lowest"])
def test_all_out_tables_match_every_possible_roll(pairing):
    rules = Rules(pairing=pairing)
    for attack, defence in [*product(POOLS, repeat=2), ((4,), (3,))]:
        ways = Counter()
        for (a, p), (d, q) in product(rolls(*attack).items(), rolls(*defence).items()):
            ways[literal(a, d, True, rules)] += p * q
        del ways[0, 0]
        expected = {hits: count / ways.total() for hits, count in ways.items()}
        assert table(attack, defence, True, rules) == pytest.approx(expected)


@pytest.mark.parametrize("options", [options for all_out, options in VARIANTS if not all_out], ids=str)
def test_ordinary_tables_match_every_possible_roll(options):
    rules = Rules(**options)
    for pools in [*product(POOLS, repeat=2), ((4,), (3,))]:
        chances = Counter()
        attacks, defences = (scores_and_sizes(rules.compare, *pool).items() for pool in pools)
        for ((attack, n), p), ((defence, m), q) in product(attacks, defences):
            chances[by_scores(attack, defence, n - m, rules)] += p * q
        del chances[0, 0]
        found = table(*pools, False, rules)
        for hits in chances.keys() | found.keys():
            assert found.get(hits, 0) == pytest.approx(chances[hits] / chances.total(), abs=1e-9)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sampled_from(["total", "highest"]), st.integers(1, 5), st.integers(2, 8))
def test_the_quick_count_agrees_with_going_through_every_throw(compare, dice, sides):
    scoring, pool = scoring_of(rules_setup(Rules(compare=compare)), 0), Pool(dice, sides, 0)
    quick, slow, space = ScoreChances(), ScoreChances(), Throwing()
    count_quickly(scoring, quick, pool)
    prepare(scoring, space, pool)
    count_scores(scoring, space, pool, 0, slow)
    assert quick.scores[: quick.top + 1] == pytest.approx(slow.scores[: slow.top + 1])


def test_chances_that_do_not_sum_to_one_fail_loudly():
    counts = new_tables().counts
    note(counts, 0, 1, 0.6)
    with pytest.raises(RuntimeError, match="do not add up to 1"):
        _check_sum(counts)


def test_all_out_tables_match_icepool_up_to_ten_dice():
    for (n, m), die in icepool_tables().items():
        expected = {hits: ways / die.denominator() for hits, ways in die.items() if ways}
        assert table((n,), (m,), True, Rules()) == pytest.approx(expected)


@pytest.mark.parametrize(("helpers", "published"), [(3, [65, 41, 23, 11]), (6, [78, 59, 40, 25])])
def test_published_odds_of_a_team_rolling_strictly_higher(helpers, published):
    chances = [table((3, 6, helpers), (m,), False, Rules(ties="both"))[0, 1] for m in (3, 4, 5, 6)]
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
    setup, state = Setup(), State(phase=DAMAGE)
    setup.sheets[0].gear[0] = gear_record(expression)
    listed = {outcome.first: outcome.chance for outcome in roll_outcomes(setup, state, 1e9)}
    assert listed == pytest.approx({amount: chance for amount, chance in enumerate(expected) if chance})


def test_initiative_orders():
    assert list(initiative_orders(((1, 6),) * 3).values()) == pytest.approx([1 / 6] * 6)
    higher = sum(a + b + 1 > c for a, b, c in product(range(6), repeat=3))
    lower = sum(a + b + 1 < c for a, b, c in product(range(6), repeat=3))
    assert initiative_orders(((2, 6), (1, 6)))[0, 1] == pytest.approx(higher / (higher + lower))
