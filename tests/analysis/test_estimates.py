"""The odds of fights that are too large to solve, which come from whole games."""

from random import Random

import numpy as np
import pytest

from judging import opening, situations
from risus_gym import Fight, RisusError, advise, solve
from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.estimate import Estimate
from risus_gym.analysis.shortlist import line_ups
from risus_gym.base.records import stack
from risus_gym.game.fight import state_of
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import shipped_network
from risus_gym.judge.rollouts import play_games, roll_out, summary
from risus_gym.judge.values import COLUMNS, EXCHANGES, LEFT, SCORE
from risus_gym.rules.records import FORM, REGROUP
from risus_lab.research.bench.judging import large_fights
from risus_lab.research.bench.laws import LAWS, drawn_party
from support import DATA, answer, duel, party, risus

HEROES = [
    "Axe Maiden (4), Sailor (3), Gambler (2), Poet (1)",
    "Hedge Wizard (4), Scholar (3), Cook (3)",
    "Cutpurse (4), Acrobat (4), Liar (2)",
    "Battle Nun (3), Healer (3), Brewer (2), Gossip (2)",
]


class Ignorant:
    """Stands in for a network."""

    def values(self, asked, rows):
        return np.full((len(rows), COLUMNS), 0.5, np.float32)


def games_of(network, fight, count, most_work=np.inf):
    rng = np.random.default_rng(0)
    return summary([play_games(Lookahead(network), opening(fight), np.array([count]), most_work, rng)])


def test_whole_games_give_the_true_odds_even_by_a_network_that_knows_nothing():
    fight = duel(4, 3, all_out="never")
    found, odds = games_of(Ignorant(), fight, 3000), solve(fight).odds()
    assert abs(found.values[0, SCORE] - odds.score) < found.errors[0] < 0.02
    assert found.values[0, EXCHANGES] == pytest.approx(odds.exchanges, abs=0.1)
    assert 4 * (1 - found.values[0, LEFT]) == pytest.approx(odds.lost, abs=0.1)


def test_a_good_network_takes_the_luck_out_and_few_games_widen_the_error():
    fight = duel(4, 4, all_out="never")
    assert (
        10 * games_of(shipped_network("classic"), fight, 300).errors[0]
        < games_of(Ignorant(), fight, 300).errors[0]
        < games_of(Ignorant(), fight, 30).errors[0]
    )


def test_games_that_were_left_unfinished_leave_the_score_wide_open():
    found = games_of(shipped_network("classic"), duel(6, 6, all_out="never"), 10, most_work=1)
    assert found.unfinished[0] == 1 <= found.errors[0]


@pytest.mark.parametrize("side", [0, 1])
def test_most_games_go_to_the_option_that_is_best_for_the_side_that_chooses(side):
    fight = Fight(duel("A (4), B (3), C (1)", 5, all_out="never"))
    afters = sorted((option.after for option in fight.start.options), key=solve(fight).score)
    start = situations(fight, stack(map(state_of, afters)))
    found = roll_out(Lookahead(shipped_network("classic")), start, side, np.zeros(3), 1e6)
    assert found.games.argmax() == (2, 0)[side]


def test_three_easy_fights_with_full_healing_are_easy():
    assert advise(DATA / "three-easy-fights.toml").odds.score > 0.97


@pytest.mark.parametrize("dice", [15, 30])
def test_a_hopeless_boss_is_hopeless_in_the_headline_and_in_the_aside(dice):
    assert advise(party(HEROES, [dice], all_out="never")).odds.score < 0.01
    assert advise(party(HEROES, [dice]), budget=300_000).without_all_out.score < 0.01


def test_a_rat_costs_nothing():
    advice = advise(party(HEROES, [1]))
    for odds in (advice.odds, advice.without_all_out):
        assert odds.score > 0.999
        assert odds.lost < 0.05


def test_one_fight_has_one_figure_in_the_aside_and_by_the_book():
    aside = advise(party(HEROES, [9]), budget=200_000).without_all_out
    assert aside == advise(party(HEROES, [9], all_out="never"), budget=200_000).odds
    assert aside.interval is not None


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.slow
def test_full_parties_obey_the_laws_of_true_scores(law):
    assert max(law(rng, drawn_party(rng)) for rng in map(Random, range(4))) < 0.015


@pytest.mark.parametrize("fight", large_fights("large-test")[::8], ids=lambda fight: fight["kind"])
def test_estimates_of_large_fights_are_near_their_exact_scores(fight):
    played = Fight(fight["scenario"])
    assert Adviser(played, max_states=1).odds(played.start).score == pytest.approx(fight["score"], abs=0.04)


def test_a_party_fight_that_fits_is_solved():
    fight = min(large_fights("large-test"), key=lambda fight: fight["states"])
    played = Fight(fight["scenario"])
    odds = Adviser(played).odds(played.start)
    assert odds.interval is None
    assert odds.score == pytest.approx(fight["score"], abs=1e-5)


def test_an_option_is_worth_what_the_position_that_it_leads_to_is():
    fight = Fight("boss-and-horde")
    estimate, position = Estimate(fight, 300_000), fight.start
    while state_of(position).phase != REGROUP or position.side != 0:
        position = (
            position.roll(1)
            if position.side is None
            else (position.options[0] if state_of(position).phase == FORM else estimate.best(position)).after
        )
    option, odds = estimate.ranked(position)[0]
    assert odds.score == pytest.approx(estimate.odds(option.after).score, abs=0.05)


@pytest.mark.slow
def test_a_mirror_match_unlike_any_in_training_is_even_within_its_range():
    odds = advise(DATA / "funky.json").odds
    assert odds.interval[0] < 0.5 < odds.interval[1]
    assert odds.exchanges > 1


@pytest.mark.slow
def test_a_fight_too_long_to_finish_says_so_and_has_a_range_to_match():
    advice = answer("advise", "--scenario", DATA / "healers.json")
    low, high = advice["interval"]
    assert high - low > 0.5
    assert "no time to play this fight to its end" in advice["warnings"][-1]


def test_six_characters_against_ten_foes_and_a_long_adventure_get_an_answer():
    hero = {"cliches": "A (4), B (3), C (2), D (1)", "side": "Heroes"}
    crowd = [hero] * 6 + [{"cliches": "Bandit (3)", "side": "Foes"}] * 10
    adventure = [hero] * 4 + [
        {"cliches": "Foe (4)", "side": "Foes", "wave": wave} for wave in (1, 1, 2, 3, 4, 5, 5, 6, 7)
    ]
    for fighters in (crowd, adventure):
        advice = advise({"rules": {"recover": 1}, "fighters": fighters}, budget=50_000)
        assert advice.odds.interval[0] <= advice.odds.score <= advice.odds.interval[1]
        assert advice.odds.exchanges > 5


def test_a_foe_who_plays_at_random_is_not_expected_to_open_well():
    fight = duel(4, "A (5), B (1), C (1)", all_out="never") | {"first": "Blue"}
    exact, estimated = (advise(fight, against="random", max_states=most).odds for most in (100_000, 1))
    assert estimated.interval[0] < exact.score < estimated.interval[1]


def test_a_new_team_gets_the_odds_of_its_best_line_up():
    """The network alone would have both bring Thief, which scores about 0.66. The exact score is 0.839."""
    first = {"cliches": "Knight (4), Thief (3), Bard (3)", "inappropriate": ["Thief"], "lucky_shots": 1}
    second = {"cliches": "Knight (4), Thief (4), Bard (2)", "inappropriate": ["Thief"]}
    advice = advise(party([first, second], [8], all_out="never") | {"aggressor": "Blues"}, max_states=1)
    assert advice.odds.score == pytest.approx(0.839, abs=0.05)
    assert advice.outlooks[0].plan[:2] == ("have A bring Knight", "have B bring Knight")


def test_the_line_ups_that_are_tried_all_differ_and_the_plain_one_is_among_them():
    sheets = ["Knight (4), Thief (3), Bard (3)", "Knight (3), Thief (3), Bard (3)", *HEROES[2:]]
    fight = Fight(party(sheets, [11], all_out="never"))
    ways = line_ups(Lookahead(shipped_network("classic")), list(fight.start.options))
    states = [state_of(way[-1].after) for way in ways]
    brought = [tuple(each.dice[each.contributed] for each in state.fighters[:4]) for state in states]
    assert len(set(brought)) == len(brought) > 4
    assert (4, 3, 4, 3) in brought


def test_the_terminal_shows_an_estimate_before_it_works_out_the_odds_by_the_book(monkeypatch):
    def interrupted(*_):
        raise RisusError("stopped")

    arguments = "advise", "Ann: Knight (4)", "Orc (5)", "--max-states", "1"
    assert "By the book, without all-out: about" in risus(*arguments).out
    monkeypatch.setattr(Adviser, "without_all_out", interrupted)
    assert risus(*arguments).out.startswith("Ann, go all-out")
