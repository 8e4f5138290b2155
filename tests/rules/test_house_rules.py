"""A change to the rules that is only half made fails loudly, and says where to finish it."""

import subprocess
import sys

import pytest

from risus_gym import Fight
from risus_gym.base.records import field_names, stack
from risus_gym.envs.constants import check_constants, duel_constants
from risus_gym.game.fight import setup_of, state_of
from risus_gym.rules import options
from risus_gym.rules.choices import WAIT
from risus_gym.rules.records import FighterState, State
from risus_gym.rules.steps import apply_choice
from risus_gym.scenario.rules import Rules
from risus_gym.solver import bounds
from support import ROOT, armed, duel, party


@pytest.mark.parametrize("record", [State, FighterState])
def test_a_new_field_of_the_state_needs_a_bound(monkeypatch, record):
    def with_fog(kind):
        return [*field_names(kind), "fog"] if kind is record else field_names(kind)

    monkeypatch.setattr(bounds, "field_names", with_fog)
    with pytest.raises(NotImplementedError, match=rf"bounds\.py must say how large {record.__name__}'s .*fog"):
        bounds.greatest_state(setup_of(Fight(duel(1, 1))))


def test_a_new_option_needs_a_field_and_a_code(monkeypatch):
    class FoggyRules(Rules):
        fog: bool = False
        mist: float = 0.5

    monkeypatch.setattr(options, "Rules", FoggyRules)
    with pytest.raises(AttributeError, match="'RuleCodes' object has no attribute 'fog'"):
        options.rule_codes(FoggyRules())
    with pytest.raises(NotImplementedError, match=r"options\.py must give mist"):
        options.code("mist", 0.5)


def test_a_new_action_needs_an_effect():
    start = Fight(duel(armed(1), 1, system="advanced") | {"first": "Red"}).start
    with pytest.raises(NotImplementedError, match=r"actions\.py must say"):
        apply_choice(setup_of(start.fight), state_of(start).copy(), WAIT + 1)


def test_a_stale_constant_is_named():
    one_against_one = Fight(duel(3, 3))
    two_against_one = Fight(party([3, 3], [4]))
    known = duel_constants(setup_of(one_against_one))
    check_constants(known, stack([setup_of(one_against_one)]), stack([state_of(one_against_one.start)]))
    with pytest.raises(AssertionError, match=r"constants\.py: .*rows"):
        check_constants(known, stack([setup_of(two_against_one)]), stack([state_of(two_against_one.start)]))


@pytest.mark.slow
def test_mypy_catches_a_misspelt_field(tmp_path):
    program = "from risus_gym.rules.records import State\nState().fighters[0].health\nState().fighters[0].helth"
    (tmp_path / "misspelt.py").write_text(program)
    command = [sys.executable, "-m", "mypy", tmp_path / "misspelt.py"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    (error,) = (line for line in done.stdout.splitlines() if "misspelt.py" in line)
    assert '"FighterState" has no attribute "helth"' in error
