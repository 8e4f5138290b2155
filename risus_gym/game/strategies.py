"""A strategy: a plain function that is given a `Position`, and returns one of its options or None."""

import inspect
from collections.abc import Callable
from typing import cast

import numpy as np

from risus_gym.base.errors import RisusError, crash_of
from risus_gym.base.records import Ints, view
from risus_gym.base.text import shorten
from risus_gym.encoding.decisions import Decisions
from risus_gym.game.agent import Agent, EngineAgent
from risus_gym.game.built_in import player
from risus_gym.game.changes import situation
from risus_gym.game.fight import Option, Position, chosen, fight_at, made_of, position_at, settled, state_of
from risus_gym.game.players import Scripted
from risus_gym.rules.records import ATTACKER, CLICHE, DEFENDER, TURN, State, is_declaring

Function = Callable[[Position], Option | None]
Who = str | Agent | Function

_MOST_REMEMBERED = 20_000  # positions
_LEFT_TO_TYPICAL = -1


def is_strategy(function: object) -> bool:
    """Whether this is a function that needs exactly one argument."""
    if not inspect.isroutine(function):
        return False
    return sum(each.default is each.empty for each in inspect.signature(function).parameters.values()) == 1


def agent_of(who: Who) -> Agent:
    """Return a built-in agent by its name, a strategy as an agent, or an agent as it is."""
    return Strategy(cast(Function, who)) if is_strategy(who) else player(cast(str | Agent, who))


class Strategy(EngineAgent):
    """A strategy as an agent. Where it returns None, `typical` chooses.

    The engine asks for an attack in up to three steps. The function is asked at the first, and the rest are remembered.
    """

    repeatable = None  # nobody knows whether it plays at random
    goes_by_names = True

    def __init__(self, function: Function) -> None:
        self._function = function
        self._openings: dict[Position, Position] = {}  # each is its own key, so that its options are listed once
        self._steps: dict[Position, int] = {}

    def choose(self, batch: Decisions) -> Ints:
        """Return the engine's choice for each row."""
        if len(self._openings) > _MOST_REMEMBERED:
            self._openings.clear()
        choices = np.empty(len(batch), np.int64)
        for row, place in enumerate(batch.which.tolist()):
            choices[row] = self._choice(position_at(fight_at(batch, place), view(State, batch.states, row).copy()))
        if len(left := np.flatnonzero(choices == _LEFT_TO_TYPICAL)):
            choices[left] = Scripted("typical").choose(batch[left])
        return choices

    def _choice(self, position: Position) -> int:
        opening = _before_declaring(position)
        opening = self._openings.setdefault(opening, opening)
        if position not in self._steps or position == settled(opening):
            self._remember(position, opening, self._asked(opening))
        return self._steps[position]

    def _remember(self, position: Position, opening: Position, option: Option | None) -> None:
        if len(self._steps) > _MOST_REMEMBERED * 10:
            self._steps.clear()
        self._steps[position] = _LEFT_TO_TYPICAL  # unless the option leads through it
        step = opening
        for choice in made_of(option)[1] if option else ():
            self._steps[step] = choice
            step = chosen(step, choice)

    def _asked(self, position: Position) -> Option | None:
        try:
            option = self._function(position)
        except Exception as error:
            raise RisusError(f"{self._name}() {crash_of(error)} The position: {situation(position)}.") from error
        if option is not None and not (isinstance(option, Option) and made_of(option)[0] == position):
            code = self._function.__code__
            given = "an option of another position" if isinstance(option, Option) else shorten(repr(option))
            raise RisusError(
                f"{self._name}(), at line {code.co_firstlineno} of {code.co_filename}, returned {given}. "
                f"It must return one of position.options, or None. The position: {situation(position)}."
            )
        return option

    @property
    def _name(self) -> str:
        return self._function.__name__


def _before_declaring(position: Position) -> Position:
    """The position in which the option that is half made was begun: the start of a turn, or of a defence."""
    state = state_of(position).copy()
    if not is_declaring(state):
        return position
    state.cliche[state.role] = 0
    state.phase = CLICHE
    if state.role == ATTACKER:
        state.phase = TURN
        state.all_out = state.who[DEFENDER] = 0
    return position_at(position.fight, state)
