"""The judge: what it is told, how it looks ahead, and what it has learned."""

import json
import pickle
from itertools import islice, takewhile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from risus_gym.judge.pressing import pressing_choices
from risus_gym.judge.rounds import games_from
from threadpoolctl import threadpool_info, threadpool_limits

import risus_gym
from risus_agents import Search, load_agent
from risus_agents.grading import regret
from risus_agents.suites import load_suite, suite_names
from risus_agents.training.recipe import Recipe, load_recipe
from risus_agents.training.wide_fights import WideFights
from risus_gym import Fight, RisusError, advise, solve
from risus_gym.analysis.estimate import Estimate
from risus_gym.analysis.solution import play_of
from risus_gym.encoding.decisions import situations_of
from risus_gym.game.fight import choices_at, chosen, fight_batch, position_at, settled, setup_of, state_of
from risus_gym.game.judged import Judged
from risus_gym.jit.records import stack, view
from risus_gym.judge.facts import describe_positions
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import Network, shipped_network
from risus_gym.judge.playouts import hindsight, plies
from risus_gym.judge.tree import DAMAGE_AT_LEAVES
from risus_gym.judge.values import COLUMNS, EXCHANGES, LEFT, SCORE
from risus_gym.rules.choices import DODGE, each_of, is_attack, only
from risus_gym.rules.records import FORM, REGROUP, Situations, State
from risus_gym.rules.steps import begin
from risus_gym.rules.turns import proceed
from risus_gym.scenario.fields import parse
from support import after, armed, duel, party

DATA = Path(__file__).parent / "data"


def situations(fight, states):
    return situations_of(fight_batch(fight, states, np.random.default_rng(0)))


def opening(fight):
    fight = Fight(fight)
    return situations(fight, stack([state_of(fight.start)]))


class Knowing:
    """Stands in for a network, and knows the solver's score at every leaf."""

    def __init__(self, solution):
        self.solution = solution

    def values(self, asked, rows):
        values = np.zeros((len(rows), COLUMNS), np.float32)
        for i, row in enumerate(rows):
            values[i, SCORE] = self.solution.score(
                position_at(self.solution.fight, view(State, asked.states, row).copy())
            )
        return values


SMALL_FIGHTS = [
    duel({"cliches": "A [3], B (2)", "inappropriate": ["B"], "lucky_shots": 1}, "C (2d8)", pumps=True, ties="both"),
    party([3, 2], [4]),
    party([3], [2, {"cliches": 3, "wave": 2}], recover=1),
    duel(armed(3, 5, items=[{"heals": "1d4"}]), armed(3, 4), system="advanced", round_limit=3) | {"first": "Red"},
]


@pytest.mark.parametrize("fight", SMALL_FIGHTS)
def test_given_true_values_at_its_leaves_the_look_ahead_is_exact_and_nothing_surprises_it(fight):
    solution, start = solve(fight), opening(fight)
    games = Situations(start.setups, start.which.repeat(5), start.states.repeat(5))
    played = list(plies(Lookahead(Knowing(solution)), games, np.random.default_rng(0), 0.0, 0.0))
    assert len(played) > 1
    assert hindsight(played, 1.0)[0][:, SCORE] == pytest.approx(solution.score(), abs=2e-3)


def test_looking_further_drops_only_poor_choices_and_true_values_stay_true():
    solution, start = solve(SMALL_FIGHTS[0]), opening(SMALL_FIGHTS[0])
    turn = stack([state_of(chosen(solution.fight.start, choices_at(solution.fight.start)[0]))])
    once, further = (
        Lookahead(Knowing(solution), budget=budget).by_choice(start._replace(states=turn))[0, :, SCORE]
        for budget in (0, 10_000)
    )
    kept = ~np.isnan(further)
    assert 0 < kept.sum() < (~np.isnan(once)).sum()
    assert np.nanmax(once[~kept]) < once[kept].min()
    assert further[kept] == pytest.approx(once[kept], abs=2e-3)


def test_playouts_are_played_alike_however_many_there_are():
    start, lookahead = opening("boss-and-horde"), Lookahead(shipped_network("classic"), budget=30_000)

    def until_the_dice(games):
        repeated = Situations(start.setups, start.which.repeat(games), start.states.repeat(games))
        played = plies(lookahead, repeated, np.random.default_rng(0), 0.0, 0.0)
        return [ply.values[0, SCORE] for ply in takewhile(lambda ply: not ply.states["exchanges"].any(), played)]

    assert until_the_dice(200) == pytest.approx(until_the_dice(1), abs=1e-4)


@pytest.mark.parametrize("side", [0, 1])
def test_most_games_go_to_the_option_that_is_best_for_the_side_that_chooses(side):
    fight = Fight(duel("A (4), B (3)", 5))
    worse, better = sorted(
        (option.after for option in fight.start.options if not option.all_out), key=solve(fight).score
    )
    start = situations(fight, stack([state_of(worse), state_of(better)]))
    lookahead = Lookahead(shipped_network("classic"))
    games = games_from(lookahead, start, lookahead.values(start)[:, SCORE], side, 1e6)
    assert np.bincount(games.option).argmax() == 1 - side


def test_playouts_correct_a_network_that_knows_nothing():
    class Ignorant:
        def values(self, asked, rows):
            return np.full((len(rows), COLUMNS), 0.5, np.float32)

    fight = duel(4, 3, all_out="never")
    start = opening(fight)
    games = Situations(start.setups, start.which.repeat(3000), start.states.repeat(3000))
    played = list(plies(Lookahead(Ignorant()), games, np.random.default_rng(0), 0.0, 0.0))
    found, odds = hindsight(played, 1.0)[0].mean(axis=0), solve(fight).odds()
    assert played[0].values[0, SCORE] == 0.5
    assert found[SCORE] == pytest.approx(odds.score, abs=0.02)
    assert found[EXCHANGES] == pytest.approx(odds.exchanges, abs=0.1)
    assert 4 * (1 - found[LEFT]) == pytest.approx(odds.lost, abs=0.1)


def test_neither_the_order_of_cliches_nor_the_numbering_of_sides_matters():
    def score(fight):
        return Estimate(Fight(fight), 1).score(Fight(fight).start)

    one, other = (
        {"cliches": text, "inappropriate": ["B"]} for text in ("A (3), B (3), C (3d8)", "C (3d8), B (3), A (3)")
    )
    assert score(duel(one, 5)) == pytest.approx(score(duel(other, 5)), abs=1e-5)
    assert score(duel(one, 5)) == pytest.approx(1 - score(duel(5, one) | {"aggressor": "Blue"}), abs=1e-5)


@pytest.mark.parametrize("system", ["classic", "advanced"])
def test_a_decision_gets_the_same_values_alone_as_in_a_batch_and_every_fact_is_in_range(system):
    draws, lookahead = WideFights(system, 0), Lookahead(shipped_network(system), DAMAGE_AT_LEAVES)
    setups, states = [draws.draw() for _ in range(40)], [State() for _ in range(40)]
    for setup, state in zip(setups, states, strict=True):
        begin(setup, state)
        proceed(setup, state)
    start = Situations(stack(setups), np.arange(40), stack(states))
    for ply in islice(plies(lookahead, start, np.random.default_rng(0), 0.05, 0.0), 12):
        met = Situations(start.setups, ply.fights, ply.states)
        assert lookahead.values(Situations(start.setups, ply.fights[-1:], ply.states[-1:]))[0] == pytest.approx(
            ply.values[-1], abs=1e-3
        )
        described = describe_positions(met, np.arange(len(ply.fights)), system == "advanced")
        assert all(np.abs(part).max() <= 3 for part in described[:3])


def test_the_shipped_judge_is_small_and_made_by_its_recipes():
    files = list((Path(risus_gym.__file__).parent / "judge").glob("*.npz"))
    assert sum(file.stat().st_size for file in files) < 3_000_000
    for file in files:
        assert parse(Recipe, load_agent(file).network.about["recipe"]) == load_recipe(f"judge-{file.stem}")


@pytest.mark.parametrize(
    "fight",
    [
        duel("A (5), B (3), C (2)", "A (5), B (3), C (2)"),
        party([4, {"cliches": 3, "bonus_dice": {"Fighter": 1}}], [6], pumps=True, all_out="never"),
        duel(armed(3, 8, drawn=False), armed(3, 7, "small", reach=1), system="advanced", zones=2),
    ],
)
def test_it_plays_and_estimates_nearly_as_the_solver_does(fight):
    solution, advice = solve(fight), advise(fight, max_states=1, budget=300_000)
    assert regret(solution, load_agent("trained")) < 1.5
    assert not advice.exact
    assert advice.odds.interval[0] < solution.score() < advice.odds.interval[1] < advice.odds.interval[0] + 0.1


def test_the_network_uses_one_core_and_leaves_numpy_as_it_found_it(monkeypatch):
    def fewest_threads():
        return min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")

    def outputs(network, described):
        threads.append(fewest_threads())
        return np.zeros(COLUMNS)

    threads = []
    monkeypatch.setattr(Network, "outputs", outputs)
    with threadpool_limits(2):
        Lookahead(shipped_network("classic")).values(opening(duel("A (3)", "B (3)")))
        assert set(threads) == {1}
        assert fewest_threads() == 2


def test_search_looks_further_if_its_budget_allows():
    fight = Fight(duel("A (4), B (3)", 5))
    batch = fight_batch(fight, stack([state_of(settled(fight.start))]), np.random.default_rng(0))
    once, brief, twice = (agent.scores(batch).max() for agent in (Judged(), Search(budget=1), Search()))
    assert once == brief != twice == pytest.approx(solve(fight).score(), abs=0.02)


def test_trained_looks_further_outside_plain_duels_and_as_far_alone_as_in_a_batch():
    graph = play_of(solution := solve(party([3, 3], [6], pumps=True))).graph
    nodes = np.random.default_rng(0).choice(np.concatenate(graph.owned_by(0)), 25)
    batch, trained = fight_batch(solution.fight, graph.states(nodes), None), load_agent("trained")
    together = trained.scores(batch)
    assert np.vstack([trained.scores(batch[np.array([row])]) for row in range(25)]) == pytest.approx(together, abs=1e-4)
    truth = play_of(solution).scores(nodes)
    assert abs(together.max(axis=1) - truth).mean() < abs(Judged().scores(batch).max(axis=1) - truth).mean()


WEAPONS = st.fixed_dictionaries({"damage": st.sampled_from(["small", "medium", "large"]), "reach": st.integers(0, 3)})


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(WEAPONS, max_size=3), st.integers(1, 5), st.integers(0, 2**32))
def test_whatever_its_values_an_aggressor_cannot_put_off_attacking_for_ever(weapons, zones, seed):
    """Both sides choose at random, and the defender never attacks."""
    position = Fight(
        duel({"cliches": 3, "weapons": weapons}, 3, system="advanced", zones=zones) | {"first": "Red"}
    ).start
    rng = np.random.default_rng(seed)
    for _ in range(2 * zones * (len(weapons) + 2)):
        choices = choices_at(position)
        if position.side == 0:
            choices = each_of(pressing_choices(setup_of(position.fight), state_of(position), sum(map(only, choices))))
        choice = int(rng.choice([each for each in choices if position.side == 0 or not is_attack(each)]))
        if is_attack(choice):
            return
        position = chosen(position, choice)
    pytest.fail("The aggressor never attacked.")


@pytest.mark.parametrize(
    ("first", "rules", "may_dodge"), [("U", {}, False), ("V", {}, True), ("U", {"round_limit": 3}, True)]
)
def test_the_strongest_defender_may_dodge_only_to_outlast_a_round_limit(first, rules, may_dodge):
    fight = party([armed(4)], [armed(4), armed(3)], system="advanced", **rules) | {"first": first}
    assert np.isnan(Lookahead(shipped_network("advanced")).by_choice(opening(fight))[0, DODGE, SCORE]) != may_dodge


@pytest.mark.parametrize("suite", suite_names())
def test_the_judge_never_dithers_in_any_suite(suite):
    """A defender may wait for as long as it likes, but the aggressor must keep attacking."""
    fights = [Fight(scenario) for scenario in load_suite(suite)]
    for system in {fight.scenario.rules.system for fight in fights}:
        alike = [fight for fight in fights if fight.scenario.rules.system == system]
        start = Situations(
            stack(map(setup_of, alike)), np.arange(len(alike)), stack(state_of(each.start) for each in alike)
        )
        idle = np.zeros(len(alike), int)
        for ply in islice(plies(Lookahead(shipped_network(system)), start, np.random.default_rng(0), 0.0, 0.0), 200):
            idle[ply.fights] = np.where(ply.states["exchanges"] > 0, 0, idle[ply.fights] + 1)
            assert idle.max() < 30


def test_an_option_is_worth_what_the_position_that_it_leads_to_is():
    fight = Fight("boss-and-horde")
    estimate, position = Estimate(fight, 300_000), fight.start
    while state_of(position).phase != REGROUP or position.side != 0:
        position = (
            position.roll(1)
            if position.side is None
            else (position.options[0] if state_of(position).phase == FORM else estimate.best(position)).after
        )
    option, odds = next(pair for pair in estimate.ranked(position) if pair[0].label == "disband")
    assert odds.score == pytest.approx(estimate.odds(option.after).score, abs=0.05)


@pytest.mark.parametrize("name", ["funky", "healers"])
def test_a_fight_unlike_its_training_gets_sane_odds_a_wide_range_and_a_warning(name):
    advice = advise(json.loads((DATA / f"{name}.json").read_text()))
    assert advice.odds.exchanges > 1
    assert 0.1 < advice.odds.win < 0.9 or name == "healers"
    assert advice.odds.interval[1] - advice.odds.interval[0] > 0.05
    assert "ranges are wider" in advice.warnings[-1]


def test_six_characters_against_ten_foes_and_a_long_adventure_get_an_answer():
    hero = {"cliches": "A (4), B (3), C (2), D (1)", "side": "Heroes"}
    crowd = [hero] * 6 + [{"cliches": "Bandit (3)", "side": "Foes"}] * 10
    adventure = [hero] * 4 + [
        {"cliches": "Foe (4)", "side": "Foes", "wave": wave} for wave in (1, 1, 2, 3, 4, 5, 5, 6, 7)
    ]
    for fighters in (crowd, adventure):
        advice = advise({"rules": {"recover": 1}, "fighters": fighters}, budget=50_000)
        assert advice.odds.interval[0] <= advice.odds.score <= advice.odds.interval[1]
        assert advice.odds.exchanges > 5


@pytest.mark.parametrize("budget", [0, "many", float("nan"), None])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(RisusError, match="budget"):
        advise(duel(2, 2), budget=budget)


def test_a_budget_may_be_written_as_a_float_and_a_judge_can_be_pickled():
    assert not advise(duel(2, 2), max_states=1, budget=1e4).exact
    assert after(duel(3, 4)).ask(pickle.loads(pickle.dumps(Search(budget=1e4)))).all_out
