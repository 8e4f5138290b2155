"""A strategy: a plain function that is given a `Position`, and returns one of its options or None."""

import inspect
from collections import deque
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
from risus_gym.game.fight import (
    Option,
    Position,
    choices_at,
    chosen,
    fight_at,
    is_forced,
    made_of,
    position_at,
    settled,
    state_of,
)
from risus_gym.game.players import Scripted
from risus_gym.rules.records import ATTACKER, CLICHE, DEFENDER, TURN, State, is_declaring

Function = Callable[[Position], Option | None]
Who = str | Agent | Function

_MOST_REMEMBERED = 20_000  # positions


def is_strategy(function: object) -> bool:
    """Whether this is a function that needs exactly one argument."""
    if not inspect.isroutine(function):
        return False
    parameters = inspect.signature(function).parameters.values()
    named = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    return sum(each.default is each.empty for each in named) == 1


def agent_of(who: Who) -> Agent:
    """Return a built-in agent by its name, a strategy as an agent, or an agent as it is."""
    return Strategy(cast(Function, who)) if is_strategy(who) else player(cast(str | Agent, who))


class Strategy(EngineAgent):
    """A strategy as an agent. Where it returns None, `typical` chooses.

    The engine asks for an attack in up to three steps. The function is asked at the first. The later steps wait in a
    queue for each position, so that games which pass through the same one each finish the option that they began.
    """

    repeatable = None  # nobody knows whether it plays at random
    goes_by_names = True

    def __init__(self, function: Function) -> None:
        self._function = function
        self._typical = Scripted("typical")
        self._openings: dict[Position, Position] = {}  # each is its own key, so that its options are listed once
        self._waiting: dict[Position, deque[int]] = {}

    def choose(self, batch: Decisions) -> Ints:
        """Return the engine's choice for each row."""
        if len(self._openings) > _MOST_REMEMBERED:
            self._openings.clear()
            self._waiting = {position: queue for position, queue in self._waiting.items() if queue}
        choices = np.empty(len(batch), np.int64)
        for row, place in enumerate(batch.which.tolist()):
            choices[row] = self._choice(position_at(fight_at(batch, place), view(State, batch.states, row).copy()))
        return choices

    def _choice(self, position: Position) -> int:
        if queue := self._waiting.get(position):
            return queue.popleft()
        opening = _before_declaring(position)
        opening = self._openings.setdefault(opening, opening)
        steps = _real_steps(self._asked(opening) or opening.ask(self._typical))
        if position == settled(opening):  # the first real step. A solver may also ask about a later one out of turn
            for later, choice in steps.items():
                if later != position:
                    self._waiting.setdefault(later, deque()).append(choice)
        return steps.get(position, choices_at(position)[0])  # the function never leads to a position that is missing

    def _asked(self, position: Position) -> Option | None:
        try:
            option = self._function(position)
        except (Exception, SystemExit) as error:
            raise RisusError(f"{self._name}() {crash_of(error)} The position: {situation(position)}.") from error
        if option is not None and not (isinstance(option, Option) and made_of(option)[0] == position):
            code = inspect.unwrap(self._function).__code__
            given = "an option of another position" if isinstance(option, Option) else shorten(repr(option))
            raise RisusError(
                f"{self._name}(), at line {code.co_firstlineno} of {code.co_filename}, returned {given}. "
                f"It must return one of position.options, or None. The position: {situation(position)}."
            )
        return option

    @property
    def _name(self) -> str:
        return self._function.__name__


def _real_steps(option: Option) -> dict[Position, int]:
    """The engine's choice in each position on the way through an option, but for those that have no alternative."""
    step, choices = made_of(option)
    steps = {}
    for choice in choices:
        if not is_forced(step):
            steps[step] = choice
        step = chosen(step, choice)
    return steps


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
