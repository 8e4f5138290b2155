"""A failure to read or write is one message and exit code 2, and nothing is lost.

Permissions would not stop root. So a full disk is a limit on the size of files, and a folder that cannot be entered is
one whose name is too long.
"""

import csv
import errno
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, redirect_stderr
from importlib import resources
from pathlib import Path

import gymnasium
import pytest

from risus_agents import load_agent, record_dataset
from risus_agents.training.recipe import Recipe
from risus_agents.training.train import train
from risus_gym import RisusError
from risus_gym.base.files import csv_text, write_files
from risus_gym.jit import cache
from risus_gym.scenario.fields import parse
from support import duel, risus

resource = pytest.importorskip("resource")

DUEL = ("A (3)", "B (2)")
BENCH = ("bench", "greedy", "random", "--only", "--scenario", "catman", "--workers", 1)
SCORECARD = ("scorecard", "greedy", "--only", "--suite", "duel", "--fights", 1, "--workers", 1)
WRITERS = [("card", *DUEL), ("lookup", *DUEL), ("train", "demo"), ("study",), BENCH, SCORECARD]
RECIPE = {"scenario": duel(3, 2), "steps": 256, "stages": 2, "envs": 8, "batch_size": 64, "layers": [8]}
SHUT = "x" * 300


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN  # or going past the limit would end the process
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def lock(monkeypatch, name):
    """As Windows does while a spreadsheet has the file open."""
    replace = Path.replace

    def unless_locked(source, target):
        if target.name == name:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", unless_locked)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def assert_refused(ran, *words):
    assert (ran.code, ran.err.count("Error: ")) == (2, 1), ran.err
    assert all(word in ran.err for word in words), ran.err


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(command, tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("loop")
    for folder in (SHUT, "file", "loop"):
        assert_refused(ran := risus(*command, "--out", tmp_path / folder / "out"), folder, "cannot be")
        assert not ran.out
    with room_for(0):
        ran = risus(*command, "--out", tmp_path / "new" / "out")
    assert_refused(ran, "out", "cannot be written")
    assert sorted(os.listdir(tmp_path)) == ["file", "loop"]


@pytest.mark.parametrize(
    "command",
    [("sheet",), ("train",), ("advise", "--scenario"), ("play", *DUEL, "--against"), ("bench", "--allow-pickle")],
    ids=" ".join,
)
def test_a_file_that_cannot_be_read_is_named(command, tmp_path):
    (tmp_path / "loop.txt").symlink_to("loop.txt")
    for path in (tmp_path / SHUT / "a.txt", tmp_path / "loop.txt"):
        assert_refused(risus(*command, path), str(path), "be read")


def test_force_replaces_no_pipe_or_device(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    assert_refused(risus("card", *DUEL, "--out", pipe, "--force"), "not an ordinary file")
    assert pipe.is_fifo()


def test_results_that_do_not_fit_are_printed_and_the_old_ones_kept(tmp_path):
    (tmp_path / "results.json").write_text("old")
    with room_for(8000):  # for all but the plot
        ran = risus(*BENCH, "--out", tmp_path, "--force")
    assert_refused(ran, "leaderboard.png")
    assert "greedy" in ran.out
    assert contents(tmp_path) == {"results.json": b"old"}


def test_a_locked_file_holds_up_no_other(tmp_path, monkeypatch):
    lock(monkeypatch, "a")
    with pytest.raises(RisusError, match=r"a: cannot be written: Access is denied\. The other files were written"):
        write_files({tmp_path / "a": "1", tmp_path / "b": "2"})
    assert contents(tmp_path) == {"b": b"2"}


@pytest.fixture(scope="module")
def whole_run(tmp_path_factory):
    train(parse(Recipe, RECIPE), folder := tmp_path_factory.mktemp("run"))
    return contents(folder)


@pytest.fixture
def half_a_run(tmp_path):
    def interrupt(steps):
        if (tmp_path / "checkpoint.pt").exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(parse(Recipe, RECIPE), tmp_path, interrupt)
    return tmp_path


def test_a_run_outlives_a_full_disk(whole_run, half_a_run, monkeypatch):
    before, tracebacks = contents(half_a_run), []
    monkeypatch.setattr(threading, "excepthook", tracebacks.append)
    for room in (0, 64, 4000):
        with room_for(room):
            ran = risus("train", half_a_run)
        assert_refused(ran, "checkpoint.pt: cannot be written")
        assert (contents(half_a_run), tracebacks) == (before, [])
    assert risus("train", half_a_run).code == 0
    assert contents(half_a_run)["curve.csv"] == whole_run["curve.csv"]


def test_a_locked_curve_does_not_stop_training(whole_run, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        lock(patch, "curve.csv")
        with pytest.warns(UserWarning, match="curve.csv: cannot be written") as warned:
            train(parse(Recipe, RECIPE), tmp_path)
    assert sum("curve.csv" in str(each.message) for each in warned) == 1
    assert load_agent(tmp_path)
    assert risus("train", tmp_path).code == 0
    assert contents(tmp_path)["curve.csv"] == whole_run["curve.csv"]


@pytest.mark.filterwarnings("ignore:.* is set to None")
def test_a_dataset_that_does_not_fit_can_be_tried_again(tmp_path, monkeypatch):
    pytest.importorskip("minari")
    env = gymnasium.make("risus_gym/Duel-v0")
    env.reset()
    for folder, room in ((SHUT, 10**9), ("datasets", 0), ("datasets", 64)):
        monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / folder))
        with pytest.raises(RisusError, match="cannot be written"), room_for(room):
            record_dataset("duel-v0", env, "greedy", episodes=1)
    assert len(record_dataset("duel-v0", env, "greedy", episodes=1)) == 1


def shell(arguments, **streams):
    """With its output buffered, as it is for most people."""
    command = f'"$0" -c "from risus_lab.cli import main; main()" {arguments}'
    environment, streams = os.environ | {"PYTHONUNBUFFERED": ""}, {"stdout": subprocess.PIPE} | streams
    ran = subprocess.run(["sh", "-c", command, sys.executable], env=environment, stderr=subprocess.PIPE, **streams)
    return ran.returncode, (ran.stdout or b"").decode(), ran.stderr.decode()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("odds 4 --json >/dev/full", "Standard output cannot be written: No space left on device."),
        ("--help >&-", "Standard output cannot be written: it is closed."),
        ("play <&-", "Standard input can't be read: it is closed."),
    ],
)
def test_a_standard_stream_that_fails_is_named(arguments, message):
    assert shell(arguments) == (2, "", f"Error: {message}\n")


def test_a_pipe_whose_reader_has_gone_ends_it_quietly_and_the_file_is_still_written(tmp_path):
    reading = "Your side: A (2)\nThe other side: B (1)\n"
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert shell(f"card 'A (2)' 'B (1)' --out '{tmp_path}/card'", stdout=pipe) == (1, "", reading)
    assert "B" in (tmp_path / "card").read_text()


@pytest.mark.parametrize("redirection", ["2>&-", "2</dev/null"])
def test_a_warning_that_cannot_be_shown_costs_no_result(redirection):
    code, out, _ = shell(f"sheet 'A (3), Questing Dice: 2' --json {redirection}")
    assert (code, bool(json.loads(out)["warnings"])) == (0, True)


def test_a_program_with_no_console_can_compile(capsys):
    with redirect_stderr(None):
        cache.show_progress("advice", 0, 2)
    assert capsys.readouterr().out == ""


def test_no_control_character_reaches_a_csv(tmp_path):
    assert csv_text([["\x1b=1+1", "a\r\nb\x07", -1]]) == "'=1+1,a b,-1\n"
    policy = tmp_path / "my\x1b[31m\x07\udcff\npolicy.npz"
    shutil.copy(resources.files("risus_agents.shipped") / "duel.npz", policy)
    for command in (BENCH, SCORECARD):
        assert risus(*command, policy, "--out", tmp_path / "out").code == 0
    tables = [path.read_text(encoding="utf-8") for path in (tmp_path / "out").glob("*.csv")]
    assert ["my\ufffd policy.npz" in table for table in tables] == [True] * 3
    assert all(cell.isprintable() for table in tables for row in csv.reader(io.StringIO(table)) for cell in row)
