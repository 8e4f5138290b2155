"""Forecasts, against the solver and against games played through `Position`."""

import json
import math
from itertools import product

import numpy as np
import pytest

from risus_gym import Fight, RisusError, forecast, load_scenario, solve
from risus_gym.base.phrases import times_in
from risus_gym.game.fight import settled
from risus_gym.scenario.model import holding_back
from risus_gym.tactics.styles import STYLES
from support import DATA, FOUR, answer, armed, duel, output, party, risus


def in_a_row(ours, *foes, **rules):
    return party(ours, [{"cliches": foe, "wave": wave} for wave, foe in enumerate(foes, 1)], **rules)


IN_ORDER = {"under_way": {"to_decide": ["Reds", "Blues"]}}  # a fight that has begun keeps the order that it has
POTION = {"items": [{"heals": "1d6"}]}
SOLVABLE = {
    "duel": duel("Viking (3), Poet (2); Lucky Shots: 2", 4),
    "both may fall": duel(2, 2, ties="both"),
    "teams": party([3, "Cook (2), Poet (2)"], [4, 2]) | IN_ORDER | {"teams": {"Reds": "always", "Blues": "may"}},
    "advanced": duel(armed(3, 6, drawn=False, **POTION), armed(3, 5, reach=1), system="advanced", zones=2),
    "out of time": duel(3, 3, round_limit=2, all_out="never"),
    "different rests": in_a_row([3, 3], 3, 3, 3, recover=[0, "all"]) | {"teams": {"Reds": "always"}},
    "brevet": in_a_row([2], 2, 1, recover=1, brevet=True),
}
PAIRS = [("typical", "typical"), *zip(STYLES, reversed(STYLES), strict=True)]


@pytest.mark.parametrize("name", SOLVABLE)
def test_scripted_players_get_their_exact_odds_within_the_margin(name):
    solution = solve(SOLVABLE[name])
    for players, foes in PAIRS:
        found = forecast(SOLVABLE[name], players=players, foes=foes, games=4000)
        plans = {fight.plan.goes_all_out for fight in found.fights}
        if len(plans) > 1:  # the solver's `typical` has one plan for all its fights
            found = found.without_all_out.players
        played = solve(holding_back(load_scenario(SOLVABLE[name]), 0)) if False in plans else solution
        exact = played.played_by(players, foes).odds()
        # The margin holds 19 times in 20, and these are over 200 comparisons.
        chances = (found.win, found.draw, found.loss)
        assert chances == pytest.approx((exact.win, exact.draw, exact.loss), abs=1.6 * found.margin), players
        assert found.exchanges == pytest.approx(exact.exchanges, rel=0.05), players
        if name != "brevet":  # over several fights a forecast counts only the party's own dice
            assert found.lost == pytest.approx(exact.lost, abs=0.15), players


@pytest.mark.parametrize("players", ["best", "casual"])
def test_an_agent_outside_the_engine_gets_its_exact_odds_too(players):
    found = forecast(SOLVABLE["teams"], players=players, games=2000)
    assert found.win == pytest.approx(solve(SOLVABLE["teams"]).played_by(players, "typical").odds().win, abs=0.03)


def test_who_falls_agrees_with_games_played_through_positions():
    scenario = party([3, 2, 2], [5, 2], all_out="never") | IN_ORDER | {"teams": {"Reds": "always", "Blues": "may"}}
    fight, rng, chosen, games = Fight(scenario), np.random.default_rng(0), {}, 600
    out = np.zeros((games, 3), bool)
    for game in range(games):
        position = fight.start
        while not position.over:
            if position.side is not None and position not in chosen:
                chosen[position] = settled(position.ask("typical").after)
            position = position.roll(rng) if position.side is None else chosen[position]
        out[game] = [not fighter.standing for fighter in position.fighters[:3]]
    found = forecast(scenario)
    noise = 3 * 0.5 / math.sqrt(games)
    assert list(found.falls) == ["A", "B", "C"]
    assert list(found.falls.values()) == pytest.approx(out.mean(axis=0), abs=noise)
    assert found.someone_falls == pytest.approx(out.any(axis=1).mean(), abs=noise)
    assert found.all_fall == pytest.approx(out.all(axis=1).mean(), abs=noise)


def test_a_fall_counts_although_a_rest_undoes_it():
    first = forecast(party([4, 1], [3]))
    both = forecast(in_a_row([4, 1], 3, 1))
    assert both.fights[0].lost == first.lost  # the same seed gives the same first fight
    assert both.fights[0].someone_falls == first.someone_falls
    assert both.falls["B"] + both.margin > first.falls["B"] > 0.2
    assert (both.fights[1].standing, both.fights[1].strength) == (2, (5, 5, 5))


def test_each_rest_has_its_own_recovery():
    first, second, third = forecast(in_a_row([4, 3], 4, 4, 4, recover="0, all")).fights
    assert second.strength.usual < third.strength.low == first.strength.low == 7
    assert second.reached == first.win
    assert third.reached == pytest.approx(second.reached * second.win)
    assert second.win < third.win == pytest.approx(first.win, abs=0.03)


def test_the_rests_must_fit_the_fights():
    with pytest.raises(RisusError, match="lists 3 rests, but 3 fights have 2"):
        forecast(in_a_row([4], 1, 1, 1, recover=[0, 1, 2]))


def test_a_fight_that_nobody_reaches_has_no_figures():
    found = forecast(in_a_row([1], 30, 1, all_out="never"))
    assert (found.fights[1].reached, found.fights[1].win, found.left) == (0, None, None)
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["fights"][1]["lost"] is None


def test_each_side_holding_back_is_the_fight_in_which_it_may_not_go_all_out():
    found = forecast(duel(3, 4), players="berserker", foes="berserker")
    solution = solve(duel(3, 4))
    styles = [("cautious", "berserker"), ("berserker", "cautious"), ("cautious", "cautious")]
    for tally, pair in zip(found.without_all_out, styles, strict=True):
        assert tally.win == pytest.approx(solution.played_by(*pair).odds().win, abs=tally.margin)
    assert forecast(duel(3, 4, all_out="never")).without_all_out is None


def test_the_seed_alone_decides_the_answer():
    first, again, other = (forecast(duel(3, 4), players="random", seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_an_endless_fight_is_called_off_against_its_aggressor():
    dodger = armed(3, 100) | {"health": 50}  # one die can beat its five, but hardly ever does
    found = forecast(duel(1, dodger, system="advanced", all_out="never"), foes="turtle", games=20)
    assert (found.called_off, found.loss, found.all_fall) == (1, 1, 0)
    assert "endless" in found.warnings[-1]


@pytest.mark.parametrize("given", [{"games": 0}, {"games": 2.5}, {"seed": -1}, {"players": "nobody"}])
def test_bad_arguments_are_named(given):
    with pytest.raises(RisusError, match=r"games|seed|no agent"):
        forecast(duel(1, 1), **given)


def test_chances_are_said_as_people_say_them():
    said = [times_in(chance) for chance in (0.001, 0.1, 0.5, 0.66, 0.95, 1)]
    assert said == [
        "almost never",
        "about 1 time in 10",
        "about half the time",
        "about 2 times in 3",
        "about 19 times in 20",
        "almost every time",
    ]


@pytest.mark.parametrize("foe", [3, 5, 7])
def test_the_plan_is_the_one_that_does_best(foe):
    fight = party([4, 3, 2], [foe, 2])
    worths = {}
    for teams, all_out in product(("always", "never"), ("attacker", "never")):
        ours = [{"cliches": dice, "all_out": all_out} for dice in (4, 3, 2)]
        fixed = forecast(party(ours, [foe, 2]) | {"teams": {"Reds": teams}}, seed=1)
        worths[teams, all_out] = fixed.win - fixed.someone_falls / 4
    found = forecast(fight)
    plan = found.fights[0].plan
    taken = worths["always" if plan.teams_up else "never", "attacker" if plan.goes_all_out else "never"]
    assert found.win - found.someone_falls / 4 == pytest.approx(taken, abs=0.02)
    assert taken > max(worths.values()) - 0.02
    assert ("teams up" if plan.teams_up else "fights apart") in found.plan


def test_a_plan_has_only_what_the_rules_leave_open_and_pumps_where_that_pays():
    assert forecast(duel(3, 4, all_out="never")).plan == ""
    trickster = {"cliches": "Sorcerer [3]", "inappropriate": ["Sorcerer"]}
    pumped, plain = (forecast(duel(trickster, 4, all_out="never", pumps=pumps)) for pumps in (True, False))
    assert pumped.plan == "The plan: Red pumps when behind."
    assert pumped.win > plain.win + 0.05


def test_typical_foes_fight_apart_unless_the_gm_has_spoken():
    fight = party([4, 4], ["Thug (3), Cook (1)"] * 3, all_out="never")
    unsaid, apart, may = (forecast(fight | {"teams": said}) for said in ({}, {"Blues": "never"}, {"Blues": "may"}))
    assert unsaid.win == apart.win > may.win + 0.05
    assert unsaid.plan.endswith("The foes fight apart.")


def test_an_inappropriate_best_cliche_helps():
    knight = {"cliches": "Knight (4), Cook (2)"}
    assert forecast(duel(knight | {"inappropriate": "Knight"}, 3)).win > forecast(duel(knight, 3)).win


def test_only_characters_who_stood_at_the_start_can_fall():
    found = forecast(party(["Knight (9)", "Page (0/2)", "Guard (1) x3"], [2]) | {"teams": {"Reds": "never"}})
    assert (list(found.falls), found.danger) == (["A"], "easy")
    assert found.lost > 1  # the guards do fall
    assert len(forecast(party(["Guard (1) x3"], [2])).falls) == 3  # they are nobody's allies


def test_the_headline_gives_the_book_too_if_that_differs_much():
    found, book = (answer("forecast", FOUR, "Wyrm (10)", *flags) for flags in ([], ["--by-the-book"]))
    assert found["headline"].startswith("Medium with the all-out house rule: ")
    assert found["headline"].endswith(book["headline"].replace("Deadly:", "Deadly by the book:"))
    assert found["without_all_out"]["both"]["win"] == book["win"]
    assert "book" not in answer("forecast", FOUR, "Rat (1)")["headline"]


def test_it_says_when_the_smaller_pool_wins_by_going_all_out():
    assert ["smaller pool" in output("forecast", FOUR, foe) for foe in ("Troll (30)", "Ogre (5)")] == [True, False]


def test_a_fight_in_which_nobody_falls_is_not_deadly():
    endless = forecast(DATA / "healers.json", games=20)
    assert endless.headline.startswith("Stalemate: ")
    out_of_time = forecast(duel(9, 9, round_limit=1, all_out="never"))
    assert "Time runs out almost every time, which counts as a loss for Red" in out_of_time.headline
    assert [(each.danger, each.undecided) for each in (endless, out_of_time)] == [("hard", 1)] * 2


def test_one_exchange_is_singular():
    assert "about 1 exchange." in output("forecast", "Titan (20)", "Rat (1)")


def test_a_policy_that_refuses_other_rules_still_gets_its_forecast():
    found = answer("forecast", FOUR, "Ogre (6)", "--players", "party", "--games", 40)
    assert found["games"] == 40
    assert (found["without_all_out"], "without all-out" in found["warnings"][-1]) == (None, True)


def test_the_danger_rises_with_the_foe():
    words = [answer("forecast", FOUR, f"Wyrm ({dice})", "--by-the-book")["danger"] for dice in (5, 7, 8, 10)]
    assert words == ["easy", "medium", "hard", "deadly"]


def test_the_command_gives_the_keys_that_it_promises():
    found = answer("forecast", FOUR, "Rats (1) x3", "--then", "Ogre (6)", "--rule", "recover=0")
    assert {"win", "draw", "loss", "margin", "games", "exchanges", "lost"} <= set(found)
    assert (found["games"], found["margin"] < 0.01, list(found["falls"])[-1]) == (10_000, True, "Dov")
    assert [{"reached", "win", "lost"} <= set(fight) for fight in found["fights"]] == [True, True]
    assert "not both" in risus("forecast", "--scenario", "catman", "--then", "Ogre (6)").err
