"""`risus balance`."""

import json
from itertools import pairwise
from math import sqrt

import pytest
from typer.testing import CliRunner

from risus_gym import RisusError, forecast, load_scenario, solve
from risus_gym.base.limits import MAX_PER_SIDE
from risus_gym.game.narration import roll_dice
from risus_gym.rules.faces import new_roller
from risus_gym.scenario.character import known_as
from risus_gym.scenario.fighter import full_health
from risus_lab.cli import app_for
from risus_lab.gm.balance.sizes import resized
from support import DATA, FOUR, ROOT

MARTA = "Marta: Harbour Pilot (4), Card Sharp (2)"


def text(*arguments):
    result = CliRunner().invoke(app_for(), ["balance", *arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def typical(*arguments):
    return json.loads(text(*arguments, "--json"))


def answer(*arguments):
    """For best play, as builds always are."""
    return typical(*arguments, *([] if "--builds" in arguments else ["--players", "best"]))


def test_by_default_it_gives_the_forecast_of_typical_players():
    best = typical(FOUR)["candidates"][0]
    found = forecast(best["scenario"])
    assert (best["win"], best["falls"], best["danger"], best["exact"]) == (found.win, found.falls, "hard", False)


def test_a_head_count_in_a_file_is_kept_and_the_offer_is_its_own_forecast():
    found = typical("--scenario", str(DATA / "wasps.json"))
    for offer in (found["candidates"][0], found["without_all_out"]["candidates"][0]):
        assert len(load_scenario(offer["scenario"]).fighters) == 10
        assert offer["win"] == forecast(offer["scenario"]).win == pytest.approx(0.75, abs=0.1)


@pytest.mark.parametrize("word", ["easy", "medium", "hard", "deadly"])
def test_it_can_aim_at_a_danger(word):
    found = typical(FOUR, "Ogres (4) x2", "--danger", word)
    assert found["candidates"][0]["danger"] == found["without_all_out"]["candidates"][0]["danger"] == word


def test_it_can_aim_at_how_many_fall():
    best = typical(FOUR, "Goblins (2)", "--how-many", "--falls", "1")["candidates"][0]
    assert sum(best["falls"].values()) == pytest.approx(1, abs=0.15)


def test_of_sure_wins_the_nearest_to_a_harder_aim_are_the_most_foes():
    nearest = typical("Titan (20)", "Rats (1)", "--how-many", "--by-the-book")["candidates"]
    assert [(size["count"], size["win"]) for size in nearest] == [(10, 1), (9, 1), (8, 1)]


def test_by_the_book_every_size_is_listed_and_no_larger_foe_is_easier():
    tried = typical("Marta: Pilot (4), Sharp (2); Osk: Goatherd (3)", "Orc (3); Imp (2)", "--by-the-book")["tried"]
    assert [size["dice"] for size in tried] == list(range(1, 31))
    for smaller, larger in pairwise(tried):
        assert larger["win"] <= smaller["win"] + min(smaller["margin"], larger["margin"])


def test_a_balanced_encounter_wins_as_often_as_promised():
    promised = answer("Marta: Harbour Pilot (3)", "--ally", "Osk: Goatherd (2)", "--win", "70")["candidates"][0]
    assert promised["exact"]
    assert promised["win"] == pytest.approx(0.7, abs=0.1)

    solution, roller, fights, wins = solve(promised["scenario"], max_states=100_000), new_roller(1), 1000, 0
    chosen = {}  # only for speed: the same situation gets the same choice

    def after_best(position):
        situation = position
        if situation not in chosen:
            chosen[situation] = solution.best(position).after
        return chosen[situation]

    for _ in range(fights):
        position = solution.fight.start
        while not position.over:
            position = roll_dice(position, roller).position if position.side is None else after_best(position)
        wins += position.score == 1
    chance = promised["win"]
    assert wins / fights == pytest.approx(chance, abs=3 * sqrt(chance * (1 - chance) / fights))


def test_it_looks_past_sizes_that_are_already_too_hard():
    # With every exchange all-out, (9) does badly against (8) and well against (10).
    found = answer("Knight (9)", "--rule", "all_out=always", "--win", "75.4")
    wins = {size["dice"]: size["win"] for size in found["tried"]}
    assert wins[8] < 0.3
    assert found["candidates"][0]["dice"] == 10
    assert [size["dice"] for size in found["candidates"]] == sorted(wins, key=lambda d: abs(wins[d] - 0.754))[:3]


@pytest.mark.slow
def test_estimates_are_labelled_and_near_the_truth():
    best = answer(MARTA, "--max-states", "1")["candidates"][0]
    low, high = best["interval"]
    assert not best["exact"]
    assert low < best["score"] < high
    assert best["win"] == pytest.approx(solve(best["scenario"], max_states=10_000).odds().win, abs=0.03)


def test_advanced_combat_with_a_party_file_and_no_foe(tmp_path):
    party = tmp_path / "party.toml"
    party.write_text('[[fighters]]\ncliches = "Bob: Brawler (3)"\nmax_health = 4\n')
    best = answer("--scenario", str(party), "--rule", "system=advanced", "--win", "40")["candidates"][0]
    assert best["scenario"]["rules"] == {"system": "advanced"}
    assert best["win"] == pytest.approx(solve(best["scenario"], max_states=100_000).odds().win)


@pytest.mark.parametrize("sides", [({"Side": "Us"}, {"SIDE": "us"}), ({}, {"side": "Bob"})])
def test_a_party_file_gets_a_foe_however_its_one_side_is_written(sides, tmp_path):
    fighters = [{"cliches": sheet} | side for sheet, side in zip(("Bob: Cook (1)", "Al: Poet (1)"), sides, strict=True)]
    (party := tmp_path / "party.json").write_text(json.dumps({"Fighters": fighters}))
    assert answer("--scenario", str(party))["foe"] == "Foe"


def test_an_unusable_cliche_does_not_pick_the_foe_to_resize():
    assert answer("Pim (1)", "Imp: Cook (9), Pest (1)", "--foe", "Orc (2)", "--unusable", "Cook")["foe"] == "Orc"


def test_the_manual_gives_the_odds_that_are_printed():
    page = (ROOT / "docs" / "gm.md").read_text(encoding="utf-8")
    fewer, more = (size["win"] for size in answer("A (4), B (3), C (2), D (1)")["tried"][3:5])
    assert f"{fewer:.1%} against (4), and {more:.1%} against (5)" in page


def test_resizing_keeps_the_rest_of_the_foe():
    troll = {"cliches": "Troll: Cook (9), Brute (6), Sneak [4], Poet (1); Lucky Shots x2", "dice": {"Brute": 5}}
    scenario = load_scenario({"fighters": [{"cliches": MARTA}, troll | {"unusable": ["Cook"], "tough": ["Brute"]}]})
    smaller = resized(scenario, [1], 3).fighters[1]
    assert [str(cliche) for cliche in smaller.sheet.cliches] == ["Cook (9)", "Brute (3)", "Sneak [3]", "Poet (1)"]
    assert (known_as(smaller), smaller.sheet.lucky_shots, full_health(smaller), smaller.dice) == ("Troll", 2, 13, {})


def test_the_named_foe_is_resized_and_a_hopeless_target_is_admitted():
    shown = text("Pim: Lookout (1)", "Ogre: Bully (6)", "--foe", "Imp: Pest $x$ (1)", "--resize", "Imp")
    assert shown.startswith("With all-out: No size of Imp is close to the target")
    assert "Pest $x$" in shown


def test_the_answer_comes_with_all_out_and_without():
    both, book = answer("Pim (3)"), answer("Pim (3)", "--by-the-book")
    assert both["without_all_out"]["tried"] == book["tried"] != both["tried"]
    assert book["without_all_out"] is None


def test_a_group_is_resized_together():
    found = answer("Pim (4)", "Rats (1) x2", "--by-the-book")
    best = found["candidates"][0]
    assert (found["foe"], best["count"], best["dice"] > 1) == ("Rats", 2, True)
    assert [each.sheet.cliches[0].dice for each in load_scenario(best["scenario"]).fighters[1:]] == [best["dice"]] * 2


def test_the_number_of_foes_can_vary():
    flags = ["--how-many", "--resize", "Rats", "--first", "Rats", "--by-the-book", "--max-states", "50000"]
    found = answer("Pim (3)", "King: Rat (2)\nRats (1) x2", *flags)
    assert [size["count"] for size in found["tried"]] == list(range(1, MAX_PER_SIDE))
    best = found["candidates"][0]
    scenario = load_scenario(best["scenario"])
    assert scenario.names[1:] == ("King", *(f"Rats {head + 1}" for head in range(best["count"])))
    assert best["win"] == pytest.approx(solve(scenario).odds().win)


def test_every_legal_build_is_ranked_once():
    def ways(dice, most):
        return 1 if dice == 0 else sum(ways(dice - first, first) for first in range(1, min(dice, most) + 1))

    found = answer("--builds", "Guard (4)", "--appropriate-count", "1")
    builds = {build["label"]: build for build in found["builds"]}
    assert len(builds) == len(found["builds"]) == sum(ways(dice, 4) for dice in range(1, 11))
    scores = [build["score"] for build in found["builds"]]
    assert scores == pytest.approx(sorted(scores, reverse=True))

    hero = {"cliches": "Knight (4), Poet (4), Cook (2)", "inappropriate": ["Poet", "Cook"]}
    score = solve({"fighters": [hero, {"cliches": "Guard (4)"}]}, max_states=10_000).score()
    assert builds["4/4/2"]["score"] == pytest.approx(score)
    assert found["four_four_two"]["rank"] == 1 + sum(other > score + 1e-9 for other in scores)
    assert text("--builds", "Guard (2)").startswith("4/4/2 ranks ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "got 0 sheets"),
        ([MARTA, "--win", "0.75"], "percentage from 1 to 99"),
        ([MARTA, "--win", "nan"], "percentage from 1 to 99"),
        ([MARTA, "--win", "50", "--danger", "hard"], "Aim at one thing"),
        ([MARTA, "--danger", "tough"], "no danger"),
        ([MARTA, "--falls", "1"], "party of 1"),
        ([MARTA, "--resize", "Marta"], "--resize"),
        ([MARTA, "--appropriate-count", "1"], "goes with --builds"),
        (["--builds", "--win", "50"], "don't go with --builds"),
        ([MARTA, "--how-many"], "needs a foe"),
        ([MARTA, "--by-the-book", "--rule", "all_out=always"], "nobody may go all-out"),
        (["--builds", "--ally", MARTA], "takes no --ally"),
        ([MARTA, "--scenario", "catman"], "not both"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    with pytest.raises(RisusError, match=cause):
        text(*arguments)
