"""Adventures: the laws that their forecasts obey, their files, and the commands that take them."""

import json
import math
from itertools import product
from random import Random

import numpy as np
import pytest

from risus_agents.grading.fight_kinds import starting_character
from risus_gym import Adventure, RisusError, forecast, forecast_adventure, load_adventure, solve
from risus_gym.scenario.adventure import Check, Encounter
from risus_gym.scenario.course import course_of
from support import FOUR, answer, output, risus

PAIR = "Ada: Axe Maiden (4), Sailor (3); Bryn: Hedge Wizard (4), Cook (3)"
BOOK = {"all_out": "never"}
GAMES = 2500
NOISE = 0.04  # two chances from so many games are each good to 2 points


def adventure(*encounters, party=PAIR, **rules):
    return {"party": party, "rules": BOOK | rules, "encounters": list(encounters)}


def saved(tmp_path, data):
    (path := tmp_path / "adventure.json").write_text(json.dumps(data), encoding="utf-8")
    return path


@pytest.mark.parametrize("all_out", ["never", "attacker"])
def test_with_full_rests_it_is_the_product_of_its_fights_and_each_row_is_that_fights(all_out):
    whole = adventure(
        {"foes": "Troll (7)", "inappropriate": ["Cook"]},
        {"foes": "Boss (5); Imps (2) x3", "allies": "Ferryman (3)", "unusable": ["Axe Maiden"]},
        {"foes": "Ghost (4)", "rules": {"brevet": True}, "aggressor": "Foes"},
        all_out=all_out,
    )
    found = forecast_adventure(whole)
    alone = [forecast(fight) for fight in course_of(load_adventure(whole)).fights]
    assert found.win == pytest.approx(math.prod(each.win for each in alone), abs=0.02)
    for row, own in zip(found.fights, alone, strict=True):
        assert (row.win, row.someone_falls) == pytest.approx((own.win, own.someone_falls), abs=0.02)
        assert (row.lost, row.strength) == (pytest.approx(own.lost, abs=0.15), own.fights[0].strength)
    assert sum(each.ends_here for each in found.encounters) == pytest.approx(found.loss)


def meets(dice, target):
    return np.mean([sum(faces) >= target for faces in product(range(1, 7), repeat=dice)])


def test_checks_and_fights_with_no_rest_agree_with_the_exact_value():
    def wins(dice, foe):
        fighters = [{"cliches": f"Knight ({dice})"}, {"cliches": f"Orc ({foe})"}]
        return solve({"fighters": fighters, "rules": BOOK}).score()

    after_one = {4: meets(4, 14), 3: 1 - meets(4, 14)}
    after_two = [
        (dice - 2 * fails, p * abs(fails - meets(dice, 10))) for dice, p in after_one.items() for fails in (0, 1)
    ]
    exact = sum(p * wins(dice, 3) for dice, p in after_two)
    traps = [{"check": {"target": 14, "cliches": "Knight"}}, {"check": {"target": 10, "cost": 2}}]
    found = forecast_adventure(adventure(*traps, {"foes": "Orc (3)"}, party="Knight (4)", recover=0))
    assert found.win == pytest.approx(exact, abs=found.margin)
    assert found.encounters[0].passed == pytest.approx(meets(4, 14), abs=found.margin)
    assert (len(found.fights), len(found.encounters)) == (1, 3)


@pytest.mark.parametrize("rules", [{}, {"brevet": True}, {"system": "advanced"}])
@pytest.mark.parametrize("rest", [0, 1])
def test_what_is_carried_between_fights_is_what_the_engine_carries_between_waves(rules, rest):
    hero = {"name": "Ann", "cliches": "Knight (4), Cook (2)", "lucky_shots": 1}
    if "system" in rules:
        hero |= {"max_health": 4, "items": [{"heals": "2"}], "weapons": [{"damage": "3", "uses": 1, "drawn": True}]}
    foe = {"cliches": "Orc (3)", "side": "Foes"} | ({"max_health": 3} if "system" in rules else {})
    rules = BOOK | rules | {"recover": rest}
    exact = solve({"fighters": [hero, foe, foe | {"wave": 2}], "rules": rules}).played_by("typical", "typical").score()
    found = forecast_adventure({"party": [hero], "rules": rules, "encounters": [{"foes": [foe]}] * 2})
    assert found.win == pytest.approx(exact, abs=1.5 * found.margin)


def drawn(seed):
    rng = Random(seed)
    party = [starting_character(rng) | {"name": name} for name in "ABC"]
    foes = [f"Boss ({rng.randint(5, 7)})", f"Orcs ({rng.randint(3, 4)}) x3", f"Chief ({rng.randint(4, 6)}); Imp (3)"]
    return party, [{"foes": each} for each in rng.sample(foes, 3)]


@pytest.mark.parametrize("seed", range(4))
def test_a_longer_rest_or_an_ally_never_hurts_and_a_check_never_helps(seed):
    party, fights = drawn(seed)

    def win(encounters, rest=0):
        return forecast_adventure(adventure(*encounters, party=party, recover=rest), games=GAMES).win

    plain = win(fights)
    assert win(fights, rest=1) > plain - NOISE
    assert win(fights, rest="all") > win(fights, rest=1) - NOISE
    assert win([fights[0], fights[1] | {"allies": "Guide (3)"}, fights[2]]) > plain - NOISE
    assert win([fights[0], {"check": {"target": 13}}, *fights[1:]]) < plain + NOISE


def test_the_order_of_typing_changes_not_even_the_luck():
    party, fights = drawn(0)
    encounters = [{"check": {"target": 12}}, *fights]
    one, other = (
        forecast_adventure(adventure(*encounters, party=p, recover=0), games=300) for p in (party, party[::-1])
    )
    assert (one.win, one.falls, one.encounters) == (other.win, other.falls, other.encounters)


def check_cost(party=PAIR, rules=None, **check):
    return forecast_adventure(adventure({"check": check}, party=party, **rules or {}), games=50).encounters[0].lost


def test_who_rolls_a_check_and_who_pays():
    assert check_cost(target=1, cliches=["Sailor"]) == 1  # Bryn has no such cliché
    assert check_cost(target=1, cliches=["Sailor"], who="best") == 0
    assert check_cost(target=99, cliches=["Sailor"], who="best") == 2
    assert check_cost(target=99, cliches=["Sailor"], cost=9) == 2 + 3  # Sailor and Hedge Wizard each keep a die
    assert check_cost(target=99, cost=30, rules={"system": "advanced"}) == 9 + 9
    assert check_cost([{"cliches": "Sailor (2)", "bonus_dice": {"Sailor": 3}}], target=5) == 0


def test_allies_stay_for_one_fight_and_whoever_joins_for_good():
    found = forecast_adventure(
        adventure({"foes": "Rat (1)", "allies": "Dog (2)"}, {"joins": "Cato: Thief (3)"}, {"foes": "Rat (1)"}), games=50
    )
    assert [fight.standing for fight in found.fights] == [3, 3]
    assert [each.strength.usual for each in found.encounters] == [14, 17, 17]
    assert list(found.falls) == ["Ada", "Bryn", "Dog", "Cato"]


def test_a_head_count_brings_its_sidekicks_once_as_in_a_scenario():
    ada = {"cliches": "Ada: Axe Maiden (4)", "side": "Heroes"}
    riders = {"cliches": "Name: Rider\nClichés: Lancer (2)\nSidekick: Hound (1)", "count": 2, "sidekicks": True}
    alone = forecast({"rules": BOOK, "fighters": [ada, riders | {"side": "Foes"}]}, games=GAMES)
    met = forecast_adventure(adventure({"foes": [riders]}, party=ada["cliches"]), games=GAMES)
    assert met.fights == alone.fights


def test_a_character_with_nothing_usable_sits_out_and_keeps_its_dice():
    swim = {"foes": "Eel (9)", "unusable": ["Hedge Wizard", "Cook"]}
    found = forecast_adventure(adventure(swim, {"rest": 0}), games=50)
    assert (list(found.falls), found.encounters[0].lost <= 7) == (["Ada"], True)
    assert "Bryn must sit out encounter 1" in found.plan
    assert list(forecast_adventure(adventure(swim | {"rules": {"brevet": True}}), games=50).falls) == ["Ada", "Bryn"]


def test_an_agent_that_solves_meets_each_fight_with_the_party_as_it_arrives():
    hurt = adventure({"check": {"target": 99}}, {"foes": "Orc (3)"}, party="Knight (5)", recover=0, all_out="attacker")
    exact = solve({"fighters": [{"cliches": "Knight (4)"}, {"cliches": "Orc (3)"}]}).odds().win
    assert forecast_adventure(hurt, players="best", foes="best").win == pytest.approx(exact, abs=0.015)


def test_fifty_encounters_may_have_any_number_of_fighters_in_all_and_more_are_refused():
    assert len(forecast_adventure(adventure(*[{"foes": "Rats (1) x8"}] * 50), games=20).fights) == 50
    with pytest.raises(RisusError, match="there are 51, and the limit is 50"):
        load_adventure(adventure(*[{"foes": "never read"}] * 51))


@pytest.mark.parametrize(
    ("encounter", "said"),
    [
        ({"name": "Ford", "chek": {}}, 'encounter "Ford": unknown key "chek". Did you mean "check"'),
        ({"check": {"target": "high"}}, "encounter 2: check: target: should be a whole number"),
        ({"foes": "Troll"}, "encounter 2: foes: "),
        ({"rest": "long"}, 'encounter 2: rest: should be "all" or a number'),
        ({"allies": "Dog (2)"}, "encounter 2: allies: this is for a fight"),
        ({"foes": "Orcs (2) x11"}, "encounter 2: .*at most 10"),
        ({"name": "Duel", "foes": "Orc (2)", "rules": {"system": "advanced"}}, 'encounter "Duel": rules: system'),
        ({"foes": "Orc (2)", "unusable": ["Orc"]}, "encounter 2: unusable: none of the foes"),
    ],
)
def test_a_mistake_names_the_encounter_and_the_key(encounter, said):
    with pytest.raises(RisusError, match=said):
        forecast_adventure(adventure({"foes": "Rat (1)"}, encounter))


def test_a_cliche_that_nobody_has_is_a_warning_with_the_nearest_name():
    found = forecast_adventure(adventure({"foes": "Rat (1)", "unusable": ["Sailer"]}), games=20)
    assert found.warnings == ('encounter 1: unusable: nobody there has the cliché "Sailer". Did you mean "Sailor"?',)


def test_an_adventure_comes_back_from_its_data_with_a_rule_that_undoes_the_adventures_own():
    given = load_adventure(adventure({"foes": "Rats (1) x2", "rules": {"all_out": "attacker"}}))
    again = load_adventure(json.loads(json.dumps(given.to_dict())))
    assert course_of(again).fights == course_of(given).fights
    assert course_of(again).fights[0].rules.all_out == "attacker"


def test_the_bundled_adventure_uses_every_key():
    bundled = load_adventure("drowned-bell")
    checks = [each.check for each in bundled.encounters if each.check]
    for model, tables in ((Adventure, [bundled]), (Encounter, bundled.encounters), (Check, checks)):
        assert set().union(*(table.model_fields_set for table in tables)) == set(model.model_fields)


def test_thirty_rows_fit_in_eighty_columns(tmp_path):
    path = saved(tmp_path, adventure(*[{"name": "A long way down " * 5, "foes": "Orcs (3) x2"}] * 30, recover=1))
    rows = [line for line in output("forecast", "--adventure", path, "--games", 50).splitlines() if "…" in line]
    assert (len(rows), max(map(len, rows)) <= 80) == (30, True)


def test_a_roster_beside_the_file_replaces_its_party_and_flags_reach_everyone(tmp_path):
    path = saved(tmp_path, adventure({"foes": "Orc (3)"}, {"foes": "Orc (4)"}, party="Nobody (1)"))
    assert list(answer("forecast", FOUR, "--adventure", path, "--games", 20)["falls"]) == ["Ada", "Bryn", "Cato", "Dov"]
    armed = answer("forecast", FOUR, "--adventure", path, "--games", 20, "--weapon", "Heroes=medium")
    assert (armed["unit"], sum("carries a medium weapon" in each for each in armed["assumptions"])) == ("health", 4)


def test_a_sides_name_works_wherever_a_fighters_does():
    found = answer("forecast", FOUR, "Orcs (3) x2", "--health", "Foes=4", "--tough", "Heroes: Cook", "--games", 20)
    assert (
        "Health: Ada 10 of 10, Bryn 13 of 13, Cato 10 of 10, Dov 10 of 10, Orcs 1 4 of 10, Orcs 2 4 of 10."
        in found["assumptions"]
    )


def test_one_encounter_is_met_fresh_by_its_name_or_its_number(tmp_path):
    path = saved(tmp_path, adventure({"check": {"target": 99}, "rest": 0}, {"name": "Toll", "foes": "Troll (6)"}))
    fresh = answer("advise", PAIR, "Troll (6)", "--by-the-book")["score"]
    for name in ("toll", "2"):
        run = risus("advise", "--adventure", path, "--encounter", name, "--json")
        assert (json.loads(run.out)["score"], "fresh" in run.err) == (fresh, True)
    assert "Tactics for Troll" in output("card", "--adventure", path, "--encounter", "Toll")
    assert "has no foes" in risus("play", "--adventure", path, "--encounter", "1").err
    assert "numbered from 1 to 2" in risus("advise", "--adventure", path, "--encounter", "3").err


def test_balance_sizes_the_foe_for_the_party_as_it_arrives(tmp_path):
    def balanced(rest):
        path = saved(tmp_path, adventure({"check": {"target": 99, "cost": 3}, "rest": rest}, {"foes": "Troll (6)"}))
        return answer("balance", "--adventure", path, "--encounter", 2)["candidates"][0]

    worn, fresh = balanced(0), balanced("all")
    assert worn["dice"] < fresh["dice"]
    sized = adventure({"check": {"target": 99, "cost": 3}, "rest": 0}, {"foes": f"Troll ({worn['dice']})"})
    assert forecast_adventure(sized).win == pytest.approx(worn["win"], abs=0.02)


def test_the_schema_covers_adventures():
    assert set(json.loads(output("schema", "adventure"))["properties"]) == set(Adventure.model_fields)


def test_whoever_sets_out_with_a_cliche_at_no_dice_is_out_in_advanced_combat_too():
    party = [{"name": "Ada", "cliches": "Axe (0/4), Sail (3)"}, {"name": "Bob", "cliches": "Cook (3)"}]
    found = forecast_adventure(adventure({"foes": "Rat (3)"}, party=party, system="advanced"), games=50)
    assert (found.fights[0].standing, list(found.falls)) == (1, ["Bob"])


def test_a_party_is_not_wiped_out_while_somebody_sits_the_fight_out():
    found = forecast_adventure(
        adventure({"foes": "Troll (9)", "unusable": "Cook"}, party="Ada: Axe (2); Bob: Cook (3)")
    )
    assert (found.loss > 0.99, found.all_fall) == (True, 0)


def test_a_party_that_sets_out_hurt_is_counted_against_its_whole_sheets():
    found = forecast_adventure(adventure({"rest": "all"}, {"foes": "Rat (1)"}, party="Kit: Duelist (2/4)"), games=50)
    assert (found.whole, found.left.usual, found.lost >= 0) == (4, 4, True)


def test_namesakes_are_numbered_on_from_the_party_and_a_flag_reaches_those_of_every_encounter(tmp_path):
    whole = adventure({"foes": "Ogre (5)", "allies": "Guards (2) x2"}, {"foes": "Ogre (6)"}, party="Guards (2) x2")
    assert course_of(load_adventure(whole)).fights[0].names[:4] == tuple(f"Guards {n}" for n in range(1, 5))
    found = answer("forecast", "--adventure", saved(tmp_path, whole), "--weapon", "Ogre=small", "--games", 20)
    assert "Ogre carries a small weapon (in hand)." in found["assumptions"]
