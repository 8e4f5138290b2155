"""Changing a fight as it runs."""

import tomllib
from functools import cache

import pytest

from risus_gym import Fight, RisusError, solve
from risus_gym.analysis.adviser import Adviser
from risus_gym.scenario.fields import parse
from risus_lab.gm.review import review
from risus_lab.gm.session import Event, Session
from support import armed, dice_of, duel, output, party
from web_support import load, scenario_in

ATTACK = {"option": {"action": "attack"}}
WINS = {"faces": [[6, 6, 6], [1, 1, 1]]}


def session(fight, *events):
    return Session(Fight(fight), cache(Adviser), [parse(Event, event) for event in events])


def ruling(**correction):
    return {"correction": correction}


def standing(played):
    return [fighter.name for fighter in played.position.fighters if fighter.standing]


def test_a_die_comes_back_the_story_says_so_and_undo_takes_it_back():
    played = session(duel(3, 3), ATTACK, WINS, ruling(fighter="Blue", dice={"Fighter": 3}))
    assert played.steps[-1].lines == ("The GM rules that Blue is at Fighter (3).",)
    assert played.score(played.position) == pytest.approx(solve(duel(3, 3) | {"first": "Blue"}).score())
    played.undo()
    assert dice_of(played.position) == [3, 2]


def test_the_review_counts_a_ruling_apart_from_luck_and_choices():
    plain, ruled = (
        session(duel(3, 3), ATTACK, WINS),
        session(duel(3, 3), ATTACK, WINS, ruling(fighter="Blue", leaves=True)),
    )
    before, after = review(plain, 0), review(ruled, 0)
    assert (after.luck, after.choices) == (before.luck, before.choices)
    assert (after.rulings, after.end, before.rulings) == (pytest.approx(1 - before.end), 1, None)
    assert "The GM's changes" in dict(after.rows())
    assert ruled.steps[-1].lines == ("The GM rules that Blue leaves the fight.", "Victory for Red.")


def test_when_the_last_foe_of_one_fight_flees_the_next_begins():
    played = session(party([3], [3, {"cliches": 2, "wave": 2}]), ruling(fighter="U", leaves=True))
    assert standing(played) == ["A", "V"]
    assert played.steps[-1].lines[1] == "That fight is won. Fight 2 of 2."


def test_help_joins_the_team_under_a_name_of_its_own():
    team = [{"cliches": 3, "contributes": "Fighter", "leads": True}, {"cliches": 2, "contributes": "Fighter"}]
    played = session(party(team, [4]), ruling(add="B: Cook (1), Guard (2)", side=0), ruling(add="Rats (1) x2"))
    assert standing(played) == ["A", "B", "B 2", "U", "Rats 1", "Rats 2"]
    assert played.position.fighters[2].contributed.name == "Guard"


def test_a_leader_who_leaves_ends_the_team_and_can_come_back():
    team = [{"cliches": dice, "contributes": "Fighter", "leads": dice == 3} for dice in (3, 2, 2)]
    played = session(party(team, [4]), ruling(fighter="A", leaves=True))
    assert (dice_of(played.position), played.steps[-1].lines[1]) == ([3, 1, 1, 4], "A's team breaks up.")
    played.apply(parse(Event, ruling(fighter="A")))
    assert standing(played) == ["A", "B", "C", "U"]


def test_health_is_corrected_and_a_newcomer_goes_last_in_the_order():
    fight = duel(armed(2, 4), armed(2, 4), system="advanced") | {"first": "Blue"}
    played = session(fight, ruling(fighter="Red", health=1), ruling(add="Dog (1)", side=0))
    assert played.position.fighters[0].health == 1
    assert played.position.fight.scenario.order == ("Blue", "Red", "Dog")


def test_dice_are_corrected_as_they_are_shown_with_brevet_dice():
    assert dice_of(session(duel(3, 3, brevet=True), ruling(fighter="Red", dice={"Fighter": 4})).position) == [4, 5]


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        ({"fighter": "Red", "dice": {"Fighter": 4}}, "at most 3 dice"),
        ({"fighter": "Red", "health": 2}, "no health"),
        ({"fighter": "Red"}, "changes nothing"),
        ({"fighter": "Green", "leaves": True}, "no fighter"),
        ({"add": "Rats (1) x10"}, "at most 10"),
        ({"add": "Swan (3)\nTroll (5)"}, "Put a name before"),
        ({"fighter": "Red", "leaves": True, "health": 1}, "removes one, or changes"),
        ({"add": "no rating"}, "cliché"),
    ],
)
def test_a_ruling_that_does_not_fit_changes_nothing(correction, cause):
    played = session(duel(3, 3))
    with pytest.raises(RisusError, match=cause):
        played.apply(parse(Event, ruling(**correction)))
    assert played.steps == []


def test_the_terminal_takes_rulings_and_saves_a_fight_that_the_page_loads(tmp_path):
    path = tmp_path / "Half Way.json"
    typed = f"dice Viking=2\nfoe Rat (1)\ndice Viking\nsave {path}\nsave {path}\nremove Orc\nremove Rat\n"
    told = output("play", "Ann: Viking (4)", "Orc (3)", "--seed", 1, stdin=typed)
    for said in ("Ann is at Viking (2)", "Rat joins", "a name and a number", "exists already", "The GM's changes"):
        assert said in told
    assert dice_of(Fight(path).start) == [2, 3, 1]
    assert solve(scenario_in(load(path.read_bytes())["document"])).score() == pytest.approx(solve(path).score())


@pytest.mark.parametrize("typed", ["~/My Fight.toml", '"~/My Fight.toml"', "'~/My Fight.toml'"])
def test_a_fight_is_saved_where_it_was_meant_to_be_as_data_with_its_prose(tmp_path, monkeypatch, typed):
    monkeypatch.setenv("HOME", str(tmp_path))
    output("play", "Ann: Viking (4)\nHook: Loud", "Orc (3)", "--seed", 1, stdin=f"save {typed}\n")
    ann = tomllib.loads((tmp_path / "My Fight.toml").read_text(encoding="utf-8"))["fighters"][0]
    assert (ann["cliches"], ann["notes"]) == ([{"name": "Viking", "dice": 4}], {"Hook": "Loud"})
