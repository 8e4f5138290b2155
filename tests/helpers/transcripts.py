"""Seeded episodes and exact solutions as plain data, for comparing one way of running the engine with another."""

import zlib

import gymnasium
import numpy as np

from any_fights import KINDS, any_fight
from properties import check_advice, check_play, check_two_sided_env, check_vector_env
from risus_gym import Fight, solve
from risus_gym.game.fight import setup_of
from risus_gym.solver.size import rough_size
from support import armed, duel, party

FIGHTS = [
    duel({"cliches": "A (3), B [2]", "inappropriate": ["B"], "lucky_shots": 1}, "C (2d10)", pumps=True, ties="both"),
    duel(armed(2, 3, "small", drawn=False), armed(1, 2, "small", reach=1), system="advanced", zones=2)
    | {"first": "Red"},
    party([2, 1], [2]),
]


def episodes():
    """For each environment, a checksum of everything that each step gives."""
    steps = {}
    for name in ("Duel-v0", "AdvancedDuel-v0", "Party-v1"):
        env, rng = gymnasium.make_vec(f"risus_gym/{name}", 4), np.random.default_rng(0)
        info, steps[name] = env.reset(seed=0)[1], []
        for _ in range(25):
            *arrays, info = env.step((rng.random(info["action_mask"].shape) + info["action_mask"]).argmax(axis=1))
            steps[name].append(zlib.crc32(b"".join(each.tobytes() for each in (*arrays, info["action_mask"]))))
    return steps


def solutions():
    return [[each.states, each.score(), each.odds().exchanges, each.best().label] for each in map(solve, FIGHTS)]


def _small(kind):
    """Of a few fights of this kind, the one nearest to 300 states."""
    fights = (any_fight(kind, seed, most=1, health=1) for seed in range(12))
    return min(fights, key=lambda fight: abs(np.log(rough_size(setup_of(Fight(fight))) / 300)))


def every_kind():
    """Advice and play get small fights, since plain Python is slow. Estimates may round another way."""
    found = {}
    for seed, kind in enumerate(KINDS):
        small, usual = _small(kind), any_fight(kind, 0)
        exact, score = check_advice(small, max_states=3000)
        found[kind] = [exact and round(score, 9), check_play(small, 3000, seed, turns=1)]
        found[kind] += [check_vector_env(usual, seed, steps=10), check_two_sided_env(usual, seed, steps=20)]
    return found
