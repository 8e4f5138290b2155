"""The rules of `typical`, one by one."""

import pytest

from risus_gym import Fight
from risus_gym.game.fight import settled
from support import after, armed, duel, party


def does(position):
    return settled(position if hasattr(position, "ask") else Fight(position).start).ask("typical").label


def test_it_uses_its_largest_cliche_and_of_equals_an_inappropriate_one():
    assert does(duel({"cliches": "Poet (4), Viking (3)", "inappropriate": "Poet"}, 2)) == "attack with Poet"
    assert does(duel({"cliches": "Viking (4), Poet (3)", "inappropriate": "Poet"}, 2)) == "attack with Viking"
    assert does(duel({"cliches": "Viking (3), Poet (3)", "inappropriate": "Poet"}, 2)) == "attack with Poet"


@pytest.mark.parametrize(
    ("foe", "move"), [(3, "attack with Viking"), (4, "go all-out with Viking, spending a Lucky Shot")]
)
def test_it_goes_all_out_and_spends_luck_only_when_behind(foe, move):
    assert does(duel("Viking (3); Lucky Shots: 1", foe, pumps=True)) == move


@pytest.mark.parametrize("foe", [1, 9])
def test_it_teams_up_if_it_may(foe):
    assert does(party([4, 2], [foe])) == "team up"


def test_a_team_spares_its_leader_stays_together_and_forms_again():
    team = [{"cliches": dice, "contributes": "Fighter", "leads": dice == 1} for dice in (1, 4, 3)]
    hit = after(party(team, [2]), "attack U with Fighter", "defend with Fighter", ([1], [6, 6]))
    assert does(hit) == "assign the loss to B"
    assert does(after(hit, "assign the loss to B")) == "stay together"
    assert does(after(hit, "assign the loss to A")) == "team up"


@pytest.mark.parametrize(("health", "move"), [(6, "draw sword"), (5, "use potion")])
def test_it_heals_only_when_badly_hurt(health, move):
    hurt = armed(3, drawn=False, items=[{"heals": "1d6"}]) | {"health": health}
    assert does(duel(hurt, 3, system="advanced", zones=3) | {"first": "Red"}) == move


def test_it_closes_in_and_finishes_off_the_weakest():
    foes = [armed(3), armed(3) | {"health": 2}]
    assert does(party([armed(3)], foes, system="advanced", zones=2) | {"first": "A"}) == "advance"
    assert does(party([armed(3)], foes, system="advanced") | {"first": "A"}) == "attack V with Fighter"
