"""What the story says of real dice, and of the state of the game."""

import pytest

from risus_gym.analysis.adviser import Adviser
from risus_gym.base.errors import RisusError
from risus_gym.game.effects import effect_of
from risus_gym.game.fight import Fight
from risus_gym.game.hands import pool_parts
from risus_gym.game.moves import Move
from risus_lab.gm.session import Event
from support import session_of

ATTACK, ALL_OUT, WAIT = Move("attack"), Move("attack", all_out=True), Move("wait")
BOW = {"name": "bow", "damage": "2d6-1d4+1", "reach": 1, "drawn": True}


def played(fighters, *happenings, first="Ann", **rules):
    fighters = [{"cliches": fighter} if isinstance(fighter, str) else fighter for fighter in fighters]
    adviser = Adviser(Fight({"first": first, "fighters": fighters, "rules": rules}), max_states=1)
    return session_of(adviser, [Event(option=h) if isinstance(h, Move) else Event(faces=h) for h in happenings])


def last_told(session):
    return " ".join(session.steps[-1].lines)


@pytest.mark.parametrize(
    ("weapon", "zones", "reply", "reason"),
    [
        (BOW, 1, Move("dodge"), "Rats is dodging"),
        (BOW | {"reach": 0}, 2, WAIT, "Rats cannot reach that far with bow"),
        (BOW | {"uses": 1}, 1, WAIT, "Rats' bow is only for attacking"),
    ],
)
def test_a_hit_that_does_no_harm_says_why(weapon, zones, reply, reason):
    fighters = [{"cliches": "Ann (1)", "weapons": [BOW]}, {"cliches": "Rats (1)", "weapons": [weapon]}]
    faces = [[1], [6] * (3 if reply.action == "dodge" else 1)]
    session = played(fighters, reply, ATTACK, faces, first="Rats", system="advanced", zones=zones)
    assert f"Ann is hit but not harmed, since {reason}." in last_told(session)


def test_damage_is_worked_out_from_faces_and_each_roll_is_numbered():
    fighters = [{"cliches": "Ann (1)", "inappropriate": ["Ann"], "weapons": [BOW]}, "Orc (1)"]
    session = played(fighters, ATTACK, [[6], [1]], [[1, 1], [4]], [[2, 3], [1]], system="advanced")
    assert session.steps[-2].lines == ("Hit 1 of 3: 0 damage from bow (2d6-1d4+1, showing 1 1 4).",)
    assert last_told(session) == "Hit 2 of 3: 5 damage from bow (2d6-1d4+1, showing 2 3 1). Orc is at 5 health."
    assert session.which_hit == "Hit 3 of 3"
    with pytest.raises(RisusError, match="show 1 to 4, not 5"):
        session.apply(Event(faces=[[1, 1], [5]]))


def test_only_those_who_tie_roll_initiative_again():
    fighters = [
        {"cliches": name, "side": side} for name, side in (("Ann (1)", "Us"), ("Bo (1)", "Us"), ("Orc (1)", "Them"))
    ]
    session = played(fighters, [[3], [2], [3]], first=None, system="advanced")
    assert [hand.name for hand in session.hands] == ["Ann", "Orc"]
    for seed in range(5):
        assert session.apply(Event(roll=seed)).lines[-1].endswith(", then Bo.")
        session.undo()
    session.apply(Event(faces=[[1], [2]]))
    assert last_told(session) == "Ann rolls 1; Orc rolls 2. Initiative: Orc, then Ann, then Bo."


def test_a_move_tells_the_new_zone_and_a_round_tells_how_many_are_left():
    session = played(["Ann (1)", "Kobolds (1)"], Move("advance"), system="advanced", zones=3, round_limit=3)
    assert (last_told(session), session.position.prompt) == ("Ann: advance. Ann is in zone 1.", "Kobolds' turn")
    assert session.position.fighters[0].summary.endswith("zone 1; bare hands")
    assert session.apply(Event(option=WAIT)).lines[-1] == "2 rounds are left."


@pytest.mark.parametrize(("ties", "told"), [("underdog", "goes to the smaller pool"), ("both", "hits both")])
def test_a_tie_is_called_one(ties, told):
    assert f"A tie {told}." in last_told(played(["Ann (2)", "Orc (3)"], ATTACK, [[3, 3], [2, 2, 2]], ties=ties))


def test_a_gauntlet_tells_what_was_recovered():
    foes = [{"cliches": name, "side": "Them", "wave": wave} for wave, name in enumerate(("Rat (1)", "Orc (2)"), 1)]
    session = played([{"cliches": "Ann: Knight (4)", "dice": {"Knight": 1}}, *foes], ATTACK, [[6], [1]], recover=2)
    assert last_told(session).endswith("recovers up to 2 dice in each cliché. Ann is at Knight (3). Now facing Orc.")


def test_a_pool_is_explained_part_by_part():
    ann = {"cliches": "Ann: Mage [3]; Lucky Shots: 1", "bonus_dice": {"Mage": 1}, "without_tools": ["Mage"]}
    session = played([ann, "Orc (1)"], Move("attack", pump=1, lucky_shot=True), pumps=True)
    parts = [
        "Mage [3]",
        "halved without its tools",
        "plus 1 for gear",
        "plus 2 for the pump",
        "plus 1 for a Lucky Shot",
    ]
    assert (list(pool_parts(session.position, 0)), session.hands[0].dice) == (parts, 6)


def test_hits_that_spill_are_counted_in_a_choices_cost():
    team = [{"cliches": sheet, "side": "Us"} for sheet in ("Ann (3)", "Bo (1)")]
    position = played([*team, "Ogre (3)"], Move("team_up"), ALL_OUT, [[1, 1, 1], [6, 6, 6]]).position
    assert (
        effect_of(position, position.options[-1])
        == "Costs 1 die. Bo is out, at Bo (0). The others still have 2 hits to take."
    )


def test_every_choice_of_a_team_says_what_it_costs():
    team = [{"cliches": sheet, "side": "Us"} for sheet in ("Ann: Knight (3), Cook (3)", "Bo: Page (3)", "Cy: Mule (1)")]
    forming = Move("team_up"), Move("contribute"), Move("lead")
    session = played([*team, "Ogre (2)"], *forming, ATTACK, [[1, 1, 1], [6, 6]], Move("volunteer", 1))
    positions = [step.before for step in session.steps] + [session.position]
    effects = {option.label: effect_of(at, option) for at in positions for option in at.options}
    assert [label for label, effect in effects.items() if not effect] == [
        "attack Ogre with Knight",
        "go all-out at Ogre with Knight",
    ]
    assert effects["have Bo volunteer"] == "Costs double, 2 dice. Doubles the leader's next attack. Bo is at Page (1)."
    assert "Ann is at Knight (2). Bo is out, at Page (0). Cy is out" in effects["disband"]
