"""A sample of each law that a GM expects of an answer. `common_sense.py` tries them on hundreds of fights."""

import numpy as np
import pytest

from any_fights import KINDS, any_fight
from risus_gym import Fight, forecast, load_scenario
from risus_gym.forecasts.orders import fresh_orders, games_in
from risus_gym.forecasts.parties import entering, setting_out
from risus_gym.game.fight import setup_of
from risus_gym.scenario.course import course_of
from risus_lab.research.bench import common_sense
from risus_lab.research.bench.common_sense import LAWS, gain_in_advice, gain_in_forecasts, gap_between_twins
from support import party

SEEDS = range(6)
GAMES = 2500
NOISE = 0.04  # two chances from so many games are each good to 2 points
ALL_OUT = ["attacker", "never"]


@pytest.mark.parametrize(("change", "all_out"), LAWS)
def test_a_worse_fight_never_looks_better(change, all_out):
    for seed in SEEDS:
        assert max(gain_in_forecasts(change, all_out, seed, GAMES)) < NOISE, seed


@pytest.mark.parametrize("all_out", ALL_OUT)
def test_the_order_of_typing_changes_not_even_the_luck(all_out):
    gains = [gain_in_forecasts(common_sense.another_order_of_typing, all_out, seed, 200) for seed in SEEDS]
    assert set(gains) == {(0, 0)}


@pytest.mark.parametrize("all_out", ALL_OUT)
def test_twins_fall_equally_often(all_out):
    assert max(gap_between_twins(all_out, seed, GAMES) for seed in SEEDS) < NOISE


@pytest.mark.parametrize("change", [common_sense.another_foe, common_sense.another_head])
@pytest.mark.parametrize("all_out", ALL_OUT)
def test_more_foes_never_raise_an_exact_score(change, all_out):
    assert max(gain_in_advice(change, all_out, seed) for seed in range(3)) < 1e-9


def test_twins_fall_equally_often_under_an_agent_that_solves_the_fight():
    falls = forecast(party([2, 2, 2], [5], all_out="never"), players="best", games=GAMES).falls.values()
    assert max(falls) - min(falls) < NOISE


def setups_agree(fight, count, seed):
    """Return whether each game's setup is that of the fight as typed in its order, and how many setups there are."""
    course, rng = course_of(fight.scenario), np.random.default_rng(seed)
    side = entering(setting_out(course, count), course.stages[0], fight)
    games = games_in(fight, fresh_orders(fight, count, count, rng), side, True, rng)
    retyped = [Fight(games._fight(place).scenario.to_dict()) for place in range(len(games.setups))]
    return [each.tobytes() for each in games.setups] == [bytes(setup_of(each)) for each in retyped], len(retyped)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_a_fresh_order_is_the_fight_as_if_it_had_been_typed_so(kind, seed):
    assert setups_agree(Fight(course_of(load_scenario(any_fight(kind, seed))).fights[0]), 3, seed)[0]


def test_what_the_gm_has_fixed_goes_with_each_fighter():
    team = [{"cliches": dice, "contributes": "Fighter", "leads": dice == 2} for dice in (4, 2, 3)]
    assert setups_agree(Fight(party(team, [5, 1]) | {"first": "V", "order": list("CVAUB")}), 100, 0) == (True, 12)
