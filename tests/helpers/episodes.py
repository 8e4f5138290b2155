"""Seeded play, reduced to digests."""

import hashlib
import random

import gymnasium
import numpy as np

from risus_gym.encoding.decisions import actions_for
from risus_gym.envs.stepping import AGENT, TERMINATED
from risus_gym.game.agent import choices_of
from risus_gym.rules.records import OVER

SEED, STEPS, ENVS, VECTOR_STEPS = 11, 300, 16, 40


def any_legal():
    """A chooser of random legal actions. Python, unlike NumPy, promises the same numbers in every version."""
    rng = random.Random(SEED)
    return lambda _, masks: np.array([np.flatnonzero(mask)[int(rng.random() * mask.sum())] for mask in masks])


def best_of(policy):
    return lambda observations, masks: np.where(masks, policy.logits(observations), -np.inf).argmax(axis=1)


def digest(values):
    """To four places, so that a float's last bit doesn't count. The offset keeps simple fractions off the edges."""
    whole = np.floor(np.asarray(values, np.float64) * 10_000 + 0.371).astype("<i8")
    return hashlib.sha256(whole.tobytes()).hexdigest()[:12]


def _digests(steps):
    parts = ("observations", "masks", "actions", "rewards", "endings")
    return {part: digest(values) for part, values in zip(parts, zip(*steps, strict=True), strict=True)}


def single(env_id, choose, **arguments):
    """Episodes from one seeded reset and the unseeded ones that follow it."""
    env = gymnasium.make(f"risus_gym/{env_id}", **arguments)
    observation, info = env.reset(seed=SEED)
    steps = []
    for _ in range(STEPS):
        seat, action = info["seat"], int(choose(observation[None], info["action_mask"][None])[0])
        after, reward, terminated, truncated, told = env.step(action)
        steps.append(((observation, after), info["action_mask"], (seat, action), reward, (terminated, truncated)))
        observation, info = env.reset() if terminated or truncated else (after, told)
    return _digests(steps)


def vector(env_id, choose, **arguments):
    envs = gymnasium.make_vec(f"risus_gym/{env_id}", ENVS, **arguments)
    observations, info = envs.reset(seed=SEED)
    steps = []
    for _ in range(VECTOR_STEPS):
        actions = choose(observations, info["action_mask"])
        after, rewards, terminated, truncated, told = envs.step(actions)
        steps.append((observations, info["action_mask"], actions, rewards, (terminated, truncated)))
        observations, info = after, told
    return _digests(steps)


def both(env_id, **arguments):
    return {"single": single(env_id, any_legal(), **arguments), "vector": vector(env_id, any_legal(), **arguments)}


def of_policy(env_id, policy, **arguments):
    """A policy in the learner's seat, and then as the opponent."""
    return {
        "learner": vector(env_id, best_of(policy), **arguments),
        "opponent": vector(env_id, any_legal(), opponent=policy, **arguments),
    }


def scores_in_env(spec, agent, opponent, count, seat):
    """The agent's score in each of so many episodes, as the environment's own step pays it."""
    episodes = spec.episodes(count, threads=1, observing=False, seat=seat)
    episodes.play_against([opponent])
    episodes.seed(seat)
    episodes.reset()
    scores, rows = np.zeros(count), np.arange(count)
    while len(rows):
        actions = np.zeros(count, np.int64)
        if len(choosing := rows[episodes.states["phase"][rows] != OVER]):
            batch = episodes.batch(choosing)
            actions[choosing] = actions_for(batch, choices_of(agent, batch))
        result = episodes.step(actions, rows)
        scores[result.flags[TERMINATED]] = (result.rewards[result.flags[TERMINATED]] + 1) / 2
        rows = rows[episodes.waiting[rows] == AGENT]
    return scores
