"""What holds for advice, play and the environments in any valid fight. Each check returns what it saw."""

import contextlib
import io
import json
import warnings
import zlib
from unittest import mock

import gymnasium
import numpy as np
import pytest

from risus_gym import Fight, advise, load_scenario
from risus_gym.analysis.adviser import Adviser
from risus_gym.base.sense import DRASTIC_GAIN, NEAR_ENOUGH, NEAR_ENOUGH_IF_ESTIMATED
from risus_gym.envs import aec
from risus_gym.game.built_in import player
from risus_gym.game.fight import is_drastic_option
from risus_lab.gm.review import review
from risus_lab.gm.sparring.bout import play_bout
from support import session_of

STALLING = ("wait", "dodge", "retreat", "draw")  # an estimate may rank these below an option that scores less
BUDGET = 1  # the fewest playouts that an estimate makes


def check_advice(scenario, max_states):
    advice = advise(scenario, max_states=max_states, budget=BUDGET)
    json.dumps(advice.to_dict(), allow_nan=False)
    assert advice.headline.endswith(".")
    assert advice.why.endswith(".")
    for odds in (advice.odds, *(odds for outlook in advice.outlooks for _, odds in outlook.options)):
        assert odds.win + odds.draw + odds.loss == pytest.approx(1)
        assert min(odds.win, odds.draw, odds.loss, odds.exchanges) > -1e-6
    for outlook in advice.outlooks:
        scores = [odds.score for _, odds in outlook.options]
        assert scores[1:] == pytest.approx(sorted(scores[1:], reverse=True))
        for option, odds in outlook.options[1:]:
            has_a_price = not advice.exact and option.action in STALLING
            near_enough = NEAR_ENOUGH if advice.exact else NEAR_ENOUGH_IF_ESTIMATED
            given_up = near_enough + (DRASTIC_GAIN if is_drastic_option(option) else 0)
            first = outlook.options[0][1]
            assert odds.score <= (first.interval[1] if has_a_price else first.score) + given_up
        assert {option.label for option, _ in outlook.options} <= {option.label for option in outlook.position.options}
    return [advice.exact, advice.odds.score]


def check_play(scenario, max_states, seed, turns):
    """Someone types at random, and then leaves."""
    rng, side = np.random.default_rng(seed), seed % 2
    session = session_of(Adviser(Fight(scenario), max_states=max_states, budget=BUDGET))
    typed = io.StringIO("\n".join(["h", *rng.choice(["1", "1", "1", "2", "2", "3", "s", "t", "u"], turns)]))
    with mock.patch("sys.stdin", typed), contextlib.redirect_stdout(io.StringIO()) as told:
        play_bout(session, side, player(str(rng.choice(["random", "greedy", "underdog"]))), seed)
    account = review(session, side)
    assert account.start + account.luck + account.choices + account.foes_choices + account.noise == pytest.approx(
        account.end
    )
    assert session.position.over != ("You leave the fight" in told.getvalue())
    assert session_of(session.adviser, [step.event for step in session.steps]).position == session.position
    return told.getvalue().partition("\nReview")[0] if session.adviser.exact else None


def check_vector_env(scenario, seed, steps):
    rules = {"system": load_scenario(scenario).rules.system}
    with warnings.catch_warnings(action="error"):
        env = gymnasium.make_vec("risus_gym/Party-v1", 4, scenario=scenario, rules=rules, seat="random")
    rng, (_, info), checksum = np.random.default_rng(seed), env.reset(seed=seed), 0
    for _ in range(steps):
        assert info["action_mask"].any(axis=1).all()
        actions = (rng.random(info["action_mask"].shape) + info["action_mask"]).argmax(axis=1)
        observations, rewards, terminated, _, info = env.step(actions)
        assert observations in env.observation_space
        assert set(rewards[terminated]) <= {-1, 0, 1}
        assert not rewards[~terminated].any()
        assert not info["illegal_action"].any()
        checksum = zlib.crc32(observations.tobytes() + rewards.tobytes(), checksum)
    return checksum


def check_two_sided_env(scenario, seed, steps):
    env = aec.env("Party-v1", scenario=scenario, strict=True, render_mode="ansi")
    env.reset(seed=seed)
    rng = np.random.default_rng(seed)
    for agent in env.agent_iter(steps):
        seen, _, terminated, truncated, _ = env.last()
        assert seen in env.observation_space(agent)
        if terminated or truncated:
            break
        env.step(rng.choice(np.flatnonzero(seen["action_mask"])))
        assert sum(env.rewards.values()) == 0
    return env.render()
