"""A fight in progress, for the page and the terminal alike: events in, story and position out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.solution import Solution
from risus_gym.base.errors import RisusError
from risus_gym.game import narration
from risus_gym.game.agent import Agent
from risus_gym.game.fight import Option, Position, each_option, made_of, new_roller, option_by, state_of
from risus_gym.rules import records as r
from risus_gym.rules.choices import MAX_CHOICES
from risus_gym.scenario.fields import Model, Name
from risus_gym.solver.play import Odds

SEEDS = 2**53  # the whole numbers that JavaScript holds exactly
Seed = Annotated[int, Field(ge=0, lt=SEEDS)]
Roll = Literal["exchange", "amount", "initiative"]

_ROLLS: dict[int, Roll] = {r.EXCHANGE: "exchange", r.DAMAGE: "amount", r.HEAL: "amount", r.INITIATIVE: "initiative"}


class Event(Model):
    """One thing that moved a fight on. A list of these is all that it takes to replay one."""

    option: tuple[Annotated[int, Field(ge=0, lt=64)], ...] | None = None  # as `key_of` gives it
    roll: Seed | None = None
    faces: tuple[tuple[int, ...], tuple[int, ...]] | None = None  # real dice: the attacker's, the defender's
    amount: int | None = None  # real damage or healing
    order: tuple[Name, ...] | None = None  # real initiative
    auto: bool = False  # nobody was asked, so an undo goes back past it

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if sum(given is not None for given in (self.option, self.roll, self.faces, self.amount, self.order)) != 1:
            raise RisusError("an event is one of option, roll, faces, amount and order.")
        return self


@dataclass(frozen=True)
class Step:
    """An event as it was played, with any choices after it that had no alternative."""

    event: Event
    before: Position
    option: Option | None
    after: Position
    lines: tuple[str, ...]


class Session:
    """Its position is always a real choice, a roll or the end."""

    def __init__(self, adviser: Adviser, events: Iterable[Event] = ()) -> None:
        self.adviser = adviser
        self.start, self.opening = _unforced(narration.Told(adviser.fight.start, []))
        self.steps: list[Step] = []
        for event in events:
            self.apply(event)

    @property
    def position(self) -> Position:
        return self.steps[-1].after if self.steps else self.start

    @property
    def can_undo(self) -> bool:
        return any(not step.event.auto for step in self.steps)

    def apply(self, event: Event) -> Step:
        """Play an event. One that doesn't fit raises `RisusError` and changes nothing."""
        before = self.position
        if before.over:
            raise RisusError("The fight is over.")
        option = None if event.option is None else _option(before, event.option)
        after, lines = _unforced(narration.take(before, option) if option else self._rolled(before, event))
        self.steps.append(Step(event, before, option, after, lines))
        return self.steps[-1]

    def play_on(self, agents: Sequence[Agent | None], seed: int, roll: bool) -> Step | None:
        """Make the next move if it is an agent's, or the next roll if asked to. None if it is up to a person."""
        position = self.position
        rng = np.random.default_rng([seed, len(self.steps)])
        if position.side is None:
            return self.apply(Event(roll=int(rng.integers(SEEDS)), auto=True)) if roll and not position.over else None
        agent = agents[position.side]
        return None if agent is None else self.apply(Event(option=key_of(position.ask(agent, rng)), auto=True))

    def undo(self) -> None:
        """Take back the last thing that a person did, and all that followed from it."""
        if not self.can_undo:
            raise RisusError("There is nothing to undo.")
        while self.steps.pop().event.auto:
            pass

    def _rolled(self, position: Position, event: Event) -> narration.Told:
        awaited = roll_awaited(position)
        if awaited and event.roll is not None:
            return narration.roll_dice(position, new_roller(event.roll))
        if awaited == "exchange" and event.faces is not None:
            return narration.enter_faces(position, *event.faces)
        if awaited == "amount" and event.amount is not None:
            return narration.enter_amount(position, event.amount)
        if awaited == "initiative" and event.order is not None:
            told = narration.enter_order(position, event.order)
            if self.adviser.exact:
                try:
                    score(self.adviser, told.position)
                except RisusError:  # the solver holds only what can happen
                    raise RisusError("These fighters' initiative dice cannot give that order.") from None
            return told
        raise RisusError(f"Those dice are not called for here: {position.prompt}.")


def roll_awaited(position: Position) -> Roll | None:
    return _ROLLS.get(state_of(position).phase)


def absences(position: Position) -> dict[str, str]:
    """By name, why each fighter who isn't standing takes no part."""
    scenario, now = position.fight.scenario, state_of(position).wave + 1
    waves = {name: fighter.wave for name, fighter in zip(scenario.names, scenario.fighters, strict=True)}
    absent = (fighter.name for fighter in position.fighters if not fighter.standing)
    return {name: f"waiting for fight {waves[name]}" if waves[name] > now else "out" for name in absent}


def key_of(option: Option) -> tuple[int, ...]:
    """What tells an option from the others in its position. Labels can repeat."""
    return made_of(option)[1]


def score(adviser: Adviser, position: Position) -> float:
    """The score of the side listed first, if both sides play best from here."""
    if position.score is not None:
        return position.score
    judge = adviser.judge
    return judge.score(position) if isinstance(judge, Solution) else judge.odds(position).score


def seen_by(side: int, odds: Odds) -> Odds:
    """The chances of either side. `lost` stays that of the side listed first."""
    if side == 0:
        return odds
    interval = odds.interval and (1 - odds.interval[1], 1 - odds.interval[0])
    return replace(odds, win=odds.loss, loss=odds.win, interval=interval)


def _option(position: Position, key: tuple[int, ...]) -> Option:
    """The option with this key, found without listing the rest, of which there may be thousands."""
    waiting = list(key)
    option = option_by(position, lambda _: waiting.pop(0) if waiting else MAX_CHOICES, ask_if_forced=True)
    if waiting:
        raise RisusError(f"That choice is not open here: {position.prompt}.")
    return option


def _unforced(told: narration.Told) -> tuple[Position, tuple[str, ...]]:
    """On past any options that have no alternative."""
    position, lines = told.position, list(told.lines)
    while len(options := list(islice(each_option(position), 2))) == 1:
        position, more = narration.take(position, options[0])
        lines += more
    return position, tuple(lines)
