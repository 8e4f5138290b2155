"""Estimates for runs of fights, which are cut at each rest that restores everything."""

import pytest

from risus_gym import Fight, advise, solve
from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.rests import Stretch
from risus_gym.game.fight import state_of
from risus_gym.game.narration import enter_order

PARTY = [
    "Ada: Axe Maiden (4), Sailor (3), Poet (1)",
    "Bryn: Hedge Wizard (4), Cook (3)",
    "Cato: Cutpurse (4), Liar (2)",
]
PAIR = ["Ada: Knight (3)", "Bryn: Page (2)"]


def run(heroes, *foes, **rules):
    fighters = [{"side": "Heroes"} | (hero if isinstance(hero, dict) else {"cliches": hero}) for hero in heroes]
    fighters += [{"side": "Foes", "cliches": foe, "wave": wave} for wave, foe in enumerate(foes, 1)]
    return {"rules": rules, "fighters": fighters}


def estimated(scenario, budget=300_000):
    fight = Fight(scenario)
    return Adviser(fight, max_states=1, budget=budget).odds(fight.start)


def test_healed_fights_multiply():
    foes = ["Ogre (7)", "Troll (8)", "Giant (7)"]
    first, second, third = (estimated(run(PARTY, foe, all_out="never")).score for foe in foes)
    assert 0.05 < first * second * third < 0.9
    assert estimated(run(PARTY, *foes, all_out="never")).score == pytest.approx(first * second * third, abs=0.005)


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"recover": [1, "all"]},
        {"recover": ["all", 0]},
        {"brevet": True, "all_out": "never"},
        {"ties": "both", "all_out": "never"},
    ],
)
def test_a_run_that_is_cut_has_the_figures_of_the_solved_run(rules):
    scenario = run(PAIR, "Orc (3)", "Ogre (4)", "Imp (2)", **rules)
    exact, estimate = advise(scenario).odds, estimated(scenario)
    assert exact.interval is None
    assert estimate.score == pytest.approx(exact.score, abs=0.03)
    assert estimate.exchanges == pytest.approx(exact.exchanges, rel=0.15)
    assert estimate.lost == pytest.approx(exact.lost, abs=0.5)


@pytest.mark.parametrize("system", ["classic", "advanced"])
def test_every_position_of_a_run_is_estimated_near_its_exact_score(system):
    hero = {"cliches": "Ada: Knight (4)"} | ({"max_health": 4} if system == "advanced" else {})
    scenario = run([hero], "Imp (1)", "Orc (3)", "Rat (2)", system=system)
    scenario["fighters"][1:] = reversed(scenario["fighters"][1:])  # foes need not be typed in the order of their fights
    solution = solve(scenario)
    estimate = Adviser(solution.fight, max_states=1, budget=100_000).valuation
    waves = set()
    for seed in range(3):
        position = solution.fight.start
        while not position.over:
            waves.add(state_of(position).wave)
            assert estimate.score(position) == pytest.approx(solution.score(position), abs=0.08)
            seed += 3
            position = position.roll(seed) if position.side is None else solution.best(position).after
    assert len(waves) > 1


@pytest.mark.parametrize(
    ("hero", "rules"),
    [
        ({"lucky_shots": 1}, {}),
        ({}, {"recover": 3}),
        ({}, {"system": "advanced", "recover": 5}),
        ({"items": [{"heals": 2}]}, {"system": "advanced"}),
        ({"weapons": [{"damage": 5, "uses": 1}]}, {"system": "advanced"}),
    ],
)
def test_a_run_is_not_cut_where_something_may_stay_spent(hero, rules):
    assert Stretch(Fight(run([{"cliches": "Knight (4)"}], "Orc (3)", "Imp (2)")).start).following()
    assert not Stretch(Fight(run([{"cliches": "Knight (4)"} | hero], "Orc (3)", "Imp (2)", **rules)).start).following()


@pytest.mark.parametrize("system", ["classic", "advanced"])
def test_a_later_fight_gets_the_advice_that_it_would_by_itself(system):
    foes = [{"side": "Foes", "cliches": foe} for foe in ("Orc (4)", "Imp (2)", "Elf (3)")]
    alone = run(PAIR, system=system) | {"teams": {"Foes": "may"}}
    whole = run(PAIR, "Rat (1)", system=system) | {"teams": {"Foes": "may"}}
    alone["fighters"] += foes
    whole["fighters"] += [foe | {"wave": 2} for foe in foes]
    positions = [Fight(alone).start, Stretch(Fight(whole).start).following()]
    if system == "advanced":
        positions = [enter_order(each, ["Imp", "Ada", "Orc", "Bryn", "Elf"]).position for each in positions]
    estimates = [Adviser(position.fight, max_states=1, budget=20_000).valuation for position in positions]
    for seed in range(25):
        if positions[0].over:
            break
        if positions[0].side is None:
            positions = [position.roll(seed) for position in positions]
            continue
        options = [estimate.best(position) for estimate, position in zip(estimates, positions, strict=True)]
        assert options[0].label == options[1].label
        assert estimates[1].ranked(positions[1])[0][0].label in [option.label for option in positions[0].options]
        positions = [option.after for option in options]
    assert seed > 5


def test_an_option_that_wins_this_fight_at_once_is_worth_the_fights_that_follow():
    scenario = run(["Ada: Knight (3)"], "Orc (3)", "Ogre (4)", system="advanced", round_limit=1)
    scenario |= {"aggressor": "Foes", "order": ["Orc", "Ada"]}
    scenario["fighters"][0]["max_health"] = 3
    solution = solve(scenario)
    position = next(each.after for each in solution.fight.start.options if each.label.startswith("wait"))
    exact = {option.label: odds.score for option, odds in solution.ranked(position)}
    ranked = Adviser(solution.fight, max_states=1, budget=300_000).valuation.ranked(position)
    assert any(state_of(option.after).wave == 1 for option, _ in ranked)
    assert {option.label: odds.score for option, odds in ranked} == pytest.approx(exact, abs=0.02)
