"""Many games of one scenario, side by side. Scripted agents never leave the compiled engine."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from risus_gym.analysis.orders import fight_in, setups_in
from risus_gym.base.cancel import stop_if_cancelled
from risus_gym.base.records import Ints, RecordArray, zeros
from risus_gym.encoding.envelope import envelope_for
from risus_gym.game.agent import Agent, choices_of
from risus_gym.game.fight import Batch, Fight, setup_of
from risus_gym.game.players import Scripted
from risus_gym.rules.records import OPENING, OVER, TALLY_BYTES, Situations, State, state_bytes
from risus_gym.rules.tables import scratch
from risus_gym.tactics.games import Game, Players, play_on
from risus_gym.tactics.styles import UNSCRIPTED

Agents = tuple[Agent, Agent]  # who play the first side and the second


@dataclass(frozen=True)
class Plan:
    """How typical players mean to fight. A part is None where the rules leave them no choice."""

    teams_up: bool | None = None
    goes_all_out: bool | None = None  # when behind
    pumps: bool | None = None  # when behind


def style_of(agent: Agent) -> int:
    """Return the code of a scripted baseline, or `UNSCRIPTED` for any other agent."""
    return agent.style if isinstance(agent, Scripted) else UNSCRIPTED


@dataclass(frozen=True, eq=False)
class Games:
    """Games that are played a fight at a time. `which`, `states` and `notes` have a row for each."""

    fight: Fight
    setups: RecordArray  # of that fight, in different orders
    fight_of: Callable[[int], Fight]  # by place in `setups`, for an agent that asks for a `Position`
    which: NDArray[np.int64]
    states: RecordArray
    notes: RecordArray  # of `Game`

    @classmethod
    def begun(cls, fight: Fight, orders: Ints, rng: np.random.Generator) -> Self:
        """Return a game in each of these orders, about to open its first fight."""
        setups, distinct, which = setups_in(fight, orders)
        states = zeros(State, len(orders))
        states["phase"] = OPENING
        notes = zeros(Game, len(orders))
        party_size = setup_of(fight).rows[1]
        notes["places"][:, :party_size] = orders[:, :party_size]
        games = cls(fight, setups, cache(lambda place: fight_in(fight, distinct[place])), which, states, notes)
        games.deal_dice(rng)
        return games

    def deal_dice(self, rng: np.random.Generator) -> None:
        """Give each game dice of its own, for all that it has yet to roll."""
        self.notes["dice_seed"], self.notes["other_seed"] = rng.integers(2**63, size=(2, len(self.notes)))

    def copy_of(self, rows: Ints) -> Self:
        """Return some of the games, to be played on without changing these."""
        return replace(self, which=self.which[rows], states=self.states.take(rows), notes=self.notes.take(rows))

    def still_in(self, wave: int) -> Ints:
        """Return the rows of the games that have reached this fight of a gauntlet, and have not finished it."""
        return np.flatnonzero((self.states["wave"] == wave) & (self.states["phase"] != OVER))

    def play(self, wave: int, agents: Agents, plan: Plan, rng: np.random.Generator) -> None:
        """Play one fight to its end, in each game that has reached it. `rng` is for agents that play at random."""
        fights_apart = int(plan.teams_up is False)
        holds_back = int(plan.goes_all_out is False)
        players = Players(style_of(agents[0]), style_of(agents[1]), fights_apart, holds_back, int(plan.pumps is True))
        situations = Situations(self.setups, self.which, self.states)
        while len(self.still_in(wave)):
            stop_if_cancelled()
            play_on(situations, self.notes, wave, players, scratch.roller, scratch.tables)
            waiting = self.still_in(wave)
            for side, agent in enumerate(agents):
                rows = waiting[self.states["side"][waiting] == side]
                if len(rows):
                    self.notes["choice"][rows] = self._choices(agent, rows, rng)

    def _choices(self, agent: Agent, rows: Ints, rng: np.random.Generator) -> Ints:
        """An agent that always makes the same choice in a situation is asked about each just once."""
        setup = setup_of(self.fight)
        states = self.states.take(rows)
        batch = Batch(rng, envelope_for(setup), self.setups, self.which[rows], states, self.fight_of)
        if hasattr(agent, "probabilities") or not getattr(agent, "repeatable", False):
            return choices_of(agent, batch)
        situations = states.view(np.int16).reshape(len(rows), -1)[:, TALLY_BYTES // 2 : state_bytes(setup) // 2]
        keys = np.column_stack([situations, states["quiet_rounds"], batch.which])  # stalling has a price by the quiet
        _, firsts, situation_of = np.unique(_as_one_value(keys), return_index=True, return_inverse=True)
        return np.asarray(choices_of(agent, batch[firsts])[situation_of])


def _as_one_value(rows: Ints) -> RecordArray:
    """NumPy tells long rows apart far more quickly as plain bytes."""
    return rows.view(f"V{rows[0].nbytes}").ravel()
