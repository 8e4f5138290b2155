"""Recipes with fights and opponents of one's own."""

import json

import pytest

from risus_agents import load_agent
from risus_agents.training.recipe import Recipe, load_recipe
from risus_agents.training.run_folder import RunFolder
from risus_agents.training.train import train
from risus_gym import Fight, RisusError
from risus_gym.scenario.fields import parse
from support import duel, party, risus

BRIEF = {"steps": 128, "stages": 1, "envs": 8, "batch_size": 64, "graded_fights": 2, "layers": [8]}
DRAW = """
def draw(rng):
    fighters = [{"name": name, "cliches": f"Fighter ({rng.integers(2, 5)})"} for name in "AB"]
    return {"rules": {"pumps": bool(rng.integers(2))}, "fighters": fighters}
"""

pytestmark = pytest.mark.filterwarnings("ignore::risus_agents.OutsideTrainingWarning")


def test_a_policy_plays_under_the_rules_that_varied_in_its_list_and_no_others(tmp_path):
    recipe = parse(Recipe, BRIEF | {"scenario": [duel(3, 3), duel(3, 4, pumps=True)]})
    assert train(recipe, tmp_path)[0] == "regret"
    policy = load_agent(tmp_path)
    for pumps in (False, True):
        assert Fight(duel(3, 3, pumps=pumps)).start.ask(policy).label
    with pytest.raises(RisusError, match="trained with ties"):
        Fight(duel(3, 3, ties="both")).start.ask(policy)


def test_a_listed_party_of_party_v0_keeps_its_rulings_when_the_run_is_read_back(tmp_path):
    recipe = parse(Recipe, {"env": "Party-v0", "scenario": [party([3, 2], [4]), party([3, 2], [4], team_hits="spill")]})
    (folder := RunFolder(tmp_path)).open(recipe)
    folder.check(folder.recipe())
    assert [fight.scenario.rules.team_hits for fight in folder.recipe().spec().fights] == ["one", "spill"]


def test_a_function_draws_the_fights_and_an_earlier_run_is_an_opponent(tmp_path):
    (tmp_path / "fights.py").write_text(DRAW)
    recipe = BRIEF | {"scenario": f"{tmp_path / 'fights.py'}:draw"}
    train(parse(Recipe, recipe), tmp_path / "first")
    (path := tmp_path / "recipe.json").write_text(
        json.dumps(recipe | {"opponents": [str(tmp_path / "first"), "expert"]})
    )
    ran = risus("train", path, "--out", tmp_path / "second")
    assert (ran.code, "regret" in ran.out) == (0, True), ran.err


@pytest.mark.parametrize("env", ["Duel-v0", "AdvancedDuel-v0", "Party-v1"])
def test_monsters_take_the_learners_seat_against_many_strangers(env):
    recipe = load_recipe("monsters", env=env)
    scenarios = recipe.arguments["scenario"]
    assert recipe.arguments["seat"] == 0
    assert {scenario.side_names[0] for scenario in scenarios} == {"Ogre", "Witch", "Imp"}
    assert len({scenario.fighters[1:] for scenario in scenarios}) > 100
    assert {Fight(scenario).start.fighters[0].side for scenario in scenarios[:9]} == {0}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"opponents": ["greedie"]}, 'Did you mean "greedy"'),
        ({"opponents": ["runs/missing"]}, "opponents: runs/missing"),
        ({"scenario": []}, "empty"),
        ({"scenario": ["catman", "nowhere"]}, "scenario 2: nowhere"),
        ({"scenario": "math:pi"}, "not a function"),
        ({"scenario": "nowhere:draw"}, "No module named"),
        ({"scenario": "catman", "monsters": "Ogre (5)"}, "not both"),
        ({"monsters": ["Ogre"]}, "monster"),
        ({"seat": 2}, "seat"),
    ],
)
def test_a_bad_recipe_is_explained_and_leaves_no_folder(changes, cause, tmp_path):
    (path := tmp_path / "recipe.json").write_text(json.dumps(BRIEF | changes))
    ran = risus("train", path, "--out", tmp_path / "run")
    assert (ran.code, cause in ran.err, (tmp_path / "run").exists()) == (2, True, False), ran.err


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"layers": []}, "layers: should be a list of at least 1, not []."),
        ({"steps": 0}, "steps: should be at least 1, not 0."),
        ({"envs": 10**6}, "envs: should be at most 65,536, not 1000000."),
        ({"learning_rate": "fast"}, "learning_rate: should be a number, not 'fast'."),
        ({"learning_rate": 0}, "learning_rate: should be more than 0, not 0."),
        ({"entropy": True}, "entropy: should be a number, not true."),
        ({"seed": "9" * 5000}, "cannot be used here."),
    ],
)
def test_a_bad_value_is_refused_in_plain_words(given, message):
    with pytest.raises(RisusError) as refusal:
        parse(Recipe, given)
    assert str(refusal.value).endswith(message)


def test_a_seat_may_be_text_and_an_empty_recipe_is_refused(tmp_path):
    assert parse(Recipe, {"seat": " 1"}).sides == (1,)
    (empty := tmp_path / "recipe.toml").touch()
    with pytest.raises(RisusError, match="is empty"):
        load_recipe(empty)
