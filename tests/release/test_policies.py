"""Released policy files, recipes and run folders still load, play the same moves, and resume."""

import csv
import shutil
import warnings
from importlib.resources import files

import numpy as np
import pytest

import risus_gym
from risus_agents import OutsideTrainingWarning, Policy, load_agent

from . import episodes
from .support import RECORDED, STORED, as_released, assert_kept, read_json, risus, run

pytestmark = pytest.mark.filterwarnings("ignore::risus_agents.OutsideTrainingWarning")

RECORD = read_json(RECORDED / "policies.json")
POLICY, PARTY = STORED / "run" / "policy.npz", STORED / "party.json"


def logits(path):
    return Policy.load(path).logits(np.linspace(-1, 1, 4 * 342, dtype=np.float32).reshape(4, 342))


def curve(folder):
    with (folder / "curve.csv").open(encoding="utf-8-sig", newline="") as file:
        return [(int(row["steps"]), float(row["score_against_greedy"])) for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    ("name", "env_id"), [("duel", "Duel-v0"), ("advanced", "AdvancedDuel-v0"), ("party", "Party-v0")]
)
def test_a_shipped_policy_file_plays_as_it_did(name, env_id):
    policy = Policy.load(str(files("risus_agents") / "shipped" / f"{name}.npz"))
    assert episodes.of_policy(env_id, policy) == RECORD["shipped"][name]


@pytest.mark.parametrize("path", [POLICY, POLICY.parent], ids=["file", "folder"])
def test_a_party_policy_plays_as_it_did_in_its_environment(path):
    assert episodes.of_policy("Party-v0", load_agent(path)) == RECORD["drawn"]
    assert episodes.of_policy("Party-v0", load_agent(path), scenario=PARTY) == RECORD["fixed"]


def test_a_party_policy_plays_as_it_did_in_a_scenario():
    """An exact score depends on the policy's move in every position that can arise."""
    solution, policy = risus_gym.solve(as_released(PARTY)), load_agent(POLICY)
    scores = [solution.played_by(policy, "greedy").score(), solution.played_by("greedy", policy).score()]
    assert scores == pytest.approx(RECORD["scores"], abs=1e-6)


def test_a_policy_that_is_saved_again_is_the_same_policy(tmp_path):
    Policy.load(POLICY).save(tmp_path / "again.npz")
    again = Policy.load(tmp_path / "again.npz")
    assert_kept(RECORD["about"], again.about)
    assert episodes.of_policy("Party-v0", again) == RECORD["drawn"]


def test_a_policy_warns_once_of_what_it_never_met():
    funky = {"fighters": [{"cliches": "Golem: Juggernaut (3d12)"}, {"cliches": "Osk: Goatherd (3)"}]}
    start, policy = risus_gym.Fight(as_released(funky)).start, Policy.load(POLICY)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        start.ask(policy, 1)
        start.ask(policy, 2)
    assert [warning.category for warning in caught].count(OutsideTrainingWarning) == 1


def test_a_run_that_only_lacks_its_policy_file_gives_the_same_policy(tmp_path):
    shutil.copytree(STORED / "run", tmp_path / "run", ignore=shutil.ignore_patterns("policy.npz"))
    risus("train", tmp_path / "run")
    assert logits(tmp_path / "run" / "policy.npz") == pytest.approx(logits(POLICY), abs=1e-5)
    assert curve(tmp_path / "run") == curve(STORED / "run")


@pytest.mark.parametrize("by_recipe", [False, True], ids=["by its folder", "by the same command"])
def test_a_run_that_was_stopped_halfway_goes_on(tmp_path, by_recipe):
    folder = shutil.copytree(STORED / "stopped-run", tmp_path / "run")
    risus("train", *([STORED / "recipe.toml", "--out"] if by_recipe else []), folder)
    assert curve(folder)[:1] == curve(STORED / "stopped-run")
    assert [steps for steps, _ in curve(folder)] == [steps for steps, _ in curve(STORED / "run")]
    assert 0 <= risus_gym.solve(as_released(PARTY)).played_by(load_agent(folder), "greedy").score() <= 1


def test_another_recipe_cannot_overwrite_a_run(tmp_path):
    folder = shutil.copytree(STORED / "run", tmp_path / "run")
    assert run("train", STORED / "recipe.toml", "--out", folder, "--seed", 99).code == 2
    assert (folder / "policy.npz").read_bytes() == POLICY.read_bytes()


def test_a_recipe_trains_afresh_with_several_seeds(tmp_path):
    flags = ["--steps", 128, "--seed", 1, "--seed", 2, "--workers", 1, "--backend", "local"]
    risus("train", STORED / "recipe.toml", "--out", tmp_path, *flags)
    for seed in (1, 2):
        folder = tmp_path / f"seed-{seed}"
        written = {path.name for path in folder.iterdir()}
        assert written >= {"run.json", "policy.npz", "curve.csv", "curve.png", "tensorboard", "checkpoint.pt"}
        recipe = read_json(STORED / "run" / "run.json")["recipe"] | {"steps": 128, "seed": seed}
        assert_kept(recipe, read_json(folder / "run.json")["recipe"])
        assert logits(folder / "policy.npz").shape == (4, 66)
