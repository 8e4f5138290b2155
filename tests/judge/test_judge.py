"""The judge: what it is told, how it looks ahead, and what it has learned."""

import pickle
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import risus_gym
from judging import opening, repeated, situations
from risus_agents import Search, load_agent
from risus_agents.grading.regret import regret
from risus_agents.training.hindsight import hindsight
from risus_agents.training.recipe import Recipe, load_recipe
from risus_agents.training.wide_fights import WideFights
from risus_gym import Fight, RisusError, advise, solve
from risus_gym.analysis.solution import play_of
from risus_gym.base.records import stack, view
from risus_gym.game.fight import choices_at, chosen, fight_batch, position_at, settled, state_of
from risus_gym.game.judged import Judged
from risus_gym.game.sense import prospects_from
from risus_gym.judge.facts import describe_positions
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import Network, shipped_network
from risus_gym.judge.playouts import plies
from risus_gym.judge.tree import DAMAGE_AT_LEAVES, NARROW
from risus_gym.judge.values import COLUMNS, SCORE
from risus_gym.rules.records import Situations, State
from risus_gym.rules.steps import begin
from risus_gym.rules.turns import proceed
from risus_gym.scenario.fields import parse
from support import after, armed, duel, party


def best_scores(agent, batch):
    return prospects_from(agent.look(batch).values, batch.states["side"]).score.max(axis=1)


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
    played = list(plies(Lookahead(Knowing(solution)), repeated(start, 20), np.random.default_rng(0)))
    assert len(played) > 1
    assert hindsight(played, 1.0, 1.0)[0][:, SCORE] == pytest.approx(solution.score(), abs=2e-3)


def test_looking_further_drops_only_poor_choices_and_true_values_stay_true():
    solution, start = solve(SMALL_FIGHTS[0]), opening(SMALL_FIGHTS[0])
    turn = stack([state_of(chosen(solution.fight.start, choices_at(solution.fight.start)[0]))])
    once, further = (
        Lookahead(Knowing(solution), budget=budget).by_choice(start._replace(states=turn)).values[0, :, SCORE]
        for budget in (0, 10_000)
    )
    kept = ~np.isnan(further)
    assert 0 < kept.sum() < (~np.isnan(once)).sum()
    assert np.nanmax(once[~kept]) < once[kept].min()
    assert further[kept] == pytest.approx(once[kept], abs=2e-3)


def test_neither_the_order_of_cliches_nor_the_numbering_of_sides_matters():
    def score(fight):
        return Lookahead(shipped_network("classic")).values(opening(fight))[0, SCORE]

    one, other = (
        {"cliches": text, "inappropriate": ["B"]} for text in ("A (3), B (3), C (3d8)", "C (3d8), B (3), A (3)")
    )
    assert score(duel(one, 5)) == pytest.approx(score(duel(other, 5)), abs=1e-5)
    assert score(duel(one, 5)) == pytest.approx(1 - score(duel(5, one) | {"aggressor": "Blue"}), abs=1e-5)


def test_in_a_narrow_tree_a_decision_keeps_its_choices_although_another_root_leads_to_it():
    fight = Fight(duel("A (4), B (3), C (2)", "D (5), E (3)"))
    lookahead = Lookahead(shipped_network("classic"), NARROW)
    positions = [fight.start, settled(fight.start), *(option.after for option in fight.start.options)]
    alone = [lookahead.values(situations(fight, stack([state_of(each)])))[0] for each in positions]
    assert lookahead.values(situations(fight, stack(map(state_of, positions)))) == pytest.approx(
        np.array(alone), abs=1e-5
    )


@pytest.mark.parametrize("system", ["classic", "advanced"])
def test_a_decision_gets_the_same_values_alone_as_in_a_batch_and_every_fact_is_in_range(system):
    draws, lookahead = WideFights(system, 0), Lookahead(shipped_network(system), DAMAGE_AT_LEAVES)
    setups, states = [draws.draw() for _ in range(40)], [State() for _ in range(40)]
    for setup, state in zip(setups, states, strict=True):
        begin(setup, state)
        proceed(setup, state)
    start = Situations(stack(setups), np.arange(40), stack(states))
    for ply in islice(plies(lookahead, start, np.random.default_rng(0), 0.05), 12):
        met = Situations(start.setups, ply.games, ply.states)
        assert lookahead.values(Situations(start.setups, ply.games[-1:], ply.states[-1:]))[0] == pytest.approx(
            ply.values[-1], abs=1e-3
        )
        described = describe_positions(met, np.arange(len(ply.games)), system == "advanced")
        squashed = ["totals" not in name for name in Network.fact_names(system)[-1]]
        assert all(np.abs(part).max() <= 3 for part in (described[0][:, squashed], *described[1:3]))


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

    def forward(maths, layers, described):
        threads.append(fewest_threads())
        return np.zeros(COLUMNS)

    threads = []
    monkeypatch.setattr("risus_gym.judge.network.forward", forward)
    with threadpool_limits(2):
        Lookahead(shipped_network("classic")).values(opening(duel("A (3)", "B (3)")))
        assert set(threads) == {1}
        assert fewest_threads() == 2


def test_search_looks_further_if_its_budget_allows():
    fight = Fight(duel("A (4), B (3)", 5))
    batch = fight_batch(fight, stack([state_of(settled(fight.start))]), np.random.default_rng(0))
    once, brief, twice = (best_scores(agent, batch)[0] for agent in (Judged(), Search(budget=1), Search()))
    assert once == brief != twice == pytest.approx(solve(fight).score(), abs=0.02)


def test_trained_looks_further_outside_plain_duels_and_as_far_alone_as_in_a_batch():
    graph = play_of(solution := solve(party([3, 3], [6], pumps=True))).graph
    nodes = np.random.default_rng(0).choice(np.concatenate(graph.owned_by(0)), 25)
    batch, trained = fight_batch(solution.fight, graph.states(nodes), None), load_agent("trained")
    together = best_scores(trained, batch)
    alone = [best_scores(trained, batch[np.array([row])])[0] for row in range(25)]
    assert alone == pytest.approx(together, abs=1e-4)
    truth = play_of(solution).scores(nodes)
    assert abs(together - truth).mean() < abs(best_scores(Judged(), batch) - truth).mean()


@pytest.mark.parametrize("budget", [0, "many", float("nan"), None])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(RisusError, match="budget"):
        advise(duel(2, 2), budget=budget)


def test_a_budget_may_be_written_as_a_float_and_a_judge_can_be_pickled():
    assert not advise(duel(2, 2), max_states=1, budget=1e4).exact
    assert after(duel(3, 4)).ask(pickle.loads(pickle.dumps(Search(budget=1e4)))).all_out
