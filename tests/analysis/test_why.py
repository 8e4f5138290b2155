"""The words of advice: the headline, and why."""

import re
import textwrap

import numpy as np
import pytest

from risus_gym import Fight, Odds, advise, solve
from risus_gym.analysis.next_exchange import next_exchange
from risus_gym.analysis.sentences import MOST_WORDS
from risus_gym.analysis.why import why
from risus_gym.scenario.load import bundled
from risus_lab.gm.one_roll import Pool, wins
from support import output

HERO = "Hero: Viking (4), Gambler (3), Womanizer (2), Poet (1)"


def duel(*sheets, **rules):
    return {"fighters": [{"cliches": sheet} for sheet in sheets], "rules": rules}


def test_the_why_opens_with_the_cause_of_the_comparison_in_the_headline():
    advice = advise(duel(HERO, "Ogre (6)"))
    assert "if you hold back" in advice.headline
    assert advice.why == (
        "In ordinary rolls, Ogre's 6 dice wear you down. All-out, matching dice hurt the bigger pool, "
        "so this roll costs the foe about 2.9 dice and you 2.4."
    )


@pytest.mark.parametrize(
    ("fight", "cause"),
    [
        (duel("Catman (4)", "Robot (3)"), f"You win {wins(Pool(4, 6), Pool(3, 6)):.0%} of ordinary rolls"),
        (duel(HERO, "Ogre (6)") | {"first": "Ogre"}, "This roll may well cost you dice, so spend those of Wom"),
        (duel("Twin: Baker (3), Butcher (3)", "Orc (3)", all_out="never"), "It makes no difference"),
        (duel("Hero (3)", "Orc (3)", all_out="never"), "There is no other option."),
        ("bob-and-randy", "Going first: That takes each of your hits from about 1.0 damage to 3.5"),
        ("two-against-an-ogre", "Apart, the foe can pick you off"),
    ],
)
def test_each_kind_of_choice_has_its_cause(fight, cause):
    assert advise(fight).why.startswith(cause)


@pytest.mark.parametrize("name", ["starting-characters", "two-against-an-ogre", "rifle-at-range"])
def test_every_why_is_short_enough_to_read_aloud(name):
    solution, rng, told = solve(name), np.random.default_rng(0), set()
    for _ in range(8):
        position = solution.fight.start
        while not position.over:
            if position.side is not None:
                told.add(why(solution, position, solution.ranked(position)))
            position = position.roll(rng) if position.side is None else solution.best(position).after
    assert len(told) > 3
    assert max(len(each.split()) for each in told) <= 50
    assert max(len(re.findall(r"[\d.]*\d", each)) for each in told) <= 5


@pytest.mark.parametrize("name", ["starting-characters", "two-against-an-ogre", "bob-and-randy"])
def test_advice_fits_a_screen_of_80_by_24(name):
    lines = output("advise", "--scenario", name).splitlines()
    assert sum(max(1, len(textwrap.wrap(line, 80))) for line in lines) <= 23
    assert "Assumed:" in output("advise", "--scenario", name, "--full")


def test_equal_options_share_a_row():
    assert "attack with Womanizer or Gambler" in output("advise", HERO, "Ogre (6)")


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
def test_every_example_has_a_short_headline_and_a_short_reason(name):
    advice = advise(name, max_states=300_000)
    assert len(advice.headline.split()) <= MOST_WORDS + 3
    assert 3 < len(advice.why.split()) <= 50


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


def test_unlike_chances_are_never_said_to_make_no_difference():
    start = Fight(duel("Twin: Baker (3), Butcher (3)", "Orc (3)", all_out="never")).start
    odds = [Odds(win, 0, 1 - win, 3, 1, (win - 0.04, win + 0.04)) for win in (0.5, 0.47)]
    assert why(None, start, list(zip(start.options, odds, strict=True))).startswith("It is too close to call whether")
