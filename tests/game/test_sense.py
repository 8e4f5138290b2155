"""A table's sense: thrift among near equals, and no drastic move without a real gain."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from risus_agents import load_agent
from risus_agents.grading.regret import regret
from risus_agents.networks.npc.agent import Exported
from risus_gym import Fight, advise, solve
from risus_gym.base.sense import NEAR_ENOUGH
from risus_gym.game.fight import is_drastic_option
from risus_gym.game.levels import LEVELS
from risus_gym.game.sense import Prospects, chances_of, favourite, unless_needless, weighed
from risus_lab.research.bench.laws import games_with_a_drastic_move, sure_wins
from support import DATA, armed, duel, party, read_json


def favourite_of(score, kept, length=(0, 0)):
    prospects = Prospects(*map(np.array, (score, length, kept, (0, 0))))
    return favourite(*weighed(prospects, np.zeros(2, bool), np.zeros(2)))


def test_of_near_equals_the_cheaper_is_taken_and_then_the_quicker():
    assert favourite_of(score=(0.9, 0.8995), kept=(0.5, 0.8)) == 1
    assert favourite_of(score=(0.9, 0.898), kept=(0.5, 0.8)) == 0
    assert favourite_of(score=(0.9, 0.9), kept=(0.8, 0.8), length=(2, 1)) == 1
    assert favourite_of(score=(0.9, 0.9), kept=(0.8, 0.7), length=(2, 1)) == 0


@pytest.mark.parametrize(("gain", "is_open"), [(0.009, False), (0.011, True)])
def test_a_drastic_move_must_gain_a_point(gain, is_open):
    scores = unless_needless(np.array([0.5, 0.5 + gain]), np.array([False, True]))
    assert np.isfinite(scores).tolist() == [True, is_open]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=6), st.sampled_from([0.0, *LEVELS.values()]))
def test_of_the_choices_that_are_near_the_best_a_level_only_ever_takes_one(scores, temperature):
    wanted = np.array(scores)
    chances = chances_of(wanted, np.arange(len(scores), dtype=float), temperature)
    assert chances.sum() == pytest.approx(1)
    assert np.count_nonzero(chances[wanted >= wanted.max() - NEAR_ENOUGH]) == 1


@pytest.mark.parametrize("name", ["novice", "expert", "perfect", "trained", "cowardly", "reckless"])
def test_a_side_that_is_sure_to_win_stays_together(name):
    assert games_with_a_drastic_move(load_agent(name), sure_wins(8), 40) == 0


@pytest.mark.parametrize("temperature", [0.0, LEVELS["novice"]])
def test_so_does_the_exported_npc(temperature):
    assert games_with_a_drastic_move(Exported(temperature=temperature), sure_wins(20), 200) <= 1


@pytest.mark.parametrize(
    ("held", "other", "is_drastic"),
    [
        (("medium", 0), ("medium", 0), True),
        (("medium", 1), ("small", 0), True),
        (("small", 1), ("medium", 0), False),
        (("medium", 0), ("small", 1), False),
    ],
)
def test_a_weapon_that_is_no_better_in_damage_or_in_reach_is_drastic(held, other, is_drastic):
    weapons = [{"name": "held", "drawn": True}, {"name": "other"}]
    weapons = [
        each | {"damage": damage, "reach": reach} for each, (damage, reach) in zip(weapons, (held, other), strict=True)
    ]
    start = Fight(duel({"cliches": 3, "weapons": weapons}, 3, system="advanced") | {"first": "Red"}).start
    drastic = {option.label for option in start.options if is_drastic_option(option)}
    assert ("draw other" in drastic, len(drastic)) == (is_drastic, 1 + is_drastic)  # bare hands are always worse


@pytest.mark.parametrize("agent", ["casual", "expert", "reckless-novice", Exported(temperature=LEVELS["casual"])])
def test_armed_foes_keep_their_weapons_in_hand(agent):
    agent = load_agent(agent) if isinstance(agent, str) else agent
    assert games_with_a_drastic_move(agent, [read_json(DATA / "armed.json")], 20, side=1) <= 1


def test_a_level_keeps_its_weapon_in_a_solved_fight():
    assert (
        games_with_a_drastic_move(load_agent("novice"), [duel(armed(4, 5), armed(2, 4), system="advanced")], 200) == 0
    )


def test_a_player_who_chooses_at_random_is_often_drastic():
    assert games_with_a_drastic_move(load_agent("random"), sure_wins(8), 40) > 10


def test_optimal_is_strict_and_perfect_gives_up_little_for_its_sense():
    solution = solve(party([3, 3, 2], [6]))
    assert regret(solution, load_agent("optimal")) == pytest.approx(0, abs=1e-6)
    assert regret(solution, load_agent("perfect")) < 1


@pytest.mark.parametrize("max_states", [1, 1_000_000], ids=["estimated", "solved"])
@pytest.mark.parametrize("foe", [armed(1, 3), armed(3, 8)])
def test_advanced_advice_does_not_open_by_waiting(foe, max_states):
    fight = duel(armed(4, 8), foe, system="advanced") | {"first": "Red"}
    best, _ = advise(fight, max_states=max_states, budget=300_000).outlooks[0].options[0]
    assert best.label.startswith("attack")
