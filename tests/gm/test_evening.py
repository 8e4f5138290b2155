"""From one encounter to the next on the page: wounds, checks, rests, saving and sizing."""

import json

import pytest

from risus_gym import load_adventure
from risus_gym.game.moves import Move
from risus_gym.scenario.course import course_of
from support import answer
from web_support import after_fight, ask, at, chip, entered, load, read, scenario_in

PARTY = "Ann: Poet (1), Viking (4)\nEve: Cook (3), Viking (4)\nDov: Page (2), Thief (3), Liar (1)"
LOSING_A_DIE = [{"option": {"action": "attack"}}, {"faces": [[1] * 4, [6]]}]


def ruling(**correction):
    return {"correction": correction}


def played_out(document, place, seed):
    return ask(
        "fight", {"scenario": scenario_in(document, place), "npcs": ["greedy"] * 2, "auto_roll": True, "seed": seed}
    )


def saved(document):
    return (read(document)["adventure"] or {}) | {"$page": {"version": 3, "document": document}}


def bell():
    return ask("start", {})["examples"]["drowned-bell"]


@pytest.mark.parametrize("seed", range(4))
def test_each_characters_dice_are_those_that_the_fight_left(seed):
    document = entered(PARTY + "\nHirelings (2) x2", "Wolves (3) x2")
    for _ in range(2):
        view = played_out(document, 0, seed)
        document = load(saved(after_fight(document, view["events"])))["document"]
        for fighter, member in zip(view["fighters"], document["party"], strict=False):
            assert {f"{each['name']} ({each['dice'] - each['lost']})" for each in member["cliches"]} == set(
                fighter["cliches"]
            )
        if not read(document)["fight"]:
            break
    assert any(each["lost"] for member in document["party"] for each in member["cliches"])


def test_wounds_find_a_character_who_was_renamed_during_the_fight():
    document = entered("Ann: Poet (1), Viking (4)", "Rat (1)")
    fight = read(document)["fight"]
    chip(document, "Ann", "Viking").update(name="Raider", dice=5)
    document["party"][0]["name"] = "Anne"
    assert chip(after_fight(document, LOSING_A_DIE, fight=fight), "Anne", "Raider")["lost"] == 1


def test_a_newcomer_never_joins_the_party_but_one_who_sat_out_takes_its_wounds():
    document = entered("Ann: Viking (4); Lucky Shots: 2\nBo: Thief (2)", "Orc (3)")
    document["party"][1]["sits_out"] = True
    events = [
        {"option": Move("attack", lucky_shot=True).to_dict()},
        {"faces": [[1] * 5, [6] * 3]},
        ruling(add="Bo: Thief (2)\nCy: Guard (3)", side=0),
        ruling(fighter="Bo", dice={"Thief": 1}),
        ruling(fighter="Ann", leaves=True),
        ruling(fighter="Orc", leaves=True),
    ]
    ann, bo = after_fight(document, events)["party"]
    assert (ann["cliches"][0]["lost"], ann["keys"], bo["cliches"][0]["lost"]) == (1, {"lucky_shots": 1}, 1)


def test_the_party_has_spent_what_it_used():
    gear = {"weapons": [{"name": "bomb", "damage": 9, "uses": 1, "drawn": True}], "items": [{"heals": 1, "uses": 2}]}
    ann = {"cliches": "Ann: Knight (3); Lucky Shots: 2", "health": 4} | gear
    scenario = {"first": "Ann", "rules": {"system": "advanced", "pumps": True}}
    document = load(scenario | {"fighters": [ann, {"cliches": "Orc (1)", "max_health": 1}]})["document"]
    moves = [{"action": "use"}, None, {"action": "wait"}, {"action": "attack", "pump": 1, "lucky_shot": True}]
    events = [{"option": move} if move else {"faces": []} for move in moves]
    document = after_fight(document, [*events, {"faces": [[6] * 5, [1]]}, {"faces": []}])
    bomb = {"name": "bomb", "damage": "9", "uses": 0, "drawn": True}
    assert chip(document, "Ann", "Knight")["lost"] == 1
    assert document["party"][0]["keys"] == {
        "health": 5,
        "lucky_shots": 1,
        "weapons": [bomb],
        "items": [{"heals": "1", "uses": 1}],
    }
    assert "weapons" not in scenario_in(document)["fighters"][0]


def test_a_rest_gives_back_so_many_dice_and_raises_the_fallen():
    document = entered("Pip: Poet (1), Cook (3)\nBo: Page (3)", "Orc (3)", rules={"recover": 1})
    chip(document, "Pip", "Poet")["lost"], chip(document, "Pip", "Cook")["lost"] = 1, 2
    assert "has fallen" in read(document)["about"][document["party"][0]["id"]]["facts"]
    rested = ask("rest", at(document))["document"]
    assert [each["lost"] for each in rested["party"][0]["cliches"]] == [0, 1]


def test_a_check_costs_those_who_fail_and_is_then_no_part_of_the_forecast():
    document = entered("Ann: Sailor (4)\nBo: Cook (3)", "Orc (3)")
    document["encounters"][0]["check"] = {"target": 4, "cliches": ["Sailor"]}
    rolled = ask("check", at(document) | {"seed": 1})
    assert rolled["told"] == "Some fail the check: Bo loses 1 die of Cook."
    left = read(rolled["document"])["adventure"]
    assert ("check" in left["encounters"][0], left["party"][1]["dice"]) == (False, {"Cook": 2})


def test_the_file_is_what_is_left_of_the_evening_and_has_the_pages_figures(tmp_path):
    document = bell()
    for place in range(3):
        if place < 2:
            document = after_fight(document, played_out(document, place, 0)["events"], place)
        document = ask("rest", at(document, place))["document"]
    course = course_of(load_adventure(file := saved(document)))
    assert (course.stages[0].name, course.party[-1].name) == ("Crabs in the kelp", "Wren")
    (path := tmp_path / "saved.json").write_text(json.dumps(file))
    assert (
        answer("forecast", "--adventure", path)["headline"] == ask("forecast", read(document)["forecast"])["headline"]
    )
    assert load(file)["document"] == document


def test_a_saved_file_that_was_edited_by_hand_loads_as_edited_with_those_who_sit_out():
    document = entered(PARTY, "Orc (2)")
    document["party"][1]["sits_out"] = True
    file = saved(document)
    file["encounters"][0]["foes"] = "Orc (5)"
    loaded = load(file)["document"]
    assert [each["name"] for each in loaded["party"]] == ["Ann", "Dov", "Eve"]
    assert chip(loaded, "", "Orc")["dice"] == 5


def test_a_hand_edit_leaves_an_encounter_that_was_played_with_its_foes_and_its_story():
    document = bell()
    document = after_fight(document, played_out(document, 0, 0)["events"])
    file = saved(document)
    file["party"][0]["name"] = "Adele"
    loaded = load(file)["document"]
    assert (loaded["party"][0]["name"], loaded["encounters"][0]) == ("Adele", document["encounters"][0])


def test_an_unfinished_document_is_saved_and_loaded_too():
    document = entered(PARTY, "Orc (2)")
    chip(document, "Ann", "Poet")["dice"] = None
    assert load(saved(document))["document"] == document


def test_a_foe_is_sized_for_the_party_as_it_arrives_as_in_the_terminal():
    document = bell()
    captain = document["encounters"][9]["foes"][0]
    best = ask("balance", at(document, 9) | {"foe": captain["id"]})["answers"][0]["sizes"][0]
    expected = answer("balance", "--adventure", "drowned-bell", "--encounter", 10)["candidates"][0]
    assert best["foes"][captain["id"]]["dice"][captain["cliches"][0]["id"]] == expected["dice"]


def test_a_head_count_is_sized_as_one():
    document = entered("Ann: Viking (4)", "Bandits (1) x2", by_the_book=True)
    bandits = document["encounters"][0]["foes"][0]["id"]
    for size in ask("balance", at(document) | {"foe": bandits, "vary": "count", "win": 50})["answers"][0]["sizes"]:
        assert size["text"] == f"Bandits (1) x{size['foes'][bandits]['count']}"
