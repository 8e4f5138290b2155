"""The compiled step of many episodes at once, which every environment runs on."""

from typing import NamedTuple

from risus_gym.compiler.intrinsics import clear_row, prefetch
from risus_gym.encoding.actions import ACTIONS, choice_for, write_mask
from risus_gym.encoding.features import PLACES
from risus_gym.encoding.observe import observe
from risus_gym.envs.crew import hand_in, take_lot
from risus_gym.envs.draws import DRAW, GIVEN, draw_fight
from risus_gym.envs.playing import play_on
from risus_gym.jit import compiled
from risus_gym.rules.faces import whim
from risus_gym.rules.records import DRAWN, HEAD_BYTES, OVER, ROW_BYTES, SHEET, Array, Record, Setup, State, record
from risus_gym.rules.steps import reset

_LINE = 64  # bytes in a cache line
_SHEET_BYTES = SHEET.itemsize
RANDOM_SEAT = 2
FINISHED, AGENT, OPPONENT = range(3)  # what an episode is waiting for: a reset, or one of the two players

SETTINGS = record(
    max_steps="i8",  # 0: no limit
    seat="i2",
    opponent="i2",  # a style
    same_step="i2",  # an episode that ends starts again within the step
    observing="i2",
    draw=DRAW,
    places=PLACES,
    actions=ACTIONS,
)
EPISODE = record(
    seed="i8",
    whim="i8",
    first_seed="i8",  # from which narration rolls the same dice again
    choices="i8",
    steps="i8",
    seat="i4",
    waiting="i4",
)
TERMINATED, TRUNCATED, ILLEGAL = range(3)  # the rows of `flags`


class Result(NamedTuple):
    """What a step gives."""

    observations: Array
    masks: Array
    rewards: Array
    flags: Array  # TERMINATED, TRUNCATED and ILLEGAL
    seats: Array
    last_observations: Array  # with same-step resets: valid for the episodes that ended


@compiled
def _warm(settings: Record, setup: Setup, state: State, observation: Array) -> None:
    """Fetch the next episode's memory while this one is being played."""
    for offset in range(0, HEAD_BYTES + setup.n * ROW_BYTES + _LINE - 1, _LINE):
        prefetch(state, offset)
    for row in range(setup.n):
        for offset in range(0, _SHEET_BYTES if setup.advanced else 2 * _LINE, _LINE):
            prefetch(setup.fighters[row], offset)
    for offset in range(0, 4 * settings.places.size, _LINE):
        prefetch(observation, offset)


@compiled
def _start(settings: Record, setup: Setup, state: State, episode: Record, tray: Record, journal: Array) -> None:
    if settings.draw.kind != GIVEN:
        draw_fight(settings.draw, setup, tray)
    episode.seat = whim(tray, 2) if settings.seat == RANDOM_SEAT else settings.seat
    episode.steps, episode.first_seed = 0, tray.seed
    if len(journal) > 1:  # threads share an unused journal, and writing to it would slow them all
        journal[0] = 0
    reset(setup, state)


@compiled
def _report(settings: Record, setup: Setup, state: State, episode: Record, result: Result, i: int) -> bool:
    """Write what the agent is told, and return whether the episode starts again within the step."""
    # A fight that ends before the agent has had a choice still takes one step, to pay its reward.
    over = state.phase == OVER and episode.steps > 0
    ended = over or 0 < settings.max_steps <= episode.steps
    episode.waiting, result.seats[i] = FINISHED if ended else AGENT, episode.seat
    if ended:
        result.flags[TERMINATED if over else TRUNCATED, i] = True
        result.rewards[i] = (state.result - DRAWN) * (1 - 2 * episode.seat) if over else 0
    again = ended and settings.same_step != 0
    if settings.observing:
        out = result.last_observations[i] if again else result.observations[i]
        clear_row(out, settings.places.size)
        observe(settings.places, setup, state, episode.seat, out)
    write_mask(settings.actions, state.phase, episode.choices, result.masks[i])
    return bool(again)


@compiled
def advance(
    board: Array,
    hand: int,
    all_settings: Array,
    setups: Array,
    states: Array,
    episodes: Array,
    journal: Array,
    rows: Array,
    actions: Array,
    observations: Array,
    masks: Array,
    rewards: Array,
    flags: Array,
    seats: Array,
    last_observations: Array,
    trays: Array,
    all_tables: Array,
) -> None:
    """Take each of these episodes to the agent's next choice, counting those that wait on the opponent instead.

    An episode's entry in `actions` is the agent's action, the opponent's choice, or ignored, according
    to what it was waiting for. `rewards` and `flags` start as zeros.
    """
    settings, tray, tables = all_settings[0], trays[0], all_tables[0]
    result = Result(observations, masks, rewards, flags, seats, last_observations)
    start, stop = take_lot(board, hand)
    while start < stop:
        k, waiting = start, 0
        while k < stop:
            i, following, later = rows[k], rows[min(k + 1, len(rows) - 1)], rows[min(k + 2, len(rows) - 1)]
            prefetch(setups[later], 0)
            _warm(settings, setups[following], states[following], observations[following])
            setup, state, episode, choice = setups[i], states[i], episodes[i], actions[i]
            tray.seed, tray.whim = episode.seed, episode.whim
            if episode.waiting == AGENT:
                choice, flags[ILLEGAL, i] = choice_for(settings.actions, state.phase, episode.choices, choice)
                episode.steps += 1
            elif episode.waiting == FINISHED:
                _start(settings, setup, state, episode, tray, journal)
            if state.phase != OVER:
                episode.choices = play_on(setup, state, choice, episode.seat, settings.opponent, tray, tables, journal)
            episode.seed, episode.whim = tray.seed, tray.whim
            if state.side != episode.seat and state.phase != OVER:
                episode.waiting = OPPONENT
                waiting += 1
                k += 1
            elif not _report(settings, setup, state, episode, result, i):
                k += 1
        hand_in(board, stop - start, waiting)
        start, stop = take_lot(board, hand)
