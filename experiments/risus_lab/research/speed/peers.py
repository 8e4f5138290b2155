"""The environments against Pgx's poker games, on the CPU. Needs the pgx extra.

The work is that of the part `envs`, and [Pgx](https://github.com/sotetsuk/pgx) has as many envs. Its step is compiled
and vectorised by JAX, with automatic resets. Each of its steps counts, whichever player moves, while ours include the
opponent's moves and count only the agent's.
"""

import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec

import numpy as np

from risus_gym.envs import ENV_IDS
from risus_lab.research.speed.measure import Measurement, by_turns
from risus_lab.research.speed.stepping import ENVS, vector_rate

_PEERS = {"duel": "kuhn_poker", "party": "leduc_holdem"}
_STEPS = 30


def _pgx_rate(game: str) -> Callable[[], float]:
    """Decisions a second under random legal play, compiled and vectorised with automatic resets, as Pgx advises."""
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(game)
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    key = jax.device_put(jax.random.PRNGKey(0), jax.devices("cpu")[0])
    state = jax.vmap(env.init)(jax.random.split(key, ENVS))
    keys = list(jax.random.split(key, (_STEPS, ENVS)))
    rng = np.random.default_rng(0)

    def rate() -> float:
        nonlocal state
        spent = 0.0
        for step_keys in keys:
            mask = np.asarray(state.legal_action_mask)
            actions = (rng.random(mask.shape, np.float32) + mask).argmax(axis=1).astype(np.int32)
            start = time.perf_counter()
            state = jax.block_until_ready(step(state, actions, step_keys))
            spent += time.perf_counter() - start
        return ENVS * _STEPS / spent

    rate()
    return rate


def pgx_games() -> Iterator[Measurement]:
    """Time two environments, each against a game of Pgx."""
    if not find_spec("pgx"):
        return
    for kind, game in _PEERS.items():
        ours, theirs = by_turns(49, vector_rate(ENV_IDS[kind]), _pgx_rate(game))
        yield Measurement(f"{ENV_IDS[kind]}, against Pgx's {game}", ours, theirs, "steps/s", ours / theirs)
