"""Short ways to write the fights that tests use."""

import contextlib
import io
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import playwright

from risus_gym import Fight
from risus_gym.game.narration import enter_faces
from risus_lab.cli import main
from risus_lab.gm.session import Session

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
HELPERS = ROOT / "tests" / "helpers"
STORED = ROOT / "tests" / "stored"  # a folder for each release, named by its commit
FOUR = (
    "Ada: Axe Maiden (4), Sailor (3), Gambler (2), Poet (1)\nBryn: Hedge Wizard (4), Scholar (3), Cook (3)\n"
    "Cato: Cutpurse (4), Acrobat (4), Liar (2)\nDov: Battle Nun (3), Healer (3), Brewer (2), Gossip (2)"
)


def duel(first, second, **rules):
    """A fighter is a number of dice, a sheet, or a table of fields."""
    return {"rules": rules, "fighters": [fighter("Red", first), fighter("Blue", second)]}


def party(ours, theirs, **rules):
    reds = [fighter(name, each) | {"side": "Reds"} for name, each in zip("ABCDEF", ours, strict=False)]
    blues = [fighter(name, each) | {"side": "Blues"} for name, each in zip("UVWXYZ", theirs, strict=False)]
    return {"rules": rules, "fighters": reds + blues}


def fighter(name, given):
    fields = given if isinstance(given, dict) else {"cliches": given}
    sheet = fields["cliches"]
    return {"name": name} | fields | {"cliches": f"Fighter ({sheet})" if isinstance(sheet, int) else sheet}


def armed(dice, health=10, damage="medium", drawn=True, reach=0, **fields):
    weapon = {"name": "sword", "damage": damage, "drawn": drawn, "reach": reach}
    return {"cliches": dice, "max_health": health, "weapons": [weapon]} | fields


def labels(position):
    return [option.label for option in position.options]


def after(position, *steps):
    """Each step is an option's label, or the faces of an exchange as a pair of lists."""
    position = position if hasattr(position, "options") else Fight(position).start
    for step in steps:
        if isinstance(step, str):
            position = position.options[labels(position).index(step)].after
        else:
            position = enter_faces(position, *step).position
    return position


def session_of(adviser, events=()):
    """For a fight that is never corrected."""
    return Session(adviser.fight, lambda _: adviser, events)


def dice_of(position):
    return [sum(cliche.dice for cliche in each.cliches) for each in position.fighters]


def assert_near(scores, expected):
    """Within four standard errors."""
    assert abs(np.mean(scores) - expected) < 4 * np.std(scores) / np.sqrt(len(scores)) + 1e-9


# What a command says while it makes the user wait, which depends on the machine and its cache.
WAITING = re.compile(r"^(risus-gym: compil(ing|ed) .*|[\w ]+: \d+% done\.)\n", re.M)


class Ran(NamedTuple):
    code: int
    out: str
    err: str


def risus(*arguments, stdin=None):
    """The command, run in this process."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    typed = sys.stdin if stdin is None else io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
    with (
        mock.patch.object(sys, "argv", ["risus", *map(str, arguments)]),
        mock.patch.object(sys, "stdin", typed),
        mock.patch("warnings.showwarning"),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    return Ran(code, out.getvalue(), WAITING.sub("", err.getvalue()))


def output(*arguments, stdin=None):
    """Of a command that has to succeed."""
    ran = risus(*arguments, stdin=stdin)
    assert ran.code == 0, ran.err
    return ran.out


def answer(*arguments, stdin=None):
    return json.loads(output(*arguments, "--json", stdin=stdin))


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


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


NODE_FOLDER = Path(playwright.__file__).parent / "driver"  # Playwright brings its own


def node(*arguments):
    program = shutil.which("node", path=NODE_FOLDER)
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False)
