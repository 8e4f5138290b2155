"""Policies, networks, recipes and run folders that a release wrote still load, give the same answers, and resume."""

import csv
import json
import shutil

import numpy as np
import pytest

from risus_agents import OutsideTrainingWarning, Policy, load_agent
from risus_agents.networks.npc.facts import Inputs
from risus_agents.training.recipe import Recipe
from risus_agents.training.run_folder import RunFolder
from risus_gym import Fight, load_scenario, solve
from risus_gym.base.records import stack
from risus_gym.game.fight import setup_of, state_of
from risus_gym.rules.records import Situations
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import teaming
from support import STORED, assert_kept, duel, output, party, read_json, risus

pytestmark = pytest.mark.filterwarnings("ignore::risus_agents.OutsideTrainingWarning")

FIRST, SECOND = STORED / "b0d98c3", STORED / "b0ccd03"
PARTY_POLICY = FIRST / "run" / "policy.npz"
DUEL = duel("Knight (3), Poet (2)", "Thief (3), Cook (2)")


def logits(path):
    policy = Policy.load(path)
    features = policy.seen.shape[1]
    return policy.logits(np.linspace(-1, 1, 4 * features, dtype=np.float32).reshape(4, features))


def curve(folder):
    with (folder / "curve.csv").open(encoding="utf-8-sig", newline="") as file:
        return [(int(steps), float(grade)) for steps, grade in list(csv.reader(file))[1:]]


@pytest.mark.parametrize(
    ("path", "total"),
    [
        (PARTY_POLICY, 4.688302),
        (SECOND / "policy.npz", 28.165047),
    ],
)
def test_a_policy_gives_the_logits_that_it_gave_and_again_once_it_is_saved_afresh(tmp_path, path, total):
    assert abs(logits(path)).sum() == pytest.approx(total, rel=1e-5)
    Policy.load(path).save(tmp_path / "again.npz")
    assert np.array_equal(logits(tmp_path / "again.npz"), logits(path))
    assert Policy.load(tmp_path / "again.npz").about == Policy.load(path).about
    assert json.loads(np.load(tmp_path / "again.npz")["meta"].tobytes())["version"] == 2


def test_a_policy_with_shared_weights_plays_as_it_did():
    assert solve(DUEL).played_by(load_agent(SECOND / "policy.npz"), "greedy").score() == pytest.approx(0.3956730284)


def test_a_policy_from_the_first_release_knows_its_rulings_and_warns_once_of_others():
    policy = load_agent(PARTY_POLICY.parent)
    assert (policy.rules.turn_order, policy.rules.team_hits) == ("listed", "one")
    start = Fight(FIRST / "party.json").start
    with pytest.warns(OutsideTrainingWarning, match="turn_order") as caught:
        labels = {start.ask(policy, seed).label for seed in (1, 2)}
    assert len(caught) == len(labels) == 1


def test_a_judge_that_knew_fewer_facts_gives_the_values_that_it_gave():
    judge = load_agent(SECOND / "judge.npz")
    fight = Fight(load_scenario("boss-and-horde").to_dict() | {"teams": {"Monsters": "may"}})
    start = Situations(stack([setup_of(fight)]), np.zeros(1, np.int64), stack([state_of(fight.start)]))
    then = [0.53905, 0.40799, 0.0, 0.52677, 0.44007, 0.5437, 0.43086]
    assert judge.network.values(start, start.which)[0] == pytest.approx(then, abs=1e-4)
    assert fight.start.ask(judge).label in ("team up", "fight apart")


def test_an_npc_network_gives_the_prospects_in_its_vectors():
    npc, vectors = load_agent(SECOND / "npc.npz"), read_json(SECOND / "vectors.json")["vectors"]
    classic = [vector for vector in vectors if "system" not in vector["state"]["rules"]]
    assert len(classic) == 3
    for vector in classic:
        given = vector["inputs"]
        tables = {name: np.array(table, int if name.endswith("_of") else np.float32) for name, table in given.items()}
        for name in ("fighters", "moves"):  # the changelog's step, for the two facts about aims
            tables[name] = np.pad(tables[name], [(0, 0), (0, 2)])
        inputs = Inputs(fights=tables.pop("fight"), decision_of=np.zeros(len(vector["moves"]), int), **tables)
        assert np.column_stack(npc.network.prospects(inputs)) == pytest.approx(np.array(vector["prospects"]), abs=1e-3)
    assert Fight(DUEL).start.ask(npc).label


@pytest.mark.parametrize("name", ["run", "duel-run"])
def test_a_run_that_only_lacks_its_policy_file_gives_the_same_policy(tmp_path, name):
    shutil.copytree(FIRST / name, tmp_path / "run", ignore=shutil.ignore_patterns("policy.npz"))
    output("train", tmp_path / "run")
    assert logits(tmp_path / "run" / "policy.npz") == pytest.approx(logits(FIRST / name / "policy.npz"), abs=1e-5)
    assert curve(tmp_path / "run") == curve(FIRST / name)


@pytest.mark.parametrize(
    "stopped", [FIRST / "stopped-run", *sorted(SECOND.glob("stopped-*"))], ids=lambda path: path.name
)
def test_a_run_that_was_stopped_halfway_goes_on(tmp_path, stopped):
    folder = shutil.copytree(stopped, tmp_path / "run")
    output("train", folder)
    assert len(curve(folder)) == 2
    assert curve(folder)[:1] == curve(stopped)
    assert Fight(DUEL).start.ask(load_agent(folder)).label


def test_a_recipe_that_names_party_v0_is_party_v1_with_its_two_rulings_and_resumes_its_run(tmp_path):
    folder = shutil.copytree(FIRST / "stopped-run", tmp_path / "run")
    recipe = RunFolder(folder).recipe()
    assert (recipe.env, recipe.rules.turn_order, recipe.rules.team_hits) == ("risus_gym/Party-v1", "listed", "one")
    output("train", FIRST / "recipe.toml", "--out", folder)
    assert [steps for steps, _ in curve(folder)] == [steps for steps, _ in curve(FIRST / "run")]


def test_a_run_whose_spaces_hid_gear_keeps_those_spaces(tmp_path):
    geared = duel({"cliches": 3, "bonus_dice": {"Fighter": 1}}, 3)
    record = read_json(SECOND / "stopped-ppo" / "run.json")
    record["recipe"]["scenario"] = geared
    folder = shutil.copytree(SECOND / "stopped-ppo", tmp_path / "run")
    (folder / "run.json").write_text(json.dumps(record))
    output("train", folder)
    assert Policy.load(folder / "policy.npz").envelope.gear == 0
    assert parse(Recipe, record["recipe"]).spec().envelope.gear == 1


@pytest.mark.parametrize(("version", "word"), [(1, "may"), (2, "never")])
@pytest.mark.parametrize("given", ["one", "several", "function"])
def test_a_run_goes_on_with_the_teams_that_it_began_with(tmp_path, version, word, given):
    fight = party([3, 3], [4, 2])
    (tmp_path / "fights.py").write_text(f"def draw(rng): return {fight}")
    scenario = {"one": fight, "several": [fight, fight], "function": f"{tmp_path / 'fights.py'}:draw"}[given]
    record = read_json(SECOND / "stopped-ppo" / "run.json") | {"version": version}
    record["recipe"] |= {"scenario": scenario, "env": "Party-v1", "gear": 0}
    (tmp_path / "run.json").write_text(json.dumps(record))
    folder = RunFolder(tmp_path)
    drawn = folder.as_begun(folder.recipe()).spec().drawn(np.random.default_rng(0))
    assert teaming(drawn.scenario) == ["may", word]


def test_another_recipe_cannot_overwrite_a_run(tmp_path):
    folder = shutil.copytree(FIRST / "run", tmp_path / "run")
    assert risus("train", FIRST / "recipe.toml", "--out", folder, "--seed", 99).code == 2
    assert (folder / "policy.npz").read_bytes() == PARTY_POLICY.read_bytes()


@pytest.mark.slow
def test_a_recipe_trains_afresh_with_several_seeds(tmp_path):
    flags = ["--steps", 128, "--seed", 1, "--seed", 2, "--workers", 1, "--backend", "local"]
    output("train", FIRST / "recipe.toml", "--out", tmp_path, *flags)
    recipe = read_json(FIRST / "run" / "run.json")["recipe"] | {"env": "risus_gym/Party-v1", "steps": 128}
    for seed in (1, 2):
        folder = tmp_path / f"seed-{seed}"
        written = {path.name for path in folder.iterdir()}
        assert written >= {"run.json", "policy.npz", "curve.csv", "curve.png", "tensorboard", "checkpoint.pt"}
        assert_kept(recipe | {"seed": seed}, read_json(folder / "run.json")["recipe"])
        assert logits(folder / "policy.npz").shape == (4, 66)
