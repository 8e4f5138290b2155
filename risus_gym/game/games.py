"""Many games with real dice, side by side. Scripted agents never leave the compiled loop, and others get batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from risus_gym.base.cancel import stop_if_cancelled
from risus_gym.base.records import Floats, Ints, RecordArray, distinct_rows, stack, zeros
from risus_gym.encoding.decisions import Decisions, situations_of
from risus_gym.game.agent import Agent, choices_of
from risus_gym.game.aims import scores_of
from risus_gym.game.fight import Fight, fight_batch, state_of
from risus_gym.game.players import Scripted
from risus_gym.rules.records import OVER, without_tallies
from risus_gym.rules.tables import scratch
from risus_gym.tactics.games import Game, Players, play_on
from risus_gym.tactics.styles import UNSCRIPTED

Agents = tuple[Agent, Agent]  # who play the first side and the second
NOBODY_SCRIPTED = Players()


@dataclass(frozen=True)
class Plan:
    """How typical players mean to fight. A part is None where the rules leave them no choice."""

    teams_up: bool | None = None  # whether they form a team
    goes_all_out: bool | None = None  # whether they do so when behind
    pumps: bool | None = None  # whether they do so when behind


NO_PLAN = Plan()


def style_of(agent: Agent) -> int:
    """Return the code of a scripted baseline, or `UNSCRIPTED` for any other agent."""
    return agent.style if isinstance(agent, Scripted) else UNSCRIPTED


@dataclass(frozen=True, eq=False)
class Games:
    """Games that are being played. To play them to the end, call `play`, or else answer each of the `decisions`."""

    now: Decisions  # a row for each game, whether or not it is at a decision
    notes: RecordArray  # of `Game`

    @classmethod
    def begun(cls, start: Decisions, dice: np.random.Generator) -> Self:
        """Return a game from each row, which it takes over. Each game has dice of its own."""
        games = cls(start, zeros(Game, len(start)))
        games.deal_dice(dice)
        return games

    @classmethod
    def of(cls, fight: Fight, count: int, rng: np.random.Generator) -> Self:
        """Return so many games of one fight."""
        states = stack([state_of(fight.start)]).repeat(count)
        return cls.begun(fight_batch(fight, states, rng), rng)

    @property
    def states(self) -> RecordArray:
        """Where each game stands."""
        return self.now.states

    def scores(self, side: int) -> Floats:
        """Return a side's score in each game, once they have ended."""
        return scores_of(side, self.now)

    def deal_dice(self, rng: np.random.Generator) -> None:
        """Give each game new dice, for all that it has yet to roll."""
        self.notes["dice_seed"], self.notes["other_seed"] = rng.integers(2**63, size=(2, len(self.notes)))

    def copy_of(self, rows: Ints) -> Self:
        """Return some of the games, to be played on without changing these."""
        return type(self)(self.now[rows], self.notes.take(rows))

    def decisions(self, players: Players = NOBODY_SCRIPTED) -> Iterator[Ints]:
        """Yield the rows of the games that wait for a choice, until all have ended. Answer each with `choose`."""
        while True:
            stop_if_cancelled()
            play_on(situations_of(self.now), self.notes, players, scratch.roller, scratch.tables)
            waiting = np.flatnonzero(self.states["phase"] != OVER)
            if not len(waiting):
                return
            yield waiting

    def choose(self, rows: Ints, choices: Ints) -> None:
        """Make one of the engine's choices in each of these games."""
        self.notes["choice"][rows] = choices
        self.notes["has_chosen"][rows] = True

    def leave_off(self, rows: Ints) -> None:
        """End these games where they stand. Their scores then mean nothing."""
        self.states["phase"][rows] = OVER
        self.notes["has_chosen"][rows] = False

    def decisions_of(self, side: int, other: Agent) -> Iterator[Ints]:
        """Yield the rows of the games that wait for one side, while an agent plays the other."""
        players = Players(first=style_of(other)) if side else Players(second=style_of(other))
        for waiting in self.decisions(players):
            self._ask(other, 1 - side, waiting)
            if len(own := waiting[self.states["side"][waiting] == side]):
                yield own

    def play(self, agents: Agents, plan: Plan = NO_PLAN) -> Self:
        """Play every game to its end, and return them."""
        players = Players(
            first=style_of(agents[0]),
            second=style_of(agents[1]),
            fights_apart=int(plan.teams_up is False),
            holds_back=int(plan.goes_all_out is False),
            pumps=int(plan.pumps is True),
        )
        for waiting in self.decisions(players):
            for side, agent in enumerate(agents):
                self._ask(agent, side, waiting)
        return self

    def _ask(self, agent: Agent, side: int, waiting: Ints) -> None:
        if len(rows := waiting[self.states["side"][waiting] == side]):
            self.choose(rows, choices_asking_once(agent, self.now[rows]))


def choices_asking_once(agent: Agent, batch: Decisions) -> Ints:
    """Return an agent's choices. If it is repeatable, it is asked about each situation just once."""
    plays_at_random = hasattr(agent, "probabilities")
    if plays_at_random or not getattr(agent, "repeatable", False):
        return choices_of(agent, batch)
    situations = without_tallies(batch.states, int(batch.setups["n"].max()))
    quiet_rounds = batch.states["quiet_rounds"]  # by which stalling is priced
    firsts, situation_of = distinct_rows(np.column_stack([situations, quiet_rounds, batch.which]))
    return np.asarray(choices_of(agent, batch[firsts])[situation_of])
