"""A change to the rules that is only half made fails loudly, and says where to finish it."""

import subprocess
import sys

import pytest

from processes import ROOT, copy_of_the_game, run

SOLVE = "import risus_gym, support; risus_gym.solve(support.duel(1, 1))"
FLEE = """
import risus_gym, support
fight = support.duel(support.armed(1), 1, system="advanced") | {"first": "Red"}
[option.after for option in risus_gym.Fight(fight).start.options]
"""
NAME_FLEE = ("rules/choices.py", '"dodge", "wait")', '"dodge", "wait", "flee")')
NUMBER_FLEE = ("rules/choices.py", "DODGE, WAIT =", "DODGE, WAIT, FLEE =")
OFFER_FLEE = ("rules/actions.py", "| only(WAIT)", "| only(WAIT) | only(WAIT + 1)")


def added_before(name, line, new):
    return name, f"    {line}", f"    {new}\n    {line}"


def option(declaration):
    return added_before("scenario/rules.py", "pumps: bool", declaration)


HALF_MADE = {
    "a field of the state": (SOLVE, [added_before("rules/records.py", "spilling: Int16", "fog: Int16")], "bounds.py"),
    "a field of a fighter": (SOLVE, [added_before("rules/records.py", "dodging: Int16", "fled: Int16")], "bounds.py"),
    "an option without a field": (SOLVE, [option("fog: bool = False")], "'RuleCodes' object has no attribute 'fog'"),
    "an option without a code": (
        SOLVE,
        [option("fog: float = 0.5"), added_before("rules/options.py", "pumps: Int8", "fog: Int8")],
        "options.py must give fog",
    ),
    "an action without a number": (FLEE, [NAME_FLEE], "too many values to unpack"),
    "an action without an effect": (FLEE, [NAME_FLEE, NUMBER_FLEE, OFFER_FLEE], "actions.py must say"),
}


@pytest.mark.parametrize(("program", "edits", "complaint"), HALF_MADE.values(), ids=HALF_MADE)
def test_a_half_made_change_fails_loudly(tmp_path, program, edits, complaint):
    done = run(program, copy_of_the_game(tmp_path, *edits), NUMBA_DISABLE_JIT="1")
    assert done.returncode == 1
    assert complaint in done.stderr.splitlines()[-1]


def test_mypy_catches_a_misspelt_field(tmp_path):
    program = "from risus_gym.rules.records import State\nState().fighters[0].health\nState().fighters[0].helth"
    (tmp_path / "misspelt.py").write_text(program)
    command = [sys.executable, "-m", "mypy", tmp_path / "misspelt.py"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    (error,) = (line for line in done.stdout.splitlines() if "misspelt.py" in line)
    assert '"FighterState" has no attribute "helth"' in error
