"""Valid scenarios of every kind, thrown at advice, play and the environments."""

import pytest

from any_fights import KINDS, any_fight
from properties import check_advice, check_play, check_two_sided_env, check_vector_env

pytestmark = [pytest.mark.parametrize("kind", KINDS), pytest.mark.parametrize("seed", range(3))]
MAX_STATES = 30_000  # about half of the fights are within it


def test_advice(kind, seed):
    check_advice(any_fight(kind, seed), MAX_STATES)


@pytest.mark.slow
def test_play(kind, seed):
    check_play(any_fight(kind, seed), MAX_STATES, seed, turns=8)


@pytest.mark.slow
def test_environments(kind, seed):
    check_vector_env(any_fight(kind, seed), seed, steps=20)
    check_two_sided_env(any_fight(kind, seed), seed, steps=40)
