"""`risus export`: the JavaScript module and the ONNX models against Python."""

import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from typer.testing import CliRunner

from manual import blocks_in, section
from risus_agents.export.portable.engine import RULES
from risus_agents.export.portable.folder import FILES
from risus_agents.export.portable.plain import PHASES, ROLLS
from risus_agents.networks.npc.records import MoveFacts
from risus_gym import RisusError
from risus_gym.base.records import field_names
from risus_lab.cli import app_for
from support import STORED, node, read_json

EACH_SYSTEM = 500
DUEL = [{"side": 0, "cliches": [{"dice": 4}]}, {"side": 1, "cliches": [{"dice": 3}]}]


def export(*arguments):
    return CliRunner().invoke(app_for(), ["export", *map(str, arguments)], catch_exceptions=False)


def evaluated(folder, expression):
    return ran_script(folder, f"console.log(JSON.stringify({expression}))")


def ran_script(folder, script):
    return node("--input-type=module", "--eval", f"import * as npc from '{(folder / 'npc.mjs').as_uri()}'; {script}")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("npc")
    assert export("--out", folder, "--vectors", EACH_SYSTEM).exit_code == 0
    return folder


@pytest.fixture(scope="module")
def vectors(folder):
    return json.loads((folder / "vectors.json").read_text())["vectors"]


def system_of(vector):
    return vector["state"]["rules"].get("system", "classic")


def test_the_vectors_cover_both_systems_and_every_action(vectors):
    assert Counter(map(system_of, vectors)) == {"classic": EACH_SYSTEM, "advanced": EACH_SYSTEM}
    actions = field_names(MoveFacts)[: field_names(MoveFacts).index("all_out")]
    assert {move["action"] for vector in vectors for move in vector["moves"]} == set(actions)


def test_node_agrees_with_python_at_every_step(folder, vectors):
    ran = node(Path(__file__).parent / "check_vectors.mjs", folder)
    assert ran.returncode == 0, ran.stderr
    alike = 0
    for vector, found in zip(vectors, json.loads(ran.stdout), strict=True):
        assert found["moves"] == vector["moves"], vector["state"]
        for name, table in vector["inputs"].items():
            assert np.allclose(found["inputs"][name], table, atol=1e-4), (name, vector["state"])
        rated = {
            key: np.array([each[key] for each in found["rated"]], float)
            for key in ("prospects", "preference", "chance")
        }
        assert np.allclose(rated["prospects"], vector["prospects"], atol=2e-3)
        wanted = np.array(vector["preferences"], float)
        assert wanted[vector["moves"].index(found["best"])] > np.nanmax(wanted) - 3e-3
        # The module's weights are rounded, so a move that is just on the edge of a rule may fall the other way.
        alike += np.allclose(rated["preference"], wanted, atol=2e-3, equal_nan=True) and np.allclose(
            rated["chance"], vector["chances"], atol=0.01
        )
    assert alike > 0.99 * len(vectors)


@pytest.mark.parametrize("system", ["classic", "advanced"])
def test_onnx_runtime_agrees_with_python(folder, vectors, system):
    onnx.checker.check_model(folder / f"{system}.onnx", full_check=True)
    session = onnxruntime.InferenceSession(folder / f"{system}.onnx")
    for vector in (vector for vector in vectors if system_of(vector) == system):
        inputs = {
            name: np.array(table, np.int64 if name.endswith("_of") else np.float32)
            for name, table in vector["inputs"].items()
        }
        assert np.allclose(session.run(None, inputs)[0], vector["prospects"], atol=1e-3)


def test_the_least_state_gets_the_solvers_move_and_a_novice_sometimes_slips(folder):
    state = json.dumps({"fighters": DUEL, "me": 1})
    draws = f"[0.01, 0.99].map((at) => npc.choose({state}, {{ level: 'novice', random: () => at }}).all_out)"
    best, slips = json.loads(evaluated(folder, f"[npc.choose({state}), {draws}]").stdout)
    assert best == {"action": "attack", "target": 0, "all_out": True, "cliche": 0, "pump": 0, "lucky_shot": False}
    assert slips == [False, True]


@pytest.mark.parametrize(
    ("state", "style", "cause"),
    [
        ({"fighters": DUEL}, {}, "and `me`"),
        ({"fighters": DUEL, "me": 0, "question": "defend"}, {}, "needs `attack`"),
        ({"fighters": [DUEL[0], {"side": 1, "cliches": [{"dice": "3"}]}], "me": 0}, {}, "Fighter 1 needs `cliches`"),
        ({"fighters": [DUEL[0], {"side": 1, "cliches": [{"dice": 300}]}], "me": 0}, {}, "Fighter 1: `dice` must be"),
        ({"fighters": DUEL, "me": 0, "question": "regroup"}, {}, "have a team?"),
        ({"fighters": DUEL, "me": 0, "rules": {"pump": True}}, {}, 'no rule "pump"'),
        ({"fighters": DUEL, "me": "1"}, {}, "and `me`"),
        ({"fighters": DUEL, "me": 0, "rules": None}, {}, "`rules` must be an object"),
        ({"fighters": DUEL, "me": 0, "rules": {"round_limit": 5}, "rounds_left": -1}, {}, "`rounds_left` must be"),
        ({"fighters": DUEL, "me": 0, "question": "defend", "attack": {"by": 0, "cliche": 0}}, {}, "opposite sides"),
        ({"fighters": DUEL, "me": 0, "question": "blow", "hits": {"count": -2}}, {}, "`count` of hits"),
        ({"fighters": [DUEL[0] | {"leader": True}] * 2 + DUEL, "me": 0}, {}, "a `leader` already"),
        ({"fighters": DUEL, "me": 0}, "novice", "A style must be an object"),
        ({"fighters": DUEL, "me": 0}, {"temperament": "grumpy"}, "Choose from: reckless"),
    ],
)
def test_the_module_says_what_is_wrong_with_a_state(folder, state, style, cause):
    assert (
        cause in evaluated(folder, f"npc.choose({json.dumps(state)}, {json.dumps(style)})").stderr.split("Error: ")[-1]
    )


def test_nothing_is_overwritten_unasked_and_only_an_npc_is_exported(folder, tmp_path):
    assert {file.name for file in folder.iterdir()} == set(FILES)
    with pytest.raises(RisusError, match="already exists"):
        export("--out", folder)
    with pytest.raises(RisusError, match="cannot be exported"):
        export("--out", tmp_path, "--network", "greedy")
    assert not list(tmp_path.iterdir())


def test_the_module_still_reads_the_states_of_stored_vectors_and_tells_its_network_the_same_facts(folder):
    for vector in read_json(STORED / "b0ccd03" / "vectors.json")["vectors"]:
        found = json.loads(evaluated(folder, f"npc.describe({json.dumps(vector['state'])})").stdout)
        places = [found["moves"].index(move) for move in vector["moves"]]  # more moves may be open than were
        found["inputs"]["moves"] = [found["inputs"]["moves"][place] for place in places]
        for name, table in vector["inputs"].items():
            known_then = np.array(found["inputs"][name])[..., : np.shape(table)[-1]]  # new facts come at the end
            assert np.allclose(known_then, table, atol=1e-4), name


def test_node_replays_each_playthrough_with_its_own_dice_and_with_given_ones(folder, tmp_path):
    playthroughs = read_json(folder / "vectors.json")["playthroughs"][::4]
    (file := tmp_path / "some.json").write_text(json.dumps({"playthroughs": playthroughs}))
    steps = [step for each in playthroughs for step in each["steps"]]
    kinds = {step.get("roll") or step["question"] for step in steps}
    assert kinds == {*PHASES, *ROLLS.values()}
    ran = node(Path(__file__).parent / "check_playthroughs.mjs", folder, file)
    assert (ran.stdout.strip(), ran.stderr) == (str(len(steps)), "")


def test_the_module_is_small_and_its_compiled_code_is_fresh(folder):
    assert (folder / "npc.mjs").stat().st_size < 2_000_000
    assert not RULES.is_stale(), "The rules have changed. Run make wasm."


def test_the_examples_in_the_docs_run(folder):
    guide = section("game-builders.md", "An example") + section("game-builders.md", "The module")
    examples = [block.text for block in blocks_in(guide) if block.language == "js"]
    assert len(examples) > 1
    for example in examples:
        assert example.count("\n") < 30
        ran = node("--input-type=module", "--eval", example.replace("./npc/npc.mjs", (folder / "npc.mjs").as_uri()))
        assert (ran.stderr, bool(ran.stdout)) == ("", True)


def test_sides_may_be_mixed_in_the_list_and_a_games_dice_are_scored(folder):
    fighters = [
        {"name": "Ogre", "side": 1, "cliches": [{"name": "Bully", "dice": 2}]},
        {"name": "Ann", "side": 0, "cliches": [{"name": "Poet", "dice": 2, "inappropriate": True}]},
    ]
    script = f"""
        const fight = await npc.start({{ fighters: {json.dumps(fighters)} }});
        const events = [fight.play({{ action: "attack", target: 0, cliche: 0 }}), fight.play(fight.moves[0])];
        events.push(fight.roll({{ faces: [[3, 3], [2, 4]] }}), fight.roll({{ faces: [[6, 1], [2, 4]] }}));
        console.log(JSON.stringify([events, fight.score]));
    """
    (attack, _, tie, hit), score = json.loads(ran_script(folder, script).stdout)
    assert attack["text"] == "Ann: attack Ogre with Poet."
    assert (tie["again"], tie["changes"], hit["hits"], score) == (True, [], [0, 3], 1)
    assert hit["text"] == "Ann rolls 6 1, and Ogre rolls 2 4. Ogre's Bully is now 0. Ogre is out."


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("fight.play({ action: 'attack', target: 0, cliche: 0 })", "not one of the legal moves"),
        ("fight.play({ action: 'attack', target: 1, cliche: 0, allOut: true })", 'cannot have "allOut"'),
        ("await npc.start(fight.state)", "use `save` and `restore`"),
        ("await npc.start({ fighters, rule: {} })", 'cannot have "rule"'),
        ("await npc.start({ fighters, teams: 'never' })", "`teams` is a list"),
        ("await npc.start()", "list of `fighters`"),
        ("fight.roll()", "a move is next"),
        ("declared.play(declared.choose())", "dice are next"),
        ("declared.roll({ faces: [[1, 2, 3], [1, 2, 3]] })", "faces of fighter 0 must be"),
        ("declared.roll({ faces: [[1, 2, 3, 7], [1, 2, 3]] })", "from 1 to 6, not 7"),
        ("await npc.restore({})", "not a saved fight"),
        ("await npc.restore({ ...fight.save(), steps: 5 })", "damaged. It has no list of `steps`"),
        ("await npc.restore({ ...fight.save(), steps: [null] })", "damaged. A step must be an object"),
        ("await npc.restore({ ...fight.save(), opening: null })", "damaged. Its `opening` must be"),
        ("await npc.start({ ...fight.save().opening, rules: { pumps: 'false' } })", "`pumps` must be true or false"),
        (
            "await npc.start({ fighters: fighters.map((each) => ({ ...each, leader: 'false' })) })",
            "`leader` must be true or false",
        ),
        ("await npc.start({ rules: { system: 'advanced' }, fighters: armed(2.2) })", "No size has a mean of 2.2"),
        ("await npc.start({ rules: { system: 'advanced' }, fighters: armed('d6 x 2') })", "neither a size nor dice"),
    ],
)
def test_a_fight_refuses_what_is_not_open_and_stays_as_it_was(folder, mistake, cause):
    script = f"""
        const fighters = {json.dumps(DUEL)};
        const armed = (damage) => fighters.map((each) => ({{ ...each, weapons: [{{ damage }}] }}));
        const [fight, declared] = [await npc.start({{ fighters }}), await npc.start({{ fighters }})];
        while (declared.side !== null) declared.play(declared.moves[0]);
        const both = () => JSON.stringify([fight, declared].map((each) => [each.state, each.dice, each.save()]));
        const before = both();
        try {{ {mistake} }} catch (error) {{ console.log(before === both(), error.message) }}
    """
    assert re.match(f"true .*{cause}", ran_script(folder, script).stdout)


def test_a_long_gauntlet_of_a_games_own_objects_can_be_asked_about_to_the_end(folder):
    script = """
        const hero = new Proxy({ side: 0, cliches: [{ dice: 30 }], draw() {} }, {});
        const rats = Array.from({ length: 12 }, (_, i) => ({ side: 1, cliches: [{ dice: 1 }], fights_away: i }));
        const fight = await npc.start({ fighters: [hero, ...rats], seed: 1 });
        while (!fight.over) fight.side === null ? fight.roll() : fight.play(npc.choose(fight.state));
        console.log(fight.score);
    """
    assert ran_script(folder, script).stdout == "1\n"


def test_a_fight_that_an_earlier_release_saved_is_restored(folder):
    stored = read_json(STORED / "saved-fight-1.json")
    found = json.loads(evaluated(folder, f"(await npc.restore({json.dumps(stored['saved'])})).state").stdout)
    assert found == stored["state"]
