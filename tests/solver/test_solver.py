"""Exact values, against known answers and separate recursions."""

import json
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from any_rules import any_rules
from risus_gym import Fight, RisusError, TooLargeError, load_scenario, solve
from risus_gym.analysis.solution import UngradableError
from risus_gym.game.fight import setup_of
from risus_gym.scenario.rules import FIRST_RULINGS
from risus_gym.solver.graph import Graph
from risus_gym.solver.links import edges_of, spans
from risus_gym.solver.play import Play
from risus_lab.research.speed.recursion import duel_score
from support import DATA, after, armed, duel, party
from team_oracle import best_score

CASES = json.loads((DATA / "odds.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_known_answers(case):
    assert solve(case["scenario"]).score() == pytest.approx(case["score"], abs=2e-6)


@pytest.mark.parametrize(
    ("red", "blue", "percent"), [(2, 1, 95.0), (3, 2, 91.8), (5, 4, 87.8), (6, 4, 98.9), (10, 9, 82.5)]
)
def test_the_figures_that_risus_py_publishes(red, blue, percent):
    assert round(100 * solve(duel(red, blue, all_out="never")).score(), 1) == percent


def test_highest_die_with_ties_to_the_underdog():
    fight = duel(3, 4, compare="highest", ties="underdog", all_out="never")
    assert round(100 * solve(fight).score(), 3) == 35.998


@st.composite
def sheets(draw):
    dice = draw(st.lists(st.tuples(st.integers(1, 3), st.booleans(), st.booleans()), min_size=1, max_size=2))
    return {
        "cliches": ", ".join(f"C{i} [{n}]" if double else f"C{i} ({n})" for i, (n, double, _) in enumerate(dice)),
        "inappropriate": [f"C{i}" for i, (_, _, marked) in enumerate(dice) if marked],
        "lucky_shots": draw(st.integers(0, 1)),
    }


RULES = st.fixed_dictionaries(
    {
        "all_out": st.sampled_from(["attacker", "never", "always"]),
        "pairing": st.sampled_from(["highest", "lowest"]),
        "pumps": st.booleans(),
        "all_out_triples": st.booleans(),
    }
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(sheets(), sheets(), RULES)
def test_the_solver_agrees_with_a_plain_recursion(red, blue, rules):
    scenario = load_scenario(duel(red, blue, **rules))
    solution = solve(scenario)
    assert solution.score() == pytest.approx(duel_score(scenario), abs=1e-12)
    assert solution.odds().score == pytest.approx(solution.ranked()[0][1].score) == solution.score()
    swapped = duel(blue, red, **rules) | {"aggressor": "Blue"}
    assert solve(swapped).score() == pytest.approx(1 - solution.score())


@st.composite
def duellists(draw):
    ratings = draw(st.lists(st.sampled_from(["(1)", "(2)", "(3)", "[2]", "(2d10)"]), min_size=1, max_size=3))
    return {
        "cliches": ", ".join(f"C{i} {rating}" for i, rating in enumerate(ratings)),
        "inappropriate": draw(st.sampled_from([[], ["C0"]])),
        "lucky_shots": draw(st.integers(0, 2)),
        "bonus_dice": draw(st.sampled_from([{}, {"C0": 1}])),
        "without_tools": draw(st.sampled_from([[], ["C0"]])),
    } | draw(st.sampled_from([{}, {"dice": {"C0": 1}}, {"all_out": "never"}, {"all_out": "always"}]))


OPENINGS = st.sampled_from([{}, {"first": "Blue"}, {"aggressor": "Blue"}, {"aggressor": "Blue", "first": "Red"}])


def listing(graph):
    """The whole graph and its values, with nodes numbered in the order of their keys."""
    links, nodes = graph.links, np.lexsort(graph.keys.T)
    moves, of_node = spans(links.first_move, nodes)
    targets, chances, of_move = edges_of(links, moves)
    by_node = graph.keys[nodes], links.owner[nodes], Play(graph, (None, None)).scores(nodes)
    return *by_node, of_node, links.choice[moves], links.takes[moves], of_move, graph.keys[targets], chances


@settings(derandomize=True, deadline=None, max_examples=60)
@given(duellists(), duellists(), any_rules(system="classic"), OPENINGS)
@pytest.mark.slow
def test_the_walk_for_duels_finds_the_graph_that_the_walk_for_any_fight_does(red, blue, rules, opening):
    setup = setup_of(Fight(duel(red, blue, **rules) | opening))
    quick = Graph(setup)
    with mock.patch("risus_gym.solver.graph.is_quick_duel", return_value=False):
        plain = Graph(setup)
    assert (quick.order is None, plain.order is None) == (False, True)
    assert quick.keys[0].tolist() == plain.keys[0].tolist()
    for ours, theirs in zip(listing(quick), listing(plain), strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_a_duel_is_solved_with_just_enough_room_and_refused_with_any_less():
    fight = duel("A (2), B (2)", "C (3), D (1)", ties="both", all_out="never")
    solution = solve(fight)
    assert solve(fight, max_states=solution.states).score() == solution.score()
    for room in range(1, solution.states):
        with pytest.raises(TooLargeError):
            solve(fight, max_states=room)


class HelperTakesEveryLoss:
    def act(self, batch):
        wanted = [batch.action_names.index(name) for name in ("team_up", "assign_1", "stay_together")]
        return (batch.mask * (1 + np.isin(np.arange(batch.mask.shape[1]), wanted))).argmax(axis=1)


def test_a_team_whose_helper_takes_every_loss_as_risus_py_computes():
    played = solve(party([4, 3], [6], all_out="never", **FIRST_RULINGS)).played_by(HelperTakesEveryLoss(), None)
    assert round(100 * played.score(), 3) == 30.383


@pytest.mark.parametrize(
    ("a", "b", "boss", "all_out", "vengeance"),
    [
        (3, 2, 4, "never", "attack"),
        (2, 2, 3, "attacker", "attack"),
        (1, 2, 3, "attacker", "exchange"),
        (2, 3, 3, "always", "exchange"),
    ],
)
def test_best_team_play_agrees_with_brute_force(a, b, boss, all_out, vengeance):
    modes = {"attacker": (False, True), "never": (False,), "always": (True,)}[all_out]
    solution = solve(party([a, b], [boss], all_out=all_out, vengeance=vengeance, **FIRST_RULINGS))
    assert solution.score() == pytest.approx(best_score(a, b, boss, modes, vengeance == "exchange"), abs=1e-12)


def test_a_gauntlet_with_full_recovery_is_the_product_of_its_fights():
    run = party([3], [2, {"cliches": 3, "wave": 2}], all_out="never")
    singles = [solve(duel(3, foe, all_out="never")).score() for foe in (2, 3)]
    assert solve(run).score() == pytest.approx(singles[0] * singles[1])
    assert solve(load_scenario(run).with_rules(recover=0)).score() < singles[0] * singles[1] - 0.01


def test_an_aggressor_who_cannot_get_past_a_dodge_loses():
    """One die never beats the seven or more that a dodging (5) rolls, but it does beat a dodging (3) one day."""

    class Dodger:
        def act(self, batch):
            return np.full(len(batch), batch.action_names.index("dodge"))

    hopeless, slow = (solve(duel(armed(1), n, system="advanced", all_out="never") | {"first": "Blue"}) for n in (5, 3))
    assert hopeless.score() == hopeless.played_by(None, Dodger()).score() == 0
    assert slow.played_by(None, Dodger()).score() == pytest.approx(1)


def test_of_equal_options_the_one_that_ends_the_fight_is_played():
    solution = solve(duel(armed(4), armed(1, 1, "0"), system="advanced", all_out="never") | {"first": "Red"})
    assert {round(odds.score, 9) for _, odds in solution.ranked()} == {1}
    assert solution.best().label == solution.ranked()[0][0].label == "attack with Fighter"
    assert solution.played_by("optimal", None).score() == pytest.approx(1)


@pytest.mark.parametrize("style", ["random", "cautious", "greedy", "turtle"])
def test_best_responses_bracket_the_value(style):
    solution = solve(duel(armed(3, 6, drawn=False), armed(3, 5, "small", reach=1), system="advanced", zones=2))
    exploited, against_optimal = solution.played_by(style, None), solution.played_by(style, "optimal")
    assert (
        exploited.score()
        <= against_optimal.score() + 1e-12
        < solution.score()
        < solution.played_by(None, style).score()
    )
    assert solution.played_by("optimal", None).score() == pytest.approx(solution.score())
    assert exploited.odds().score == pytest.approx(exploited.score())


def test_odds_of_one_sure_exchange():
    odds = solve(duel(1, 1, all_out="never")).odds()
    assert (odds.win, odds.draw, odds.loss, odds.exchanges, odds.lost) == pytest.approx((0.5, 0, 0.5, 1, 0.5))


def test_values_in_the_middle_of_a_fight_are_those_of_the_smaller_fight():
    solution = solve(duel(4, 3))
    position = after(solution.fight.start, "attack with Fighter", "defend with Fighter", ([1] * 4, [6] * 3))
    assert solution.score(position) == pytest.approx(1 - solve(duel(3, 3)).score())


def test_an_agent_that_hides_its_chances_is_not_graded_as_exact():
    class Coin:
        def act(self, batch):
            return (batch.rng.random(batch.mask.shape) + batch.mask).argmax(axis=1)

    with pytest.raises(UngradableError, match="probabilities"):
        solve(duel(5, 5)).played_by(Coin(), None)


@pytest.mark.parametrize(
    ("scenario", "max_states"),
    [
        (duel("A (4), B (3)", "C (4), D (3)"), 1000),
        ("boss-and-horde", 10**7),
        (duel("A (30d100)", "B (30d100)"), 10**5),
    ],
)
def test_a_fight_past_the_budget_is_refused(scenario, max_states):
    with pytest.raises(TooLargeError):
        solve(scenario, max_states=max_states)


def test_a_position_from_another_fight_is_refused():
    with pytest.raises(RisusError, match="another fight"):
        solve(duel(2, 2)).score(solve(duel(2, 1)).fight.start)
