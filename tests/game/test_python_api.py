"""The documented names of the Python API."""

import json

import numpy as np
import pytest

import risus_agents
import risus_gym
from gambler import Ditherer, Gambler
from risus_agents import AGENT_NAMES, Optimal, OutsideTrainingWarning, Search, load_agent
from risus_gym import Advice, Attack, Cliche, Fight, Odds, Option, Position, Scenario, Sheet, Solution
from support import STORED, assert_keys

DUEL = {"fighters": [{"cliches": "Robot: Infernal Device (3)"}, {"cliches": "Catman: Super Hero (4)"}]}
SCORE = pytest.approx(0.3506, abs=1e-4)
AGENTS = """optimal perfect search trained novice casual seasoned expert random cautious berserker bully underdog
    trickster greedy skirmisher turtle"""
SCENARIOS = "catman starting-characters bob-and-randy rifle-at-range gauntlet two-against-an-ogre boss-and-horde"


def check_odds(odds):
    assert isinstance(odds, Odds)
    assert odds.win + odds.draw + odds.loss == pytest.approx(1)
    assert odds.score == pytest.approx(odds.win + odds.draw / 2)
    assert odds.exchanges > 0
    assert odds.lost > 0


def test_the_packages_export_their_public_names():
    assert_keys(risus_gym.__all__, "Advice Agent Attack Batch Cliche Fight Odds Option Position RisusError Scenario")
    assert_keys(
        risus_gym.__all__, "Forecast Sheet Solution TooLargeError advise forecast load_scenario read_sheet solve"
    )
    assert_keys(risus_agents.__all__, "AGENT_NAMES Optimal OutsideTrainingWarning Policy Search load_agent")
    assert isinstance(risus_gym.Agent, type)
    assert isinstance(risus_gym.Batch, type)
    assert issubclass(OutsideTrainingWarning, Warning)


def test_a_sheet():
    sheet = risus_gym.read_sheet(text="Name: Maelis\nClichés: Candle Witch [3], Juggernaut (2d10)\nLucky Shots: 3")
    assert isinstance(sheet, Sheet)
    assert isinstance(sheet.cliches[0], Cliche)
    assert (sheet.name, sheet.lucky_shots, list(sheet.warnings)) == ("Maelis", 3, [])
    read = [(cliche.name, cliche.dice, cliche.sides, cliche.double_pump) for cliche in sheet.cliches]
    assert read == [("Candle Witch", 3, 6, True), ("Juggernaut", 2, 10, False)]


def test_a_scenario_from_each_kind_of_source(tmp_path):
    scenario, path = risus_gym.load_scenario(source=DUEL), tmp_path / "duel.json"
    path.write_text(json.dumps(scenario.to_dict()))
    for source in (scenario, path, str(path)):
        loaded = risus_gym.load_scenario(source)
        assert isinstance(loaded, Scenario)
        assert list(loaded.names) == list(loaded.side_names) == ["Robot", "Catman"]
        assert (list(loaded.sides), list(loaded.warnings)) == ([0, 1], [])
        assert loaded.fighters[1].sheet.cliches[0].dice == 4
    assert (scenario.with_rules(pumps=True).rules.pumps, scenario.rules.pumps) == (True, False)


@pytest.mark.parametrize("name", SCENARIOS.split())
def test_a_bundled_scenario_is_found_by_name(name):
    assert set(risus_gym.load_scenario(name).sides) == {0, 1}


def test_advice():
    advice = risus_gym.advise(scenario=DUEL)
    assert isinstance(advice, Advice)
    assert "Infernal Device" in advice.headline
    assert (advice.odds.score, advice.odds.interval, advice.exact, advice.unit) == (SCORE, None, True, "dice")
    assert advice.without_all_out.score < advice.odds.score
    assert advice.assumptions
    assert list(advice.warnings) == []
    assert json.loads(json.dumps(advice.to_dict()))["score"] == SCORE
    (outlook,) = advice.outlooks
    assert outlook.odds.score == SCORE
    assert "Robot" in outlook.prompt
    assert (outlook.chance, bool(outlook.title), list(outlook.expected)) == (None, False, [])
    assert [(option.all_out, option.inappropriate) for option, _ in outlook.options] == [(True, None), (False, None)]
    for _, odds in outlook.options:
        check_odds(odds)


def test_advice_against_a_known_foe_and_a_heard_attack():
    assert risus_gym.advise(DUEL, against="berserker").odds.score > risus_gym.advise(DUEL).odds.score
    fighters = [DUEL["fighters"][0], DUEL["fighters"][1] | {"lucky_shots": 1}]
    fight = {"rules": {"pumps": True}, "fighters": fighters}
    plain = risus_gym.advise(fight, heard=Attack("Super Hero"))
    attack = Attack(cliche="Super Hero", all_out=True, pump=1, lucky_shot=True, target="Robot")
    assert risus_gym.advise(fight, heard=attack).odds.score != pytest.approx(plain.odds.score)


def test_an_estimate_says_that_it_is_one():
    advice = risus_gym.advise(DUEL, max_states=1, budget=20_000)
    low, high = advice.odds.interval
    assert not advice.exact
    assert low <= advice.odds.score <= high


def test_a_solution():
    fight = Fight(scenario=DUEL)
    solution = risus_gym.solve(scenario=fight, max_states=100_000)
    assert isinstance(solution, Solution)
    assert solution.score() == SCORE
    assert solution.states > 1
    assert list(solution.fight.scenario.names) == ["Robot", "Catman"]
    check_odds(solution.odds())
    best = solution.best()
    assert isinstance(best, Option)
    assert best.label == "go all-out with Infernal Device"
    assert solution.best(position=fight.start).label == solution.ranked()[0][0].label == best.label
    assert solution.score(position=best.after) == SCORE
    assert solution.odds(position=best.after).score == SCORE
    assert solution.ranked(position=fight.start)[0][1].score == SCORE
    fixed = solution.played_by(first="cautious", second="bully").score()
    assert fixed < solution.played_by(None, "bully").score()


def test_an_agent_of_ones_own_is_graded_exactly():
    solution = risus_gym.solve(DUEL)
    for own, baseline in ((Gambler(), "berserker"), (Ditherer(), "random")):
        assert solution.played_by(own, None).score() == pytest.approx(solution.played_by(baseline, None).score())


def test_a_position():
    start = Fight(DUEL).start
    assert isinstance(start, Position)
    assert (start.side, start.over, start.score) == (0, False, None)
    assert list(start.fight.scenario.names) == ["Robot", "Catman"]
    assert "Robot" in start.prompt
    rolling = start.ask(agent="greedy", seed=1).after.options[0].after
    assert (rolling.side, list(rolling.options)) == (None, [])
    assert [f.cliches[0].dice for f in rolling.roll(seed=1).fighters] != [3, 4]


def test_how_a_fighter_stands():
    bob = Fight(STORED / "b0d98c3/scenario.toml").start.fighters[0]
    assert (bob.name, bob.side, bob.standing, bob.lucky_shots, bob.team_role) == ("Bob", 0, True, 1, None)
    assert (bob.health, bob.max_health, bob.zone, bob.holding, bob.dodging) == (3, 4, 1, "sling", False)
    assert [(cliche.name, cliche.dice) for cliche in bob.cliches] == [("Reckless Fighter", 2), ("Sprinter", 1)]
    assert dict(bob.uses_left) == {"sling": 2, "potion": 1}
    assert "Reckless Fighter" in bob.summary


def test_a_whole_fight_between_npcs():
    npcs, rng = [load_agent("expert"), load_agent("novice")], np.random.default_rng(1)
    position = Fight("two-against-an-ogre").start
    while not position.over:
        position = position.roll(rng) if position.side is None else position.ask(npcs[position.side], rng).after
    standing = {fighter.side for fighter in position.fighters if fighter.standing}
    assert standing == {1: {0}, 0: {1}, 0.5: set()}[position.score]


@pytest.mark.parametrize("name", AGENTS.split())
def test_a_built_in_agent_takes_a_legal_option(name):
    assert name in AGENT_NAMES
    start = Fight(DUEL).start
    assert start.ask(load_agent(name=name, allow_pickle=False), 1).label in [option.label for option in start.options]


def test_agents_with_other_limits_find_a_clearly_best_move():
    for agent in (Optimal(max_states=100_000), Search(budget=100_000), "optimal"):
        assert Fight(DUEL).start.ask(agent, 1).all_out


def test_errors():
    assert issubclass(risus_gym.TooLargeError, risus_gym.RisusError)
    assert issubclass(risus_gym.RisusError, ValueError)
    with pytest.raises(risus_gym.RisusError):
        risus_gym.read_sheet("just some words")
    with pytest.raises(risus_gym.TooLargeError):
        risus_gym.solve(DUEL, max_states=1)
