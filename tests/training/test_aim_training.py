"""Training an NPC for an aim with one command, and taking it away."""

import json
from pathlib import Path

import numpy as np
import pytest

from risus_agents import load_agent
from risus_agents.training.for_an_aim import train_for_an_aim
from risus_agents.training.recipe import recipe_for_an_aim
from risus_gym import load_scenario, solve
from support import answer, duel, node, output, party, risus

FIGHT = party([3, "Healer (2), Monk (2)"], ["Chanter (2), Sneak (2)", "Brute (4), Thug (2)"])


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    (path := tmp_path_factory.mktemp("aims") / "fight.json").write_text(json.dumps(FIGHT), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def trained(scenario):
    run = scenario.parent / "run"
    said = output(
        "train", "--scenario", scenario, "--side", "Blues", "--aim", "protect=U", "--steps", 50_000, "--out", run
    )
    return run, said


def test_it_gains_on_its_aim_and_says_how(trained):
    run, said = trained
    solution = solve(FIGHT)
    before, after = (solution.played_by("typical", load_agent(npc)).worth("protect=U", 1) for npc in ("exported", run))
    assert before + 0.1 < after <= solution.played_by("typical", None).worth("protect=U", 1)
    for words in (
        "the aim: protect=U",
        "Blues wins",
        "U falls",
        "exact best reply",
        "What it now does differently:\n- ",
    ):
        assert words in said


def test_the_run_knows_its_fighter_by_name_in_any_order(trained, tmp_path):
    swapped = FIGHT | {"fighters": FIGHT["fighters"][::-1], "aggressor": "Reds"}
    (path := tmp_path / "swapped.json").write_text(json.dumps(swapped), encoding="utf-8")
    falls = [
        answer("forecast", "--scenario", path, "--players", npc, "--games", 1000)["falls"]
        for npc in ("exported", trained[0])
    ]
    assert falls[1]["U"] < falls[0]["U"] - 0.05


def test_node_makes_the_same_choices_at_every_level_and_temperament(trained, tmp_path):
    assert "same `name` to U" in output("export", "--network", trained[0], "--out", tmp_path, "--vectors", 150)
    vectors = json.loads((tmp_path / "vectors.json").read_text(encoding="utf-8"))["vectors"]
    found = json.loads(node(Path(__file__).parents[1] / "export" / "check_vectors.mjs", tmp_path).stdout)
    marked = alike = 0
    for vector, rated in zip(vectors, found, strict=True):
        assert np.allclose(rated["inputs"]["fighters"], vector["inputs"]["fighters"], atol=1e-4)
        marked += any(row[-2] for row in vector["inputs"]["fighters"])
        alike += np.allclose([each["chance"] for each in rated["rated"]], vector["chances"], atol=0.01)
    assert marked > 20
    assert alike > 0.98 * len(vectors)


def test_a_run_that_is_stopped_goes_on_to_the_same_npc(tmp_path):
    recipe = recipe_for_an_aim(
        load_scenario(duel("Knight (3), Cook (2)", "Orc (3), Thug (3)")), 1, "typical", ["close"], steps=9000, stages=3
    )
    done = []

    def interrupt(steps):
        done.append(steps)
        if sum(done) > 6000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_for_an_aim(recipe, tmp_path / "stopped", interrupt)
    assert load_agent(tmp_path / "stopped").network.purpose.aim == "close"
    resumed, whole = (train_for_an_aim(recipe, tmp_path / name) for name in ("stopped", "whole"))
    assert resumed.after.worths.tolist() == whole.after.worths.tolist()


def test_with_nothing_to_gain_it_keeps_the_shipped_weights(tmp_path):
    (path := tmp_path / "fight.json").write_text(json.dumps(duel(3, 3, all_out="never")), encoding="utf-8")
    assert "keeps the shipped weights" in output(
        "train", "--scenario", path, "--steps", 1000, "--out", tmp_path / "run"
    )
    shipped = load_agent("exported").network_for("classic")
    assert np.array_equal(load_agent(tmp_path / "run").network.layers[0][0], shipped.layers[0][0])


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--aim", "protect=Nobody"], 'no fighter "Nobody"'),
        (["--aim", "guard"], 'no aim "guard"'),
        (["--side", "Greens"], 'no side or fighter "Greens"'),
        (["--against", "nobody"], 'no agent "nobody"'),
    ],
)
def test_an_unknown_name_is_refused_before_any_work(scenario, tmp_path, flags, said):
    assert said in risus("train", "--scenario", scenario, "--out", tmp_path / "run", *flags).err
    assert not (tmp_path / "run").exists()
