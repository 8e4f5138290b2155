"""Playing many games with real dice, a fight at a time, and noting how the first side fares in each fight."""

from typing import Annotated, NamedTuple

from risus_gym.base.limits import MAX_FIGHTERS, MAX_PER_SIDE
from risus_gym.base.records import Int8, Int16, Int32, Int64, Record, Row
from risus_gym.jit.kernel import ADVICE, FORECASTS, kernel
from risus_gym.rules.choices import FIGHT_APART, first_of, offers, rest_of
from risus_gym.rules.faces import Roller, roll
from risus_gym.rules.fighters import count_standing, rows_of
from risus_gym.rules.records import (
    FORM,
    OPENING,
    OVER,
    TURN,
    WIN,
    Setup,
    Situations,
    State,
    is_advanced,
    is_choice,
    is_declaring,
    is_roll,
)
from risus_gym.rules.steps import apply_choice, apply_roll, legal
from risus_gym.rules.tables import Tables
from risus_gym.rules.turns import MOST_ROUNDS, hold_ground, pass_phase
from risus_gym.tactics.choose import choose
from risus_gym.tactics.styles import TYPICAL, UNSCRIPTED
from risus_gym.tactics.typical import declare_typically


class Players(NamedTuple):
    """The baseline that plays each side, or `UNSCRIPTED`, and the plan of a first side that is `TYPICAL`."""

    first: int
    second: int
    fights_apart: int
    holds_back: int
    pumps: int


class Party(Record):
    """How the first side stands at one moment."""

    total: Int16  # its dice, or in advanced combat its health
    strength: Int16  # the part of that which belongs to those who stand
    standing: Annotated[Row[Int8], MAX_PER_SIDE]  # in the order of the scenario


class FightNotes(Record):
    """How one fight of a game went. It is all zeros if the game never got so far."""

    exchanges: Int32
    arriving: Party
    leaving: Party  # before any rest
    won: Int8
    undecided: Int8  # whether it ended with both sides standing


class Game(Record):
    """What a game keeps besides its state."""

    dice_seed: Int64  # each game has its own dice, so that two ways of playing can meet the same luck
    other_seed: Int64  # for a baseline that plays at random
    choice: Int8  # of the unscripted side that the game waits for
    called_off: Int8  # whether a fight went on for so long that it was taken never to end
    places: Annotated[Row[Int8], MAX_PER_SIDE]  # by row of the first side: that fighter's place in the scenario
    fights: Annotated[Row[FightNotes], MAX_FIGHTERS]  # by wave. Each has a foe, so there can be no more


def _note_party(setup: Setup, state: State, game: Game, party: Party) -> None:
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
            party.standing[game.places[row]] = 1


def _close_notes(setup: Setup, state: State, game: Game, notes: FightNotes) -> None:
    _note_party(setup, state, game, notes.leaving)
    notes.won = state.phase == OPENING or state.result == WIN
    notes.undecided = count_standing(setup, state, 0) > 0 and count_standing(setup, state, 1) > 0
    notes.exchanges = state.exchanges
    state.exchanges = 0


def _scripted_choice(setup: Setup, state: State, players: Players, choices: int, roller: Roller, tables: Tables) -> int:
    if state.side == 0 and players.first == TYPICAL:
        if is_declaring(state):
            return declare_typically(setup, state, choices, not players.holds_back, players.pumps != 0)
        if state.phase == FORM and players.fights_apart and offers(choices, FIGHT_APART):
            return FIGHT_APART
    return choose(players.second if state.side else players.first, setup, state, choices, roller, tables)


def _play(setup: Setup, state: State, game: Game, players: Players, roller: Roller, tables: Tables) -> None:
    """Play until this fight has ended, or waits for an unscripted side."""
    notes = game.fights[state.wave]
    if state.phase == OPENING:
        pass_phase(setup, state)
        _note_party(setup, state, game, notes.arriving)
    else:
        apply_choice(setup, state, game.choice)
    while state.phase != OVER and state.phase != OPENING:
        if is_roll(state):
            first, second = roll(setup, state, roller)
            apply_roll(setup, state, first, second)
        elif not is_choice(state):
            pass_phase(setup, state)
        elif state.phase == TURN and max(state.round, state.exchanges) >= MOST_ROUNDS:
            game.called_off = 1
            hold_ground(setup, state)
        else:
            choices = legal(setup, state)
            if not rest_of(choices):
                apply_choice(setup, state, first_of(choices))
            elif (players.second if state.side else players.first) == UNSCRIPTED:
                return
            else:
                apply_choice(setup, state, _scripted_choice(setup, state, players, choices, roller, tables))
    _close_notes(setup, state, game, notes)


@kernel(FORECASTS, ADVICE)
def play_on(
    situations: Situations, games: Row[Game], wave: int, players: Players, roller: Roller, tables: Tables
) -> None:
    """Take each game as far through this fight as the scripted sides can. Any that was waiting has its `choice`."""
    for i in range(len(games)):
        state = situations.states[i]
        game = games[i]
        if state.wave == wave and state.phase != OVER:
            roller.dice.seed = game.dice_seed
            roller.other.seed = game.other_seed
            _play(situations.setups[situations.which[i]], state, game, players, roller, tables)
            game.dice_seed = roller.dice.seed
            game.other_seed = roller.other.seed
