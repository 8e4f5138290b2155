"""The words of advice: the headline, and why."""

import re

import pytest

from risus_gym import Fight, advise, solve
from risus_gym.analysis.next_exchange import next_exchange
from risus_gym.analysis.sentences import MOST_WORDS
from risus_gym.scenario.load import bundled

HERO = "Hero: Viking (4), Gambler (3), Womanizer (2), Poet (1)"


def duel(*sheets, **rules):
    return {"fighters": [{"cliches": sheet} for sheet in sheets], "rules": rules}


def test_a_small_cliche_that_ranks_high_is_explained_by_this_fights_numbers():
    advice = advise(duel(HERO, "Ogre (6)"))
    option, odds = advice.outlooks[0].options[1]
    # One die is safe all-out if one of the six cancels it, or if it beats them all. Either costs the Ogre one die.
    safe = 1 - (5 / 6) ** 6 + sum(((face - 1) / 6) ** 6 for face in range(1, 7)) / 6
    assert advice.why.endswith(
        f"If you instead go all-out with Poet, 1 die against 6 costs Ogre {safe:.1f} dice and you {1 - safe:.1f} "
        f"on average; {1 - safe:.0%} of the time you lose at once, "
        f"and otherwise your chances are {odds.score / safe:.0%}."
    )
    assert (option.label, advice.to_dict()["why"]) == ("go all-out with Poet", advice.why)


def test_a_small_cliche_that_is_best_is_set_against_a_bigger_one():
    why = advise(duel(HERO, "Ogre (6)") | {"first": "Ogre"}).why
    assert re.match(r"If you defend with Womanizer, 2 dice .* instead defend with Gambler, 3 dice", why)


@pytest.mark.parametrize("name", ["starting-characters", "two-against-an-ogre", "gauntlet", "bob-and-randy"])
def test_a_forecast_averages_to_the_options_score(name):
    solution, checked = solve(fight := Fight(name)), 0
    position = fight.start
    for seed in range(12):
        if position.over:
            break
        if position.side is None:
            position = position.roll(seed)
            continue
        for option, odds in solution.ranked(position)[:4]:
            if ahead := next_exchange(solution, option.after, position.side):
                assert ahead.chance(lambda _: True) == pytest.approx(1)
                assert ahead.mean(lambda result: result.score) == pytest.approx(
                    abs(position.side - odds.score), abs=1e-6
                )
                checked += 1
        position = solution.best(position).after
    assert checked


@pytest.mark.parametrize("name", bundled("scenarios"))
@pytest.mark.slow
def test_every_example_has_a_short_headline_and_a_reason_with_figures(name):
    advice = advise(name, max_states=300_000)
    assert len(advice.headline.split()) <= MOST_WORDS + 3
    assert re.search(r"\d%", advice.why)


def test_an_opening_that_the_initiative_dice_cannot_give_is_not_the_one_explained():
    fighters = [{"cliches": "Tortoise (2)"}, {"cliches": "Hare (7)", "fast": ["Hare"]}]
    assert advise({"rules": {"system": "advanced"}, "fighters": fighters}).why.startswith("Going second: ")


def test_options_that_tie_are_called_equal():
    headline = advise(duel("Twin: Baker (3), Butcher (3)", "Orc (3)", all_out="never")).headline
    assert headline.endswith("The odds are equal if you attack with Butcher.")


@pytest.mark.parametrize(("sheets", "mentioned"), [(("Hero (3)", "Ogre (5)"), True), (("Hero (3)", "Orc (3)"), False)])
def test_the_headline_says_when_all_out_moves_the_odds_by_15_points(sheets, mentioned):
    advice = advise(duel(*sheets))
    assert (abs(advice.odds.score - advice.without_all_out.score) >= 0.15) == mentioned
    assert ("without all-out" in advice.headline) == mentioned
