"""The page's document: loading, pasting, what it makes, and errors in the page's words."""

import json
from typing import Literal

import pytest

from any_fights import Drawer
from any_rules import OPTIONS
from risus_gym import forecast, forecast_adventure, load_adventure
from risus_gym.game.fight import Fight, setup_of
from risus_gym.scenario.course import course_of
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.load import bundled, load_scenario
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.rules import Rules
from risus_lab.gm.forecast_words import chance
from risus_lab.gm.web.document.controls import rule_controls
from support import FOUR, STORED
from web_support import EVERY_FIELD, ask, chip, entered, load, pasted, read, scenario_in

# What cannot go with the advanced combat above.
TEAM_FIELDS = {
    "teams": {"Rats": "always"},
    "rules": {"brevet": True},
    "fighters": [
        {"side": "Friends", "cliches": "Zoë: Knight (4), Poet (2)", "contributes": "Poet", "leads": True},
        {"side": "Friends", "cliches": "Osk: Goatherd (3)", "contributes": "Goatherd", "notes": {"Hook": "Shy"}},
        {"side": "Rats", "cliches": "Nip: Rat (2)", "mob": True, "sidekick_sheets": [{"cliches": "Flea (1)"}]},
        {"side": "Rats", "cliches": "Gnaw: Rat (2)", "mob": True, "warnings": ["It was smudged."]},
    ],
}
UNDER_WAY = {
    "under_way": {"next": "Them", "to_decide": ["Us"], "fights_won": 1},
    "fighters": [
        {"side": "Us", "cliches": "Ann (3)", "now": {"acted": True}},
        {"side": "Us", "cliches": "Bo (2)", "dice": {"Bo": 0}},
        {"side": "Them", "cliches": "Orc (2)"},
    ],
}


def by_side(scenario):
    """The page lists the party first, and names each side."""
    scenario = load_scenario(scenario)
    fighters = zip(scenario.sides, scenario.names, scenario.fighters, strict=True)
    return sorted(
        (side, name, json.dumps(fighter.to_dict() | {"name": 0, "side": 0, "wave": 0}, sort_keys=True))
        for side, name, fighter in fighters
    )


def example(name):
    return ask("start", {})["examples"][name]


@pytest.mark.parametrize("name", bundled("scenarios"))
def test_an_example_has_the_forecast_of_its_scenario(name):
    shown = ask("forecast", read(example(name))["forecast"])
    assert shown["win"] == chance(forecast(name).win)


def test_the_bundled_adventure_makes_the_same_fights_and_has_the_terminals_figures():
    found, given = read(example("drowned-bell")), load_adventure("drowned-bell")
    for ours, theirs in zip(course_of(load_adventure(found["adventure"])).stages, course_of(given).stages, strict=True):
        assert (ours.name, ours.check, ours.rest) == (theirs.name, theirs.check, theirs.rest)
    shown, expected = ask("forecast", found["forecast"]), forecast_adventure(given)
    assert (shown["headline"], shown["worst"]) == (expected.headline, expected.worst)
    assert list(shown["encounters"].values())[-1]["brief"] == f"{chance(expected.encounters[-1].win)} win"


@pytest.mark.parametrize(
    ("encounter", "name"),
    [
        ({"allies": "Guard (2) x2", "foes": "Guard (3) x2"}, "Guard 3"),
        ({"foes": [{"cliches": "Rat (1)"}, {"cliches": "Rat (3)"}]}, "Rat 2"),
        ({"foes": "Ann: Witch (3)"}, "Ann 2"),
    ],
)
def test_a_namesakes_number_in_an_adventure_means_the_same_fighter_on_the_page(encounter, name):
    terms = {"first": name, "aggressor": name, "teams": {name: "never"}}
    adventure = {"party": "Ann: Knight (4)", "encounters": [encounter | terms]}
    made = scenario_in(load(adventure)["document"])
    assert (made["first"], made["aggressor"], made["teams"]) == (name, "Foes", {"Foes": "never"})


@pytest.mark.parametrize("seed", range(30))
def test_a_random_scenario_is_the_same_fight_on_the_page(seed):
    given = load_scenario(Drawer(seed, 4, 9).fight())
    made = scenario_in(load(given.to_dict())["document"])
    assert bytes(setup_of(Fight(made))) == bytes(setup_of(Fight(given)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_loading_loses_no_field(encoding):
    fighters = EVERY_FIELD["fighters"] + TEAM_FIELDS["fighters"] + UNDER_WAY["fighters"]
    assert set(EVERY_FIELD | TEAM_FIELDS | UNDER_WAY) == set(Scenario.model_fields)
    assert set(EVERY_FIELD["rules"] | TEAM_FIELDS["rules"]) == set(OPTIONS)
    assert set().union(*fighters) == set(Fighter.model_fields) - {"sidekicks", "count"}  # they become fighters
    first_fight = EVERY_FIELD | {"fighters": EVERY_FIELD["fighters"][:-1]}
    for scenario, expected in ((EVERY_FIELD, first_fight), (TEAM_FIELDS, TEAM_FIELDS), (UNDER_WAY, UNDER_WAY)):
        made = scenario_in(load(json.dumps(scenario, ensure_ascii=False).encode(encoding))["document"])
        assert by_side(made) == by_side(expected)
        assert made | {"fighters": 0} == load_scenario(expected).to_dict() | {"fighters": 0}
    loaded = load(json.dumps(EVERY_FIELD, ensure_ascii=False).encode(encoding))
    assert loaded["document"]["encounters"][1]["foes"][0]["name"] == "Troll"
    assert ("was read as" in loaded["note"]) == (not encoding.startswith("utf-8"))


def test_an_awkward_name_is_never_read_as_text_and_keeps_its_own_ticks():
    cliches = [{"name": "Lucky Shots; Ann: Poet (2)", "dice": 4}, {"name": "Cook", "dice": 2}]
    party = [{"name": "Hook: (3)", "cliches": cliches, "inappropriate": ["Cook"]}, {"cliches": "Bo: Cook (2)"}]
    given = {"fighters": [*(each | {"side": "Heroes"} for each in party), {"cliches": "Orc (2)", "side": "Foes"}]}
    assert by_side(scenario_in(load(given)["document"])) == by_side(given)


def test_a_saved_page_of_version_1_comes_back_whole():
    path = STORED / "d9a2f88" / "saved-page.json"
    document = load(path.read_bytes())["document"]
    assert by_side(scenario_in(document)) == by_side(path)
    assert document["party"][0]["keys"]["notes"] == {"Hook": "Loud"}
    assert document["party"][0]["keys"]["sidekick_sheets"][0]["cliches"][0]["name"] == "Crew"


def test_every_setting_of_an_earlier_draft_is_kept():
    ann = {"text": "Ann: Knight (4), Poet (2)", "marks": {"inappropriate": ["Poet", "Gone"], "tough": ["Knight"]}}
    ann |= {"dice": {"Knight": 3}, "bonus_dice": {"Poet": 1}, "place": 1}
    ann["keys"] = {"name": "Sir Ann", "health": 5, "items": [{"heals": "1d6", "uses": 0}]}
    ours = [ann, {"text": "Bo: Page (3)", "sits_out": True}, {"text": "half typed ("}]
    theirs = [{"text": "Rats (1) x2", "first": True, "place": 0}, {"text": "Ogre (5)", "keys": {"wave": 2}}]
    cards = [card | {"side": side} for side, given in enumerate((ours, theirs)) for card in given]
    draft = {
        "cards": cards,
        "sides": ["Us", "Them"],
        "by_the_book": True,
        "rules": {"system": "advanced", "recover": 2},
    }
    opened = ask("earlier", {"draft": draft})
    document = opened["document"]
    assert opened["unread"] == ["half typed (", ""]
    assert [(each["name"], each["sits_out"]) for each in document["party"]] == [("Sir Ann", False), ("Bo", True)]
    assert document["party"][0]["keys"]["items"][0]["uses"] == 0
    first, second = scenario_in(document), scenario_in(document, 1)
    assert (first["first"], first["order"]) == ("Rats 1", ["Rats 1", "Rats 2", "Sir Ann"])
    assert second["rules"] == {"system": "advanced", "all_out": "never", "recover": 2}
    assert second["fighters"][0] | {"cliches": 0} == {
        **{"name": "Sir Ann", "cliches": 0, "side": "Us", "dice": {"Knight": 3}, "bonus_dice": {"Poet": 1}},
        **{"inappropriate": ["Poet"], "tough": ["Knight"], "health": 5},
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"%PDF-1.4", "plain text"), (b"a = ", "not valid TOML"), (b"", "fighters"), (b" " * 1_000_001, "too large")],
    ids=["binary", "broken", "empty", "large"],
)
def test_a_bad_file_is_named_with_the_cause(content, cause):
    error = load(content, 422)["error"]
    assert "mine.toml" in error
    assert cause in error


def names(roster):
    return [each["name"] or each["cliches"][0]["name"] for each in roster]


def test_a_paste_says_whom_it_adds_and_whom_it_updates():
    document = entered("Ann: Knight (4), Poet (2)\nBo: Page (3)", "Orc (2)")
    poet = chip(document, "Ann", "Poet")
    document["encounters"][0]["ticks"]["inappropriate"] = [poet["id"]]
    poet["lost"] = 1
    answer = pasted(document, "party", "ann: POET (3), Cook (2)\nCy: Thief (2)")
    assert answer["told"] == ["Updated ann: POET (2/3), Cook (2). It keeps its wounds.", "Added Cy: Thief (2)."]
    assert answer["others"] == [document["party"][1]["id"]]
    assert scenario_in(answer["document"])["fighters"][0]["inappropriate"] == ["POET"]


@pytest.mark.parametrize("text", [FOUR, "Ann: Knight (4)\nHirelings (2) x2", "Guard: Spear (2)\nGuard: Bow (3)"])
@pytest.mark.parametrize("roster", ["party", "joins", "allies", "foes"])
def test_pasting_twice_is_the_same_as_pasting_once(text, roster):
    once = pasted(entered("Zed: Monk (3)", "Orc (2)"), roster, text)["document"]
    assert pasted(once, roster, text)["document"] == once


def test_another_party_gets_the_ticks_that_the_adventure_names_and_its_file_keeps_the_rest():
    document = example("drowned-bell") | {"party": []}
    document = pasted(document, "party", "Eve: Ship's Cook (4), Sailor (2)")["document"]
    assert scenario_in(document)["fighters"][0]["inappropriate"] == ["Ship's Cook"]
    assert read(document)["adventure"]["encounters"][0]["inappropriate"] == ["Ship's Cook", "Brewer"]
    assert 'nobody there has the cliché "Brewer"' in read(document)["doubts"][0]


def test_a_tick_is_for_one_character_in_one_encounter():
    document = entered("Ann: Cook (3)\nBo: Cook (3)", "Cook (2)")
    document["encounters"].append(document["encounters"][0] | {"id": "second"})
    document["encounters"][0]["ticks"] = {"inappropriate": [chip(document, "Bo", "Cook")["id"]]}
    stages = course_of(load_adventure(read(document)["adventure"])).stages
    assert [[bool(each.inappropriate) for each in stage.fight.fighters] for stage in stages] == [[0, 1, 0], [0, 0, 0]]


@pytest.mark.parametrize(("bestiary", "foes", "doubted"), [(None, 1, True), (False, 1, False), (True, 2, False)])
def test_an_ambiguous_list_is_doubted_until_it_is_settled(bestiary, foes, doubted):
    answer = pasted({"encounters": [{"id": "first"}]}, "foes", "Rat (1)\nBat (2)", bestiary=bestiary)
    assert (len(answer["document"]["encounters"][0]["foes"]), bool(answer["doubt"])) == (foes, doubted)


@pytest.mark.parametrize(
    ("of_the_chip", "keys", "words"),
    [
        ({"lost": -1}, {}, "Poet has from 0 to 3 dice left."),
        ({"dice": None}, {}, "needs a name, and a rating"),
        ({"bonus": 99}, {}, "Bonus dice: "),
        ({}, {"lucky_shots": 100}, "Lucky Shots: should be"),
        ({}, {"health": 11}, "Health left: 11 is more than its full health"),
        ({}, {"weapons": [{"damage": "lots"}]}, "Damage dice: "),
        ({}, {"items": [{}]}, "Heals: fill this in"),
    ],
)
def test_a_characters_error_stands_beside_it_and_is_what_the_answers_say(of_the_chip, keys, words):
    document = entered("Ann: Poet (3)", "Orc (2)")
    chip(document, "Ann", "Poet").update(of_the_chip)
    document["party"][0]["keys"] |= keys
    found = read(document)
    ((place, problem),) = found["problems"].items()
    assert (place, words in problem) == (document["party"][0]["id"], True)
    assert found["failures"] == {"fight": f"Ann: {problem}", "forecast": f"Ann: {problem}"}


def test_a_rules_error_names_its_control_and_no_dice_rule_is_taken():
    assert read(entered("Ann (3)", "Orc (2)", rules={"round_limit": 0}))["problems"]["rules"].startswith(
        "Rounds to win in:"
    )
    assert (
        "cannot take a dice rule" in read(entered("Ann (3)", "Orc (2)", rules={"dice_rule": "x"}))["problems"]["rules"]
    )


def test_a_fault_in_one_encounter_leaves_the_advice_for_another():
    document = example("drowned-bell")
    document["encounters"][3]["foes"][0]["count"] = 30
    found = read(document)
    assert (bool(found["fight"]), found["forecast"]) == (True, None)
    assert "Giant Crabs: 30 fighters are too many" in found["failures"]["forecast"]


def test_a_new_rule_option_gets_a_control_from_its_type():
    class Richer(Rules):
        morale: Literal["steady", "breaks_early"] = "steady"
        boxcars: bool = False
        reinforcements: int = 2

    morale, boxcars, reinforcements = list(rule_controls(Richer))[-3:]
    assert (morale["label"], morale["choices"][1]) == ("Morale", ("breaks_early", "Breaks early"))
    assert (boxcars["kind"], reinforcements["kind"], reinforcements["placeholder"]) == ("tick", "number", "2")
