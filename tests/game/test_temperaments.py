"""Temperaments, alone and with a level."""

import pickle

import gymnasium
import numpy as np
import pytest

from risus_agents import grade, load_agent
from risus_gym import Fight, RisusError, advise
from risus_gym.game.built_in import parts_of
from risus_gym.game.sense import Prospects, Temperament, weighed
from risus_gym.game.temperaments import blend
from risus_lab.research.bench.temperaments import measured
from support import armed, duel, party

FIGHTS = [
    duel("A (4), B (3), C (2)", "A (4), B (3), C (2)"),
    duel("A (5), B (3)", 4),
    party([3, 3], [4, 2]),
    duel(armed(4, 7), armed(3, 9), system="advanced"),
]


@pytest.mark.slow
def test_each_moves_its_own_measure_and_pays_for_it(monkeypatch):
    monkeypatch.setattr("risus_lab.research.bench.temperaments._GAMES", 4000)  # so few fights need more games of each
    found = measured(["perfect", "reckless", "cowardly", "vicious"], FIGHTS).mean(axis=0)
    exchanges, _, lost, felled, given_up = (found[1:] - found[0]).T
    assert exchanges[0] < -0.1
    assert lost[1] < -1
    assert felled[2] > 1
    assert (given_up > 0).all()


@pytest.mark.parametrize("name", ["vicious novice", "Novice, Vicious", "vicious-novice", "novice+vicious", "vici nov"])
def test_names_combine_however_they_are_written(name):
    assert parts_of(name) == (["vicious"], "novice")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("reckless greedy", "greedy cannot have a temperament"),
        ("novice expert", "names both novice and expert"),
        ("viscous novice", 'Did you mean "vicious"'),
    ],
)
def test_a_bad_name_says_why(name, cause):
    with pytest.raises(RisusError, match=cause):
        load_agent(name)


def test_no_temperament_leaves_scores_alone_and_a_closed_choice_stays_closed():
    prospects = Prospects(*np.array([[0.5, 0.4, -np.inf], [2.0, 1.0, 0.0], [0.1, 0.2, 1.0], [0.5, 0.7, 1.0]]))

    def preferences(temperament):
        return weighed(prospects, np.zeros(3, bool), np.zeros(3), temperament)[0]

    assert preferences(Temperament()).tolist() == [0.5, 0.4, -np.inf]
    for names in (["reckless"], ["cowardly"], ["vicious"], ["reckless", "vicious"]):
        assert preferences(blend(names)).argmax() == 1


def test_a_level_adds_its_slips():
    assert grade("reckless novice", FIGHTS[:1]).regret > grade("reckless", FIGHTS[:1]).regret > 0


def test_they_play_wherever_an_agent_is_asked_for():
    assert advise(FIGHTS[1], against="cowardly casual").odds.score > advise(FIGHTS[1]).odds.score
    start = Fight("boss-and-horde").start
    assert start.ask(pickle.loads(pickle.dumps(load_agent("vicious trained"))), 0).label in [
        option.label for option in start.options
    ]
    env = gymnasium.make("risus_gym/Duel-v0", opponent="reckless expert")
    _, info = env.reset(seed=0)
    assert env.step(int(info["action_mask"].argmax()))[1] in (-1, 0, 1)


def test_a_run_folder_with_such_a_name_is_still_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reckless").mkdir()
    with pytest.raises(RisusError, match="finished training run"):
        load_agent("reckless")
