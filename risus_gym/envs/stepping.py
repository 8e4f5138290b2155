"""The compiled step of many episodes at once, which every environment runs on."""

from risus_gym.envs.actions import ACTIONS, choice_for, write_mask
from risus_gym.envs.draws import DRAW, GIVEN, draw_fight
from risus_gym.envs.features import PLACES
from risus_gym.envs.observe import observe
from risus_gym.jit import compiled
from risus_gym.rules.faces import whim
from risus_gym.rules.memory import clear_row, prefetch
from risus_gym.rules.records import DRAWN, HEAD_BYTES, OVER, ROW_BYTES, Array, Setup, State, record
from risus_gym.rules.steps import reset
from risus_gym.tactics.choose import play_on
from risus_gym.tactics.styles import UNSCRIPTED

_LINE = 64  # bytes in a cache line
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


@compiled
def _warm(setup: Setup, state: State) -> None:
    """Fetch the start of the next episode's records while this one is being played."""
    for offset in range(0, HEAD_BYTES + 2 * ROW_BYTES + _LINE, _LINE):
        prefetch(state, offset)
    for row in range(2):
        for offset in range(0, 4 * _LINE if setup.advanced else 2 * _LINE, _LINE):
            prefetch(setup.fighters[row], offset)
    prefetch(setup, 0)


@compiled
def advance(
    all_settings: Array,
    setups: Array,
    states: Array,
    episodes: Array,
    journal: Array,
    trays: Array,
    all_tables: Array,
    rows: Array,
    actions: Array,
    observations: Array,
    masks: Array,
    rewards: Array,
    flags: Array,
    last_observations: Array,
) -> int:
    """Take each of these episodes to the agent's next choice, and return how many wait on the opponent instead.

    An episode's entry in `actions` is the agent's action, the opponent's choice, or ignored, according
    to what it was waiting for.
    """
    settings, tray, tables = all_settings[0], trays[0], all_tables[0]
    waiting = 0
    for k in range(len(rows)):
        i = rows[k]
        if k + 1 < len(rows):
            _warm(setups[rows[k + 1]], states[rows[k + 1]])
        setup, state, episode = setups[i], states[i], episodes[i]
        tray.seed, tray.whim = episode.seed, episode.whim
        choice = actions[i]
        if episode.waiting != OPPONENT:
            rewards[i] = flags[TERMINATED, i] = flags[TRUNCATED, i] = flags[ILLEGAL, i] = False
        if episode.waiting == AGENT:
            choice, flags[ILLEGAL, i] = choice_for(settings.actions, state.phase, episode.choices, choice)
            episode.steps += 1
        while True:
            if episode.waiting == FINISHED:
                if settings.draw.kind != GIVEN:
                    draw_fight(settings.draw, setup, tray)
                episode.seat = whim(tray, 2) if settings.seat == RANDOM_SEAT else settings.seat
                episode.steps, episode.first_seed = 0, tray.seed
                if len(journal) > 1:  # threads share an unused journal, and writing to it would slow them all
                    journal[0] = 0
                reset(setup, state)
            if state.phase != OVER:
                opponent = settings.opponent + 0
                styles = (opponent, UNSCRIPTED) if episode.seat else (UNSCRIPTED, opponent)
                episode.choices = play_on(setup, state, choice, styles, tray, tables, journal)
            if state.phase != OVER and state.side != episode.seat:
                episode.waiting = OPPONENT
                waiting += 1
                break

            # A fight that ends before the agent has had a choice still takes one step, to pay its reward.
            over = state.phase == OVER and episode.steps > 0
            ended = over or 0 < settings.max_steps <= episode.steps
            episode.waiting = FINISHED if ended else AGENT
            if ended:
                flags[TERMINATED if over else TRUNCATED, i] = True
                rewards[i] = (state.result - DRAWN) * (1 - 2 * episode.seat) if over else 0
            again = ended and settings.same_step != 0
            if settings.observing:
                out = last_observations[i] if again else observations[i]
                clear_row(out)
                observe(settings.places, setup, state, episode.seat, out)
            if not again:
                write_mask(settings.actions, state.phase, episode.choices, masks[i])
                break
        episode.seed, episode.whim = tray.seed, tray.whim
    return waiting
