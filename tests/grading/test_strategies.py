"""A strategy as a function of a position, and its grade with the solver and without."""

import random
from itertools import islice

import numpy as np
import pytest

from risus_agents import grade
from risus_agents.grading.estimates import estimated_regret
from risus_agents.grading.regret import regret
from risus_gym import Fight, forecast, solve
from risus_gym.analysis.estimate import Estimate
from risus_gym.game.built_in import player
from risus_gym.game.games import Games
from risus_gym.game.strategies import Strategy
from support import answer, duel, output, party, risus

PAIRS = party(["Knight (3), Cook (2)", 2], [4, 2])
HUNCHES = """
def timid(position):
    calm = [option for option in position.options if option.action == "attack" and not option.all_out]
    return max(calm, key=lambda option: option.cliche.dice, default=None)

def broken(position):
    return position.options[99]

def wordy(position):
    return "attack"
"""


@pytest.fixture
def mine(tmp_path):
    (path := tmp_path / "mine.py").write_text(HUNCHES, encoding="utf-8")
    return path


def test_none_leaves_the_choice_to_typical():
    assert grade(lambda position: None, [PAIRS]).regret == grade("typical", [PAIRS]).regret


def test_a_function_plays_exactly_the_whole_options_that_it_returns():
    fight = duel({"cliches": "Mage [3], Cook (2)", "lucky_shots": 1}, 3, pumps=True)
    solution = solve(fight)
    assert grade(lambda position: solution.best(position), [fight]).regret == 0


def test_an_option_says_what_it_does():
    fight = party([{"cliches": "Mage [3], Cook (2)", "lucky_shots": 1}], [4, 2], pumps=True)
    option = Fight(fight).start.options[-1]
    found = option.action, option.cliche.name, option.target.name, option.all_out, option.pump, option.lucky_shot
    assert found == ("attack", "Cook", "V", True, 1, True)
    assert option.label == "go all-out at V with Cook, pumping 1 die and spending a Lucky Shot"


def test_a_function_that_plays_at_random_is_sampled_and_keeps_its_chances():
    rng = random.Random(0)
    fight = duel("Knight (3), Cook (2)", 3)

    def anything(position):
        return rng.choice(position.options)

    assert grade(anything, [fight], seat=0).margin > 0
    exact = solve(fight).played_by("random", "typical").odds().win
    assert forecast(fight, players=anything, games=600).win == pytest.approx(exact, abs=0.06)


def test_it_is_graded_from_its_own_seat_alone_with_its_mistakes_in_words(mine):
    found = answer("bench", f"{mine}:timid", "--only", "--scenario", "two-against-an-ogre", "--seat", 0)
    own = found["agents"][-1]
    assert (found["seat"], found["estimated"], own["against"], len(own["mistakes"])) == (0, False, {}, 3)
    assert own["regret"] == pytest.approx(grade(f"{mine}:timid", ["two-against-an-ogre"], seat=0).regret)


def test_past_the_solver_the_regret_is_labelled_and_has_a_margin(mine):
    said = output("bench", f"{mine}:timid", "--only", "--scenario", "crypt", "--seat", 0, "--plays", 60)
    assert "estimated regret" in said
    assert "±" in said
    assert "; best was to " in said


@pytest.mark.parametrize(("name", "side"), [("cautious", 0), ("berserker", 1)])
def test_an_estimated_regret_is_within_its_margin_of_the_exact_one(name, side):
    solution = solve(PAIRS)
    found, _ = estimated_regret(Estimate(solution.fight, 1e6), solution.fight, player(name), side, 300, 0)
    assert found.points == pytest.approx(regret(solution, player(name), [side]), abs=1.96 * np.sqrt(found.variance))


@pytest.mark.parametrize(("name", "said"), [("broken", "failed at line 7 of"), ("wordy", "at line 9 of")])
def test_a_function_that_goes_wrong_is_reported_with_its_line_and_the_position(mine, name, said):
    error = risus("bench", f"{mine}:{name}", "--only", "--scenario", "catman", "--seat", 0).err
    assert said in error
    assert "against Robot [Infernal Device (3)]. Catman's turn." in error


def test_a_strategy_tells_twins_apart_in_every_order():
    def hunt(position):
        return next((each for each in position.options if each.action == "attack" and each.target.name == "A"), None)

    twins = party([2, 2], [4], all_out="never") | {"teams": {"Reds": "never"}}
    falls = forecast(twins, foes=Strategy(hunt), games=400).falls
    assert falls["A"] > falls["B"]


def test_games_in_the_same_position_each_finish_the_attack_that_they_began():
    rng = random.Random(0)
    fight = Fight(party(["Big (6), Small (1)"], [3, 3], all_out="never"))
    games = Games.of(fight, 200, np.random.default_rng(0))
    either = Strategy(lambda position: rng.choice(position.options[:2]))  # the same target, with either cliché
    for rows in islice(games.decisions_of(0, player("typical")), 2):
        games.choose(rows, cliches := either.choose(games.now[rows]))
    assert 0.35 < (cliches == cliches[0]).mean() < 0.65
