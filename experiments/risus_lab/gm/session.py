"""A fight in progress, for the page and the terminal alike: events in, story and position out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.solution import Solution, play_of
from risus_gym.base.errors import RisusError
from risus_gym.game import narration
from risus_gym.game.agent import Agent
from risus_gym.game.changes import broken_teams, hits_to_land, movements, stage
from risus_gym.game.fight import Fight, Option, Position, each_option, setup_of, state_of
from risus_gym.game.hands import Hand, hands, roll_awaited
from risus_gym.game.levels import Noisy
from risus_gym.game.moves import Move, move_of, option_for
from risus_gym.game.narration import Faces, enter_initiative, still_to_roll
from risus_gym.game.players import Optimal
from risus_gym.rules.faces import new_roller
from risus_gym.scenario.fields import Model, Name
from risus_gym.solver.play import Odds
from risus_lab.gm.corrections import Correction, corrected
from risus_lab.gm.released import moves_numbered

SEEDS = 2**53  # the whole numbers that JavaScript holds exactly
Seed = Annotated[int, Field(ge=0, lt=SEEDS)]
STAY_TOGETHER = Move("stay_together")


class Event(Model):
    """One thing that moved a fight on. A list of these is all that it takes to replay one."""

    option: Move | tuple[Annotated[int, Field(ge=0)], ...] | None = None  # numbers are those of version 0.1
    roll: Seed | None = None
    faces: tuple[tuple[int, ...], ...] | None = None  # real dice, for each of the hands awaited
    amount: int | None = None  # the total of real damage or healing
    order: tuple[Name, ...] | None = None  # the result of real initiative
    correction: Correction | None = None
    auto: bool = False  # nobody was asked, so an undo goes back past it

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        kinds = self.option, self.roll, self.faces, self.amount, self.order, self.correction
        if sum(given is not None for given in kinds) != 1:
            raise RisusError("an event is one of option, roll, faces, amount, order and correction.")
        return self


@dataclass(frozen=True)
class Step:
    """An event as it was played, with any choices after it that had no alternative."""

    event: Event
    before: Position
    option: Option | None
    after: Position
    lines: tuple[str, ...]

    @property
    def news(self) -> tuple[str, ...]:
        """Its lines, without saying that a team stays together."""
        return self.lines[1:] if self.event.option == STAY_TOGETHER else self.lines


class Session:
    """A fight after these events. Its position is always a real choice, a roll or the end.

    After a correction, positions belong to a new `Fight`. `adviser_for` gives any fight's adviser when it is needed.
    """

    def __init__(self, fight: Fight, adviser_for: Callable[[Fight], Adviser], events: Iterable[Event] = ()) -> None:
        self.adviser_for = adviser_for
        self.start, self.opening = _unforced(narration.Told(fight.start, []))
        self.steps: list[Step] = []
        for event in events:
            self.apply(event)

    @property
    def position(self) -> Position:
        """Where the fight stands now."""
        return self.steps[-1].after if self.steps else self.start

    @property
    def positions(self) -> list[Position]:
        """The start, and where each step led."""
        return [self.start, *(step.after for step in self.steps)]

    @property
    def this_fights_start(self) -> Position:
        """The earliest position since the last correction, and since the last fight of a gauntlet began."""
        now = self.position
        return next(at for at in self.positions if at.fight is now.fight and state_of(at).wave == state_of(now).wave)

    @property
    def adviser(self) -> Adviser:
        """The adviser for where the fight stands now."""
        return self.adviser_for(self.position.fight)

    def score(self, position: Position) -> float:
        """Return the score of the side listed first, if both sides play best from one of this session's positions."""
        return self.adviser_for(position.fight).valuation.score(position) if position.score is None else position.score

    @property
    def can_undo(self) -> bool:
        """Whether a person has done anything that could be taken back."""
        return any(not step.event.auto for step in self.steps)

    @property
    def hands(self) -> list[Hand]:
        """What real dice would have to roll now."""
        if roll_awaited(self.position) == "initiative":
            return still_to_roll(self.position, self._tied_rolls())
        return hands(self.position)

    @property
    def which_hit(self) -> str | None:
        """Such as "Hit 2 of 3", if damage is to be rolled for one of several."""
        position = self.position
        if roll_awaited(position) != "amount":
            return None
        role = state_of(position).role
        earlier = takewhile(lambda s: hits_to_land(s.before) and state_of(s.before).role == role, reversed(self.steps))
        done = len(list(earlier))
        left = hits_to_land(position)
        return f"Hit {done + 1} of {done + left}" if left and done + left > 1 else None

    def apply(self, event: Event) -> Step:
        """Play an event. One that doesn't fit raises `RisusError` and changes nothing."""
        before = self.position
        if before.over:
            raise RisusError("The fight is over.")
        if event.correction:
            self.steps.append(Step(event, before, None, *_unforced(self._corrected(event.correction))))
            return self.steps[-1]
        option = None if event.option is None else _option(before, event.option)
        after, lines = _unforced(narration.take(before, option) if option else self._rolled(before, event))
        if hit := self.which_hit:
            lines = (f"{hit}: {lines[0]}", *lines[1:])
        lines = (lines[0], *movements(before, after), *lines[1:])
        self.steps.append(Step(event, before, option, after, lines))
        return self.steps[-1]

    def play_on(self, agents: Sequence[Agent | None], seed: int, roll: bool) -> Step | None:
        """Make the next move if it is an agent's, or the next roll if asked to. None if it is up to a person."""
        position = self.position
        rng = np.random.default_rng([seed, len(self.steps)])
        if position.side is None:
            if position.over or not roll:
                return None
            return self.apply(Event(roll=int(rng.integers(SEEDS)), auto=True))
        agent = agents[position.side]
        if agent is None:
            return None
        if isinstance(agent, Optimal | Noisy) and isinstance(solution := self.adviser.valuation, Solution):
            agent.solved.take(bytes(setup_of(position.fight)), play_of(solution))  # or it would solve the fight again
        return self.apply(Event(option=move_of(position.ask(agent, rng)), auto=True))

    def undo(self) -> None:
        """Take back the last thing that a person did, and all that followed from it."""
        if not self.can_undo:
            raise RisusError("There is nothing to undo.")
        while self.steps.pop().event.auto:
            pass

    def _corrected(self, correction: Correction) -> narration.Told:
        fight, line = corrected(self.position, self.this_fights_start, correction)
        after = fight.start
        if after.over:
            return narration.Told(after, [line, f"{after.prompt}."])
        if state_of(after).wave > 0:
            return narration.Told(after, [line, f"That fight is won. {stage(after)}"])
        return narration.Told(after, [line, *broken_teams(self.position, after)])

    def _tied_rolls(self) -> list[Faces]:
        """The real rolls so far of an initiative that is not yet settled."""
        tied = takewhile(lambda step: step.before is step.after, reversed(self.steps))
        return [step.event.faces or () for step in reversed(list(tied))]

    def _rolled(self, position: Position, event: Event) -> narration.Told:
        awaited = roll_awaited(position)
        if awaited == "initiative" and event.amount is None:
            return self._initiative(position, event)
        if awaited and event.roll is not None:
            return narration.roll_dice(position, new_roller(event.roll))
        if awaited and event.faces is not None:
            return narration.enter_faces(position, *event.faces)
        if awaited == "amount" and event.amount is not None:
            return narration.enter_amount(position, event.amount)
        raise RisusError(f"Those dice are not called for here: {position.prompt}.")

    def _initiative(self, position: Position, event: Event) -> narration.Told:
        rolls = self._tied_rolls()
        if event.faces is not None:
            return enter_initiative(position, [*rolls, event.faces])
        if event.roll is not None and not rolls:
            return narration.roll_dice(position, new_roller(event.roll))
        if event.roll is not None:  # real dice have placed the others, so only those tied are rolled for
            rng = np.random.default_rng(event.roll)
            while tied := still_to_roll(position, rolls):
                rolls.append([rng.integers(1, hand.sides + 1, hand.dice).tolist() for hand in tied])
            return enter_initiative(position, rolls)
        told = narration.enter_order(position, event.order or ())
        if self.adviser.exact:
            try:
                self.score(told.position)
            except RisusError:  # the solver holds only what can happen
                raise RisusError("These fighters' initiative dice cannot give that order.") from None
        return told


def seen_by(side: int, odds: Odds) -> Odds:
    """Return the odds as either side sees them. `lost` stays that of the side listed first."""
    if side == 0:
        return odds
    interval = odds.interval and (1 - odds.interval[1], 1 - odds.interval[0])
    return replace(odds, win=odds.loss, loss=odds.win, interval=interval)


def _option(position: Position, given: Move | tuple[int, ...]) -> Option:
    for move in [given] if isinstance(given, Move) else moves_numbered(given):
        if option := option_for(position, move):
            return option
    raise RisusError(f"That choice is not open here: {position.prompt}.")


def _unforced(told: narration.Told) -> tuple[Position, tuple[str, ...]]:
    """On past any options that have no alternative."""
    position = told.position
    lines = list(told.lines)
    while len(options := list(islice(each_option(position), 2))) == 1:
        position, more = narration.take(position, options[0])
        lines += more
    return position, tuple(lines)
