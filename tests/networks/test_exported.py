"""The exported NPC as an agent in Python, and how it is trained."""

from pathlib import Path

import numpy as np
import pytest

import risus_agents
from risus_agents import grade, load_agent, load_suite
from risus_agents.grading.suites import suite_names
from risus_agents.networks.npc.moves import moves_in
from risus_agents.training.recipe import Recipe, load_recipe
from risus_agents.training.train import train
from risus_gym import Fight, RisusError
from risus_gym.base.records import stack
from risus_gym.encoding.decisions import situations_of
from risus_gym.game.fight import fight_batch, made_of, state_of
from risus_gym.scenario.fields import parse
from support import armed, duel, party

RECIPE = {"method": "npc", "steps": 1500, "stages": 1, "layers": [8, 16, 16, 32, 32, 32, 16], "graded_fights": 1}
RECIPE |= {"batch_size": 64, "epochs": 10, "learning_rate": 0.005}
DUELS = [duel("A (4), B (3)", 5), duel("A (3), B (3), C (2)", "A (4), B (2)")]


def test_its_moves_are_the_positions_options():
    fight = Fight(duel({"cliches": "A [3], B (2)", "lucky_shots": 1}, 3, pumps=True))
    moves = moves_in(situations_of(fight_batch(fight, stack([state_of(fight.start)]), None)))
    choices = [made_of(option)[1] for option in fight.start.options]
    assert list(zip(moves.first_choice, moves.last_choice, strict=True)) == [(each[0], each[-1]) for each in choices]


def test_it_plays_duels_parties_and_advanced_combat_better_than_greedy():
    fights = [*DUELS, party([4, 3], [6, 2]), duel(armed(3, 8, drawn=False), armed(3, 7, "small"), system="advanced")]
    assert grade("exported", fights).regret < min(2, grade("greedy", fights).regret)


@pytest.mark.parametrize("suite", suite_names())
def test_it_finishes_the_fights_of_every_suite(suite):
    agent, rng = load_agent("exported"), np.random.default_rng(0)
    for scenario in load_suite(suite)[:22]:
        position = Fight(scenario).start
        while not position.over:
            position = position.roll(rng) if position.side is None else position.ask(agent).after
            assert state_of(position).quiet_rounds < 60


def test_the_shipped_networks_are_made_by_their_recipes():
    for system in ("classic", "advanced"):
        shipped = load_agent(Path(risus_agents.__file__).parent / f"shipped/npc-{system}.npz")
        assert parse(Recipe, shipped.network.about["recipe"]) == load_recipe(f"npc-{system}")


@pytest.mark.slow
def test_a_short_run_learns_and_plays_its_own_system_only(tmp_path):
    assert train(parse(Recipe, RECIPE), tmp_path)[0] == "regret"
    assert grade(str(tmp_path), DUELS).regret < grade("random", DUELS).regret / 2
    with pytest.raises(RisusError, match="trained for classic"):
        Fight(duel(armed(3), 3, system="advanced") | {"first": "Red"}).start.ask(load_agent(tmp_path))
    with pytest.raises(RisusError, match="exactly 7"):
        parse(Recipe, RECIPE | {"layers": [8, 8]})
