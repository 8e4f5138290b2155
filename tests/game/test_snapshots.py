"""Any position between turns is a scenario."""

import json

import numpy as np
import pytest

from risus_gym import Fight, RisusError, load_scenario, scenario_at, solve
from risus_gym.game.fight import settled, state_of
from risus_gym.game.snapshot import is_between_turns
from risus_gym.rules.records import FORM, INITIATIVE, REGROUP, TURN
from support import after, answer, armed, duel, party, risus

GRENADE = {"name": "grenade", "damage": "2", "uses": 1, "reach": 1, "drawn": True}
SOLDIER = {"cliches": 2, "max_health": 3, "weapons": [GRENADE, {"damage": "1"}], "items": [{"heals": "2"}]}
LATER = {"cliches": 1, "wave": 2}
FIGHTS = {
    "duel": duel("Cook (2), Poet (3); Lucky Shots: 1", 3, pumps=True) | {"first": "Blue"},
    "teams": party([3, "Cook (2), Poet (2)", 2], [4]),
    "two teams": party([2, 2], [2, 2], vengeance="exchange") | {"first": "V"},
    "apart": party([2, 2], [2, 1, 1], round_limit=3) | {"teams": {"Reds": "never", "Blues": "never"}},
    "listed": party([2, 2], [2, 1], turn_order="listed") | {"aggressor": "Blues", "teams": {"Reds": "always"}},
    "gauntlet": party([3, 2], [2, LATER, {"cliches": 2, "wave": 3}], recover=[0, 1], ties="both"),
    "brevet": party([2, {"cliches": 1, "unusable": "Fighter"}], [1, LATER], brevet=True, recover=0),
    "advanced": duel(SOLDIER, armed(2, 3, "2", drawn=False), system="advanced", zones=2),
    "advanced gauntlet": party([SOLDIER], [armed(1, 2, "1"), armed(1, 2, "1", wave=2)], system="advanced", recover=1),
}


def positions_between_turns(fight, games):
    rng, met = np.random.default_rng(0), {}
    for _ in range(games):
        position = fight.start
        while not position.over:
            if state_of(position).phase in (TURN, FORM, REGROUP, INITIATIVE):
                met[position] = None
            position = position.roll(rng) if position.side is None else position.ask("random", rng).after
    return [list(met)[i] for i in rng.permutation(len(met))[:20]]


@pytest.mark.parametrize("name", FIGHTS)
def test_a_position_reads_back_with_the_same_score_and_the_same_options(name):
    solution = solve(FIGHTS[name])
    for position in positions_between_turns(solution.fight, 12):
        again = solve(json.loads(json.dumps(scenario_at(position).to_dict())))
        assert again.score() == pytest.approx(solution.score(position), abs=1e-7), scenario_at(position).to_dict()
        assert again.fight.start.side == position.side
        assert len(settled(again.fight.start).options) == len(settled(position).options)


def test_a_doubled_pool_outlives_the_leader_who_earned_it():
    team = [{"cliches": dice, "contributes": "Fighter", "leads": dice == 1} for dice in (1, 3, 3)]
    fallen = after(party(team, [4]), "attack U with Fighter", "defend with Fighter", ([1], [6] * 4), "have A volunteer")
    again = after(scenario_at(fallen), "team up", "bring Fighter", "bring Fighter", "let B lead")
    assert [fighter.doubled for fighter in again.fighters] == [False, True, False, False]


def test_an_attack_that_is_not_rolled_is_taken_back_and_hits_must_land_first():
    declared = after(duel(armed(3), armed(3), system="advanced") | {"first": "Blue"}, "attack with Fighter")
    assert Fight(scenario_at(declared)).start.prompt == "Blue's turn"
    hit = after(declared, "defend with Fighter", ([6, 6, 6], [1, 1, 1]))
    assert not is_between_turns(hit)
    with pytest.raises(RisusError, match="only between turns"):
        scenario_at(hit)


def test_no_dice_left_means_out():
    three = answer("advise", "Ann: Viking (4); Dov: Nun (3), Healer (3); Bo: Thief (2)", "Ogre (5)", "--dice", "Nun=0")
    assert three["score"] == pytest.approx(answer("advise", "Ann: Viking (4); Bo: Thief (2)", "Ogre (5)")["score"])
    assert "Out of the fight: Dov." in three["assumptions"]
    assert "nobody stands for Nun" in risus("advise", "Nun (3)", "Ogre (5)", "--dice", "Nun=0").err


def test_flags_say_who_has_acted_and_who_holds_a_doubled_pool():
    fight = ("advise", "Ann: Viking (3); Bo: Thief (2)", "Ogre (5)", "--leads", "Ann")
    assert answer(*fight, "--acted", "Ann")["score"] == pytest.approx(answer(*fight, "--first", "Ogre")["score"])
    assert answer(*fight, "--doubled", "Ann")["score"] > answer(*fight)["score"]


@pytest.mark.parametrize(
    ("fight", "cause"),
    [
        (duel(2, 2, round_limit=2) | {"under_way": {"round": 3}}, "past the round_limit"),
        (duel(2, 2) | {"under_way": {"next": "Green"}}, "under_way: there is no side"),
        (duel({"cliches": 2, "now": {"holding": 1}}, 2), "no weapon number 1"),
        (duel({"cliches": 2, "now": {"zone": 2}}, 2, system="advanced", zones=2), "off the ground"),
        (party([2], [2, LATER | {"dice": {"Fighter": 0}}]), "later fight cannot be out"),
    ],
)
def test_a_moment_that_cannot_be_is_refused(fight, cause):
    with pytest.raises(RisusError, match=cause):
        load_scenario(fight)
