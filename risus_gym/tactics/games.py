"""Playing many whole games of one scenario with real dice, and noting how the first side fares in each fight."""

from typing import Annotated, NamedTuple

from risus_gym.base.limits import MAX_FIGHTERS, MAX_PER_SIDE
from risus_gym.base.records import Int8, Int16, Int32, Int64, Record, Row
from risus_gym.jit.kernel import ADVICE, FORECASTS, in_line, kernel
from risus_gym.rules.choices import first_of, rest_of
from risus_gym.rules.faces import Roller, roll
from risus_gym.rules.fighters import rows_of
from risus_gym.rules.records import OPENING, OVER, TURN, Setup, State, is_advanced, is_roll
from risus_gym.rules.steps import apply_choice, apply_roll, begin, legal
from risus_gym.rules.tables import Tables
from risus_gym.rules.turns import MOST_ROUNDS, hold_ground, pass_phase
from risus_gym.tactics.choose import choose
from risus_gym.tactics.styles import UNSCRIPTED

NEW, WAITING, ENDED = range(3)  # how far a game has got


class Styles(NamedTuple):
    """The baseline that plays each side, or `UNSCRIPTED`."""

    first: int
    second: int


class Party(Record):
    """How the first side stands at one moment."""

    total: Int16  # its dice, or in advanced combat its health
    strength: Int16  # the part of that which belongs to those who stand
    standing: Annotated[Row[Int8], MAX_PER_SIDE]  # by slot


class FightNotes(Record):
    """How one fight of a game went. It is all zeros if the game never got so far."""

    exchanges: Int32
    arriving: Party
    leaving: Party  # before any rest


class Game(Record):
    """What a game keeps besides its state."""

    dice_seed: Int64  # each game has its own dice, so that two ways of playing can meet the same luck
    other_seed: Int64  # for a baseline that plays at random
    stage: Int8
    choice: Int8  # of the side that a waiting game waits for
    called_off: Int8  # whether a fight went on for so long that it was taken never to end
    fights: Annotated[Row[FightNotes], MAX_FIGHTERS]  # by wave. Each has a foe, so there can be no more


def _note_party(setup: Setup, state: State, party: Party) -> None:
    first, stop = rows_of(setup, 0)
    for row in range(first, stop):
        fighter = state.fighters[row]
        left = fighter.health
        if not is_advanced(setup):
            left = 0
            for cliche in range(setup.sheets[row].n_cliches):
                left += fighter.dice[cliche]
        party.total += left
        if fighter.health > 0:
            party.strength += left
            party.standing[row] = 1


def _close_notes(setup: Setup, state: State, notes: FightNotes) -> None:
    _note_party(setup, state, notes.leaving)
    notes.exchanges = state.exchanges
    state.exchanges = 0


@in_line
def _proceed_noting(setup: Setup, state: State, game: Game) -> None:
    """As `proceed`, but noting how the party leaves each fight and arrives at the next."""
    while state.phase > OVER:  # the passing phases are numbered after it
        is_opening = state.phase == OPENING
        if is_opening and state.wave > 0:
            _close_notes(setup, state, game.fights[state.wave - 1])
        pass_phase(setup, state)
        if is_opening:
            _note_party(setup, state, game.fights[state.wave].arriving)


def _play(setup: Setup, styles: Styles, state: State, game: Game, roller: Roller, tables: Tables) -> int:
    """Play until the game has ended or waits for an unscripted side, and return which."""
    while True:
        _proceed_noting(setup, state, game)
        if state.phase == OVER:
            _close_notes(setup, state, game.fights[state.wave])
            return ENDED
        if is_roll(state):
            first, second = roll(setup, state, roller)
            apply_roll(setup, state, first, second)
            continue
        choices = legal(setup, state)
        style = styles.second if state.side else styles.first
        if state.phase == TURN and max(state.round, state.exchanges) >= MOST_ROUNDS:
            game.called_off = 1
            hold_ground(setup, state)
        elif not rest_of(choices):
            apply_choice(setup, state, first_of(choices))
        elif style == UNSCRIPTED:
            return WAITING
        else:
            apply_choice(setup, state, choose(style, setup, state, choices, roller, tables))


@kernel(FORECASTS, ADVICE)
def play_on(setup: Setup, styles: Styles, states: Row[State], games: Row[Game], roller: Roller, tables: Tables) -> None:
    """Take each game as far as the scripted sides can. The caller has put a `choice` into each that is waiting."""
    for i in range(len(games)):
        state = states[i]
        game = games[i]
        if game.stage == ENDED:
            continue
        if game.stage == NEW:
            begin(setup, state)
        else:
            apply_choice(setup, state, game.choice)
        roller.dice.seed = game.dice_seed
        roller.other.seed = game.other_seed
        game.stage = _play(setup, styles, state, game, roller, tables)
        game.dice_seed = roller.dice.seed
        game.other_seed = roller.other.seed
