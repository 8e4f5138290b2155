"""What the release tests share. Like them, it uses only public names."""

import contextlib
import io
import json
import sys
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import risus_gym

STORED = Path(__file__).parent / "stored"
RECORDED = Path(__file__).parent / "recorded"
(COMMAND,) = entry_points(group="console_scripts", name="risus")
RELEASED_RULINGS = {"turn_order": "listed", "team_hits": "one"}


class Ran(NamedTuple):
    code: int
    out: str
    err: str


def run(*arguments, stdin=""):
    """Run the `risus` command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["risus", *map(str, arguments)]),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")),
        mock.patch("warnings.showwarning"),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            code = COMMAND.load()()
        except SystemExit as stop:
            code = stop.code
    return Ran(code or 0, out.getvalue(), err.getvalue())


def risus(*arguments, stdin=""):
    """The output of a command that has to succeed."""
    ran = run(*arguments, stdin=stdin)
    assert ran.code == 0, ran.err
    return ran.out


def risus_json(*arguments, stdin=""):
    return json.loads(risus(*arguments, "--json", stdin=stdin))


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def as_released(source):
    """A scenario under the team rulings of the release, which had no options for them."""
    scenario = risus_gym.load_scenario(source)
    return scenario.with_rules(
        **{key: value for key, value in RELEASED_RULINGS.items() if hasattr(scenario.rules, key)}
    )


def assert_kept(then, now, where="the result"):
    """Everything in the JSON value `then` is in `now`, whose objects may have gained keys."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where} has lost {key}"
            assert_kept(value, now[key], f"{where}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for place, value in enumerate(then):
            assert_kept(value, now[place], f"{where}[{place}]")
    elif isinstance(then, float):
        assert abs(now - then) < 1e-6, f"{where} was {then}, and is {now}"
    else:
        assert now == then, f"{where} was {then!r}, and is {now!r}"


def assert_keys(found, keys):
    assert set(keys.split()) - set(found) == set()
