"""No legal move is forbidden to the judge, and yet it never goes round in circles."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judging import opening, situations
from risus_agents.grading.suites import load_suite, suite_names
from risus_agents.training.hindsight import charged_for_stalling
from risus_gym import Fight, advise
from risus_gym.base.records import stack
from risus_gym.game.fight import choices_at, chosen, setup_of, state_of
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import shipped_network
from risus_gym.judge.playouts import plies
from risus_gym.judge.stalling import AGGRESSORS_PRICE, DEFENDERS_PRICE, REPEATING_PRICE, is_stalling
from risus_gym.judge.values import SCORE
from risus_gym.rules.choices import DODGE, is_attack
from risus_gym.rules.records import Situations
from support import DATA, armed, duel, party

WEAPONS = st.fixed_dictionaries({"damage": st.sampled_from(["small", "medium", "large"]), "reach": st.integers(0, 3)})


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(WEAPONS, max_size=3), st.integers(1, 5), st.integers(0, 2**32))
def test_an_aggressor_cannot_put_off_attacking_for_ever_without_stalling(weapons, zones, seed):
    """Both sides choose at random, and the defender never attacks."""
    fight = Fight(duel({"cliches": 3, "weapons": weapons}, 3, system="advanced", zones=zones) | {"first": "Red"})
    position, rng = fight.start, np.random.default_rng(seed)
    for _ in range(2 * zones * (len(weapons) + 2)):
        if position.side == 0:
            allowed = [c for c in choices_at(position) if not is_stalling(setup_of(fight), state_of(position), c)]
        else:
            allowed = [c for c in choices_at(position) if not is_attack(c)]
        choice = int(rng.choice(allowed))
        if is_attack(choice):
            return
        position = chosen(position, choice)
    pytest.fail("The aggressor never attacked.")


@pytest.mark.parametrize(
    ("first", "rules", "price"), [("U", {}, DEFENDERS_PRICE), ("V", {}, 0), ("U", {"round_limit": 3}, 0)]
)
def test_a_dodge_is_always_weighed_and_only_a_champion_with_no_round_limit_pays_for_it(first, rules, price):
    fight = party([armed(4)], [armed(4), armed(3)], system="advanced", **rules) | {"first": first}
    values, prices = Lookahead(shipped_network("advanced")).by_choice(opening(fight))
    assert 0 < values[0, DODGE, SCORE] < 1
    assert prices[0, DODGE] == pytest.approx(price)


@pytest.mark.parametrize(("uses", "price"), [({}, REPEATING_PRICE), ({"uses": 1}, DEFENDERS_PRICE)])
def test_a_lone_defender_pays_dearly_to_dodge_a_weapon_that_never_runs_out(uses, price):
    attacker = {"cliches": 4, "weapons": [{"damage": "large", "drawn": True} | uses]}
    fight = duel(attacker, armed(4), system="advanced") | {"first": "Blue"}
    _, prices = Lookahead(shipped_network("advanced")).by_choice(opening(fight))
    assert prices[0, DODGE] == pytest.approx(price)


def test_in_training_only_an_aggressor_who_stalls_is_charged_for_it():
    fight = Fight(duel(armed(4), armed(4), system="advanced") | {"first": "Red"})
    start = situations(fight, stack([state_of(fight.start)] * 3))
    ply = next(plies(Lookahead(shipped_network("advanced")), start, np.random.default_rng(0)))
    charged = charged_for_stalling(ply._replace(stalled=np.array([True, True, False])), np.array([0, 1, 0]))
    assert (ply.values - charged.values)[:, SCORE] == pytest.approx([AGGRESSORS_PRICE, 0, 0], abs=1e-6)


def test_the_advice_is_to_dodge_a_pistol_with_one_shot():
    advice = advise(DATA / "dodge.toml")
    assert advice.outlooks[0].options[0][0].label == "dodge"
    assert advice.odds.score == pytest.approx(0.82, abs=0.03)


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
        for ply in islice(plies(Lookahead(shipped_network(system)), start, np.random.default_rng(0)), 200):
            idle[ply.games] = np.where(ply.states["exchanges"] > 0, 0, idle[ply.games] + 1)
            assert idle.max() < 30
