"""The compiled step of many episodes at once, which every environment runs on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Int16, Int32, Int64, Matrix, Record, Row, size_of
from risus_gym.encoding.actions import ActionMap, choice_for, write_mask
from risus_gym.encoding.features import Places
from risus_gym.encoding.observe import observe
from risus_gym.envs.draws import GIVEN, Sampling, draw_fight
from risus_gym.jit.hashing import random_below
from risus_gym.jit.kernel import in_line, kernel
from risus_gym.jit.primitives import clear_bytes, prefetch
from risus_gym.rules.faces import Roller, roll
from risus_gym.rules.records import BOTH_FALL, OVER, FighterSetup, Setup, State, is_advanced, is_roll, state_bytes
from risus_gym.rules.steps import apply_choice, apply_roll, begin, settle
from risus_gym.rules.tables import Tables
from risus_gym.rules.turns import MOST_ROUNDS
from risus_gym.solver.keys import Layout, Slot, look_up
from risus_gym.tactics.choose import choose
from risus_gym.tactics.styles import UNSCRIPTED

RANDOM_SEAT = 2
FINISHED, AGENT, OPPONENT = range(3)  # what an episode is waiting for: a reset, or one of the two players
TERMINATED, TRUNCATED, ILLEGAL = range(3)  # the rows of `flags`
_LINE = 64  # bytes in a cache line
_SHEET_BYTES = size_of(FighterSetup)


class Settings(Record):
    """What is the same for all the episodes of an environment."""

    max_steps: Int64  # 0: no limit
    seat: Int16
    opponent: Int16  # a style
    looks_up: Int16  # whether the opponent's choices are in `Fights.replies` instead
    observing: Int16
    sampling: Sampling
    places: Places
    actions: ActionMap
    layout: Layout  # of the keys of those replies


class Episode(Record):
    """What an episode keeps besides its fight."""

    dice_seed: Int64
    other_seed: Int64
    first_seed: Int64  # from which narration rolls the same dice again
    choices: Int64
    steps: Int64
    seat: Int32
    waiting: Int32


class Fights(NamedTuple):
    """The episodes in progress, a row for each."""

    setups: Row[Setup]
    states: Row[State]
    episodes: Row[Episode]
    journal: NDArray[np.int32]  # for narration: a count, then each choice that had an alternative, while there is room
    replies: Row[Slot]


class Result(NamedTuple):
    """What a step gives."""

    observations: Matrix[np.float32]
    masks: Matrix[np.bool_]
    rewards: NDArray[np.float64]
    flags: Matrix[np.bool_]
    seats: NDArray[np.int64]


def _fetch(settings: Settings, setup: Setup, state: State, observation: NDArray[np.float32]) -> None:
    """Start loading the next episode's memory while this one is being played."""
    for offset in range(0, state_bytes(setup) + _LINE - 1, _LINE):
        prefetch(state, offset)
    for row in range(setup.n):
        for offset in range(0, _SHEET_BYTES if is_advanced(setup) else 2 * _LINE, _LINE):
            prefetch(setup.sheets[row], offset)
    for offset in range(0, 4 * settings.places.size, _LINE):
        prefetch(observation, offset)


def _start(settings: Settings, setup: Setup, state: State, episode: Episode, roller: Roller) -> None:
    if settings.sampling.kind != GIVEN:
        draw_fight(settings.sampling, setup, roller)
    episode.seat = random_below(roller.other, 2) if settings.seat == RANDOM_SEAT else settings.seat
    episode.steps = 0
    episode.first_seed = roller.dice.seed
    begin(setup, state)


def _note(journal: NDArray[np.int32], choice: int) -> None:
    if journal[0] + 1 < len(journal):
        journal[0] += 1
        journal[journal[0]] = choice


@in_line
def _play_on(
    settings: Settings, fights: Fights, setup: Setup, state: State, seat: int, roller: Roller, tables: Tables
) -> int:
    """Roll dice and play the opponent, up to the end or a choice for the caller. Returns what is legal."""
    while True:
        choices = settle(setup, state)
        if is_roll(state):
            first, second = roll(setup, state, roller)
            apply_roll(setup, state, first, second)
            continue
        if state.phase == OVER or state.side == seat:
            return choices
        if settings.opponent != UNSCRIPTED:
            choice = choose(settings.opponent, setup, state, choices, roller, tables)
        else:
            choice = look_up(settings.layout, fights.replies, state) if settings.looks_up else -1
            if choice < 0:
                return choices
        _note(fights.journal, choice)
        apply_choice(setup, state, choice)


def _report(settings: Settings, setup: Setup, state: State, episode: Episode, result: Result, i: int) -> None:
    """Write what the agent is told."""
    # A fight that ends before the agent has had a choice still takes one step, to pay its reward.
    over = state.phase == OVER and episode.steps > 0
    ended = over or 0 < settings.max_steps <= episode.steps or state.round >= MOST_ROUNDS
    episode.waiting = FINISHED if ended else AGENT
    result.seats[i] = episode.seat
    if ended:
        result.flags[TERMINATED if over else TRUNCATED, i] = True
        result.rewards[i] = (state.result - BOTH_FALL) * (1 - 2 * episode.seat) if over else 0
    if settings.observing:
        out = result.observations[i]
        clear_bytes(out, 4 * settings.places.size)
        observe(settings.places, setup, state, episode.seat, out)
    write_mask(settings.actions, state.phase, episode.choices, result.masks[i])


@kernel("this environment")
def step_all(
    settings: Settings,
    fights: Fights,
    actions: NDArray[np.int64],
    result: Result,
    rows: NDArray[np.int64],
    roller: Roller,
    tables: Tables,
) -> int:
    """Take each of these rows to the agent's next choice, and count those that wait on the opponent instead.

    An episode's entry in `actions` is the agent's action, the opponent's choice, or ignored, according
    to what it was waiting for. `rewards` and `flags` start as zeros.
    """
    waiting = 0
    for done in range(len(rows)):
        i = rows[done]
        following = rows[min(done + 1, len(rows) - 1)]
        later = rows[min(done + 2, len(rows) - 1)]
        prefetch(fights.setups[later], 0)
        if settings.observing:
            _fetch(settings, fights.setups[following], fights.states[following], result.observations[following])
        setup = fights.setups[i]
        state = fights.states[i]
        episode = fights.episodes[i]
        choice = actions[i]
        roller.dice.seed, roller.other.seed = episode.dice_seed, episode.other_seed
        if episode.waiting == AGENT:
            choice, result.flags[ILLEGAL, i] = choice_for(settings.actions, state.phase, episode.choices, choice)
            episode.steps += 1
        if episode.waiting == FINISHED:
            _start(settings, setup, state, episode, roller)
        elif state.phase != OVER:
            _note(fights.journal, choice)
            apply_choice(setup, state, choice)
        episode.choices = _play_on(settings, fights, setup, state, episode.seat, roller, tables)
        episode.dice_seed, episode.other_seed = roller.dice.seed, roller.other.seed
        if state.side != episode.seat and state.phase != OVER:
            episode.waiting = OPPONENT
            waiting += 1
        else:
            _report(settings, setup, state, episode, result, i)
    return waiting
