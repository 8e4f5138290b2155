"""A fight and its positions: the plain, immutable face of the engine."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from risus_gym.base.errors import RisusError
from risus_gym.game.wording import Cast, Status, Step, describe, status
from risus_gym.rules import records as r
from risus_gym.rules.records import STATE, Array, State
from risus_gym.rules.setup import build_setup
from risus_gym.rules.steps import reset, step
from risus_gym.scenario.load import ScenarioLike, load_scenario

if TYPE_CHECKING:
    from risus_gym.game.agent import Agent


class Fight:
    """A scenario, ready to play."""

    def __init__(self, scenario: ScenarioLike) -> None:
        self.scenario = load_scenario(scenario)
        self._setup = build_setup(self.scenario)
        self._cast = Cast(self.scenario, self._setup)

    @cached_property
    def start(self) -> "Position":
        """The position before anything has been chosen or rolled."""
        state = np.zeros(1, STATE)[0]
        reset(self._setup, state)
        return Position(self, state, 0)._stepped(0)


@dataclass(frozen=True, eq=False)
class Option:
    """One whole thing that a side can do, such as an attack with its cliché, target and pump."""

    label: str
    after: "Position" = field(repr=False)
    all_out: bool
    inappropriate: str | None  # the inappropriate cliché that it uses, which takes a good description
    _choices: tuple[int, ...] = field(repr=False)
    _decider: str = field(repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Position:
    """A moment in a fight: a side has options, or dice are to be rolled, or it is over."""

    fight: Fight
    _state: State
    _legal: int  # the engine's choices, as bits
    _via: tuple[State, int] | None = None  # the last real choice since any roll, and where it was made

    @property
    def side(self) -> int | None:
        """The side that has options here: 0 is the side listed first."""
        return int(self._state["side"]) if self._legal else None

    @property
    def over(self) -> bool:
        return self._phase == r.OVER

    @property
    def score(self) -> float | None:
        """Once it is over: 1 if the side listed first won, 0 if it lost, a half if both fell."""
        return int(self._state["result"]) / r.WIN if self.over else None

    @property
    def fighters(self) -> tuple[Status, ...]:
        """How each fighter stands, side 0 first."""
        return tuple(status(self.fight._cast, self._state, row) for row in range(self.fight._setup["n"]))

    @property
    def prompt(self) -> str:
        """What is happening, in a few words."""
        return self.fight._cast.prompt(self._state)

    @cached_property
    def options(self) -> tuple[Option, ...]:
        return tuple(self._options())

    def roll(self, seed: int | np.random.Generator | None = None) -> "Position":
        """The position after rolling the dice that are next: an exchange, damage, healing or initiative."""
        from risus_gym.game.narration import new_tray, roll_dice

        if self.over or self._legal:
            raise RisusError(f"There is nothing to roll. {self.prompt}.")
        return roll_dice(self, new_tray(int(np.random.default_rng(seed).integers(2**63)))).position

    def ask(self, agent: "str | Agent", seed: int | np.random.Generator | None = None) -> Option:
        """The option that an agent takes here."""
        from risus_gym.game.agent import option_of
        from risus_gym.game.players import player

        if not self._legal:
            raise RisusError(f"Nobody has a choice here. {self.prompt}.")
        return option_of(player(agent), self, np.random.default_rng(seed))

    def __repr__(self) -> str:
        return f"<Position: {self.prompt}>"

    @property
    def _phase(self) -> int:
        return int(self._state["phase"])

    @property
    def _choices(self) -> list[int]:
        return [choice for choice in range(self._legal.bit_length()) if self._legal >> choice & 1]

    @property
    def _forced(self) -> bool:
        return self._legal.bit_count() == 1

    def _states(self) -> Array:
        """A copy of its state, as an array of one."""
        return np.array([self._state], STATE)

    def _stepped(self, first: int, second: int = 0) -> "Position":
        """After one of the engine's choices or rolls."""
        if self._legal and not self._legal >> first & 1:
            raise RisusError(f"That choice is not open here: {self.prompt}.")
        state = self._states()[0]
        choices = step(self.fight._setup, state, first, second, False)
        via = self._via if self._forced else (self._state, first) if self._legal else None
        return Position(self.fight, state, choices, via)

    def _settled(self) -> "Position":
        """After any choices that have no alternative."""
        position = self
        while position._forced:
            position = position._stepped(position._choices[0])
        return position

    def _goes_on(self, choice: int) -> bool:
        """Whether this choice is only the start of an option."""
        return self._phase == r.CLICHE or (self._phase == r.TURN and choice < r.DRAW)

    def _options(self, made: tuple[int, ...] = ()) -> Iterator[Option]:
        for choice in self._choices:
            if self._goes_on(choice):
                yield from self._stepped(choice)._options((*made, choice))
            else:
                yield self._completing((*made, choice))

    def _completing(self, choices: tuple[int, ...]) -> Option:
        """The option whose last choice is made here."""
        label, all_out, odd = describe(self.fight._cast, Step(self._state, choices[-1]))
        return Option(label, self._stepped(choices[-1]), all_out, odd, choices, self.fight._cast.decider(self._state))

    def _option_by(self, choose: Callable[["Position"], int]) -> Option:
        """The option that results from asking for each real choice in turn."""
        position, made = self, []
        while True:
            made.append(position._choices[0] if position._forced else choose(position))
            if not position._goes_on(made[-1]):
                return position._completing(tuple(made))
            position = position._stepped(made[-1])
