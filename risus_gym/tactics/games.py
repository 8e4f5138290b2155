"""The compiled loop that plays games with real dice. `game/games.py` asks any agent that is not scripted."""

from typing import NamedTuple

from risus_gym.base.records import Int8, Int64, Record, Row
from risus_gym.jit.kernel import ADVICE, FORECASTS, kernel
from risus_gym.rules.choices import FIGHT_APART, offers
from risus_gym.rules.faces import Roller, roll
from risus_gym.rules.records import FORM, OVER, TURN, Setup, Situations, State, is_declaring, is_roll
from risus_gym.rules.steps import apply_choice, apply_roll, settle
from risus_gym.rules.tables import Tables
from risus_gym.rules.turns import MOST_ROUNDS, hold_ground
from risus_gym.tactics.choose import choose
from risus_gym.tactics.styles import TYPICAL, UNSCRIPTED
from risus_gym.tactics.typical import declare_typically


class Players(NamedTuple):
    """The baseline that plays each side, or `UNSCRIPTED`, and the plan of a first side that is `TYPICAL`."""

    first: int = UNSCRIPTED
    second: int = UNSCRIPTED
    fights_apart: int = 0
    holds_back: int = 0
    pumps: int = 0


class Game(Record):
    """What a game keeps besides its state."""

    dice_seed: Int64  # each game has its own dice, so that two ways of playing can meet the same luck
    other_seed: Int64  # for a baseline that plays at random
    has_chosen: Int8  # whether the unscripted side that the game waited for has made its `choice`
    choice: Int8
    called_off: Int8  # whether it went on for so long that it was taken never to end


def _scripted_choice(setup: Setup, state: State, players: Players, choices: int, roller: Roller, tables: Tables) -> int:
    if state.side == 0 and players.first == TYPICAL:
        if is_declaring(state):
            return declare_typically(setup, state, choices, not players.holds_back, players.pumps != 0)
        if state.phase == FORM and players.fights_apart and offers(choices, FIGHT_APART):
            return FIGHT_APART
    return choose(players.second if state.side else players.first, setup, state, choices, roller, tables)


def _play(setup: Setup, state: State, game: Game, players: Players, roller: Roller, tables: Tables) -> None:
    """Play until the game has ended, or waits for an unscripted side. An endless one goes against its aggressor."""
    if game.has_chosen:
        apply_choice(setup, state, game.choice)
        game.has_chosen = 0
    while True:
        choices = settle(setup, state)
        if state.phase == OVER:
            return
        if is_roll(state):
            first, second = roll(setup, state, roller)
            apply_roll(setup, state, first, second)
        elif state.phase == TURN and max(state.round, state.exchanges) >= MOST_ROUNDS:
            game.called_off = 1
            hold_ground(setup, state)
        elif (players.second if state.side else players.first) == UNSCRIPTED:
            return
        else:
            apply_choice(setup, state, _scripted_choice(setup, state, players, choices, roller, tables))


@kernel(FORECASTS, ADVICE)
def play_on(situations: Situations, games: Row[Game], players: Players, roller: Roller, tables: Tables) -> None:
    """Take each game as far as the dice and the scripted sides can."""
    for i in range(len(games)):
        game = games[i]
        roller.dice.seed = game.dice_seed
        roller.other.seed = game.other_seed
        _play(situations.setups[situations.which[i]], situations.states[i], game, players, roller, tables)
        game.dice_seed = roller.dice.seed
        game.other_seed = roller.other.seed
