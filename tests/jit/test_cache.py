"""The cache of compiled code can never hurt, and the wait for the compiler is told truly."""

import os
import shutil
import sys
import time
from unittest import mock

import gymnasium
import numpy as np
import pytest

import transcripts
from processes import copy_of_the_game, evaluate, run
from risus_gym.base.records import Int16, Record
from risus_gym.jit import cache, kernel
from risus_gym.jit.constants import constants
from support import risus


class Dice(Record):
    count: Int16


def doubled(dice: Dice) -> int:
    return 2 * dice.count


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RISUS_CACHE_DIR", str(tmp_path / "cache"))
    cache.warn_unsaved.cache_clear()
    return tmp_path / "cache"


@pytest.fixture
def new_process(capsys):
    """Calls a function as a new process would, with nothing loaded, and gives its result and what was said."""

    def call(function=doubled):
        dice = Dice()
        dice.count = 3
        with mock.patch.dict("risus_gym.jit.kernel._groups"):
            return kernel.kernel("a test")(function)(dice), capsys.readouterr().err

    return call


def test_the_first_run_says_that_it_compiles_and_the_second_is_silent(folder, new_process):
    result, said = new_process()
    assert result == 6
    assert said.splitlines() == [
        "risus-gym: compiling the engine for a test, which can take a minute. Later runs will not wait for this.",
        "risus-gym: compiled 1 of 1.",
    ]
    assert new_process() == (6, "")


def test_a_terminal_gets_one_line_that_counts_up(folder, capsys, monkeypatch):
    monkeypatch.setattr(sys, "__stderr__", sys.stderr)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    for done in range(3):
        cache.show_progress("a test", done, 2)
    counted = capsys.readouterr().err.split("\n")[1]
    assert counted.split("\r") == [f"risus-gym: compiled {done} of 2." for done in range(3)]


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_file_is_compiled_again_and_mended(folder, new_process, share):
    new_process()
    (path,) = folder.iterdir()
    os.truncate(path, int(share * path.stat().st_size))
    result, said = new_process()
    assert (result, "compiling" in said) == (6, True)
    assert new_process() == (6, "")


def test_a_folder_that_cannot_be_used_gets_one_note_and_no_promise(folder, new_process):
    folder.write_text("a file, and not a folder")
    result, said = new_process()
    assert result == 6
    assert f"could not be saved in {folder}" in said
    assert "Later runs" not in said
    assert "could not be saved" not in new_process()[1]
    assert folder.read_text() == "a file, and not a folder"
    refused = risus("compile")
    assert (refused.code, "RISUS_CACHE_DIR" in refused.err) == (2, True)


def test_a_full_disk_gets_a_note_and_an_answer(folder, new_process):
    with mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")):
        result, said = new_process()
    assert (result, "could not be saved" in said) == (6, True)
    assert list(folder.iterdir()) == []


def test_old_versions_are_pruned_and_nothing_else_is(folder):
    def aged(name, days):
        (folder / name).touch()
        os.utime(folder / name, (time.time() - days * 86400,) * 2)

    folder.mkdir(parents=True, exist_ok=True)
    for version in range(4):
        aged(f"step.{version}.kernel", 10 - version)
    aged("other.0.kernel", 30)
    aged("forgotten.0.kernel", 100)
    aged("notes.txt", 100)
    cache.save("step", "4", b"code")
    kept = {"step.2.kernel", "step.3.kernel", "step.4.kernel", "other.0.kernel", "notes.txt"}
    assert {path.name for path in folder.iterdir()} == kept


def test_builds_with_other_constants_never_share_code(folder):
    for _ in range(2):  # compiled, then loaded
        build = kernel.Kernel(doubled, ("builds",)).unchecked
        assert [build(constants(Dice, count=count))(Dice()) for count in (1, 2)] == [2, 4]


def test_an_edit_to_a_callee_in_another_file_is_compiled(folder, new_process):
    def caller_of(body):
        callee = {"Dice": Dice}
        exec(f"def pool(dice: Dice) -> int:\n    return {body}", callee)
        caller = {"Dice": Dice, "pool": callee["pool"], "__name__": "caller"}
        exec("def total(dice: Dice) -> int:\n    return pool(dice)", caller)
        return caller["total"]

    assert new_process(caller_of("dice.count + 1"))[0] == 4
    assert new_process(caller_of("dice.count + 1")) == (4, "")
    assert new_process(caller_of("dice.count + 2"))[0] == 5


def test_only_an_edit_to_the_engine_changes_its_version(tmp_path):
    def version(name, *edits):
        imports = "from risus_gym.jit.fingerprint import fingerprint\nfrom risus_gym.solver.explore import explore"
        return evaluate(imports, "fingerprint(explore.function, (), None)", copy_of_the_game(tmp_path / name, *edits))

    before = version("unchanged")
    assert version("reader", ("sheets/reader.py", "def read_sheet(", "NEW = 1\n\n\ndef read_sheet(")) == before
    assert version("rules", ("rules/pools.py", "DODGE_DICE = 2", "DODGE_DICE = 3")) != before


def test_each_environment_runs_its_own_code_when_imported_from_a_zip(tmp_path):
    expected = transcripts.episodes()
    archive = shutil.make_archive(tmp_path / "game", "zip", copy_of_the_game(tmp_path / "copy"))
    source, played = evaluate("import risus_gym, transcripts", "[risus_gym.__file__, transcripts.episodes()]", archive)
    assert source.startswith(archive)
    assert played == expected


def test_a_read_only_action_array_compiles_nothing():
    env, actions = gymnasium.make_vec("risus_gym/Duel-v0", 3), np.zeros(3, np.int64)
    env.reset(seed=0)
    expected = env.step(actions)[0]
    env.reset(seed=0)
    actions.flags.writeable = False
    with mock.patch.object(kernel.Kernel, "compile", side_effect=AssertionError):
        np.testing.assert_array_equal(env.step(actions)[0], expected)


def test_the_first_example_needs_no_compiler(folder):
    program = "import sys, risus_gym; risus_gym.advise('catman'); sys.exit('numba' in sys.modules)"
    assert run(program).returncode == 0
    assert not folder.exists()


def test_after_risus_compile_no_kind_of_advice_waits():
    assert "compiled for advice" in risus("compile").out
    program = """
import risus_gym
for name in ("starting-characters", "bob-and-randy", "two-against-an-ogre", "gauntlet"):
    risus_gym.advise(name)
risus_gym.advise("two-against-an-ogre", max_states=1)
"""
    done = run(program)
    assert (done.returncode, done.stderr) == (0, "")
