"""The engine gives the same results as plain Python as it does compiled."""

import pytest

import transcripts
from processes import evaluate
from risus_gym import Fight


def plainly(expression):
    result, used_numba = evaluate(
        "import sys, transcripts", f"[{expression}, 'numba' in sys.modules]", NUMBA_DISABLE_JIT="1"
    )
    assert not used_numba
    return result


def test_episodes_are_the_same():
    assert plainly("transcripts.episodes()") == transcripts.episodes()


def test_solutions_are_the_same(monkeypatch):
    monkeypatch.setattr("risus_gym.jit.kernel.SMALL", 0)  # so that even small jobs are compiled here
    for plain, compiled in zip(plainly("transcripts.solutions()"), transcripts.solutions(), strict=True):
        assert plain == pytest.approx(compiled, abs=1e-12)


@pytest.mark.slow
def test_advice_play_and_environments_are_the_same_in_every_kind_of_fight(monkeypatch):
    monkeypatch.setattr("risus_gym.jit.kernel.SMALL", 0)
    assert plainly("transcripts.every_kind()") == transcripts.every_kind()


def test_the_judge_looks_further_ahead_to_the_same_move():
    move = "risus_gym.Fight('catman').start.ask('trained').label"
    assert evaluate("import risus_gym", move, NUMBA_DISABLE_JIT="1") == Fight("catman").start.ask("trained").label
