"""The occasions on which a card is read, and who and what is in view at each."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from risus_gym.base.records import Bools, Ints, RecordArray
from risus_gym.encoding.decisions import Decisions
from risus_gym.game.wording import FightNames
from risus_gym.rules.choices import attacking, only
from risus_gym.rules.records import ATTACKER, BOOST, CONTRIBUTE, is_advanced

LAST = 1 << 30  # a rank that is never the least, if there is any other


class When(IntEnum):
    """The phases in which a side decides, with the defender's two after the attacker's."""

    TURN = 0
    ATTACK = 1
    ATTACK_BOOST = 2
    DEFENCE = 3
    DEFENCE_BOOST = 4
    FORM = 5
    CONTRIBUTE = 6
    LEAD = 7
    BLOW = 8
    REGROUP = 9


BOOSTS = (When.ATTACK_BOOST, When.DEFENCE_BOOST)
DEFENDING = (When.DEFENCE, When.DEFENCE_BOOST)


class Voice(NamedTuple):
    """Whom a part of the card speaks to: NPCs who are alike in every way, or the whole side as a team."""

    name: str
    rows: tuple[int, ...]
    team: bool = False


def whens_of(states: RecordArray) -> Ints:
    """Return the `When` of each state."""
    is_the_attackers = (states["phase"] <= BOOST) & (states["role"] == ATTACKER)
    return np.where(is_the_attackers, states["phase"], states["phase"] + len(DEFENDING))


def deciders(states: RecordArray) -> Ints:
    """Return the row of the fighter who decides in each state."""
    return np.asarray(states["who"][np.arange(len(states)), states["role"]])


def is_for_the_team(states: RecordArray, side: int) -> Bools:
    """Return whether each decision is the whole side's, and not one fighter's."""
    return np.where(states["phase"] <= BOOST, states["teamed"][:, side] > 0, states["phase"] != CONTRIBUTE)


@dataclass(frozen=True)
class Scene:
    """Decisions that one voice makes on one occasion. Each array here has an entry for each decision."""

    names: FightNames
    side: int
    voice: Voice
    when: When
    decisions: Decisions
    legal: Ints  # sets of choices

    @property
    def advanced(self) -> bool:
        """Whether the fight is advanced combat."""
        return is_advanced(self.names.setup)

    @property
    def states(self) -> RecordArray:
        """The state in each decision."""
        return self.decisions.states

    @property
    def sheets(self) -> Any:
        """By setup and row. The foes' differ from one setup to another if the card is for unknown characters."""
        return self.decisions.setups["sheets"]

    def rows(self, side: int) -> range:
        """Return the rows of a side's fighters."""
        return range(self.names.setup.rows[side], self.names.setup.rows[side + 1])

    def field(self, name: str, rows: Ints) -> Ints:
        """Return a field of the fighter who is in `rows` for each decision."""
        return np.asarray(self.states["fighters"][name][np.arange(len(rows)), rows])

    def of_side(self, name: str, side: int) -> Ints:
        """Return a field of all a side's fighters, by decision and slot."""
        rows = self.rows(side)
        return np.asarray(self.states["fighters"][name][:, rows.start : rows.stop], np.int64)

    def declared(self, name: str) -> Ints:
        """Return the decider's own part of a field that has one for each role."""
        return np.asarray(self.states[name][:, int(self.when in DEFENDING)])

    def always(self, choice: int) -> Ints:
        """Return the same choice for every decision."""
        return np.full(len(self.legal), choice)

    def allows(self, choices: Ints) -> Bools:
        """Return whether each decision's choice is legal."""
        return self.legal & only(choices.astype(np.int64)) > 0

    @cached_property
    def me(self) -> Ints:
        """The row of whoever decides: for a team, its leader."""
        return np.asarray(self.states["leader"][:, self.side]) if self.voice.team else deciders(self.states)

    @cached_property
    def foe(self) -> Ints:
        """The row of the other fighter in an exchange; on a turn, the weakest target; otherwise the strongest foe."""
        if When.ATTACK <= self.when <= When.DEFENCE_BOOST:
            return np.asarray(self.states["who"][:, int(self.when not in DEFENDING)])
        return self.rows(1 - self.side).start + self.target(weakest=self.when == When.TURN)

    def target(self, weakest: bool) -> Ints:
        """The slot of the foe with the least health and then dice, or the most dice. Those in reach come first."""
        health = self.of_side("health", 1 - self.side)
        dice = self.of_side("dice", 1 - self.side).max(axis=2)
        rank = 100 * health + dice if weakest else -dice
        if self.when == When.TURN:
            attacks = only(attacking(np.arange(health.shape[1])))
            in_reach = self.legal[:, None] & attacks > 0
            rank = np.where(in_reach, rank, rank + 100_000)
        return np.asarray(np.where(health > 0, rank, LAST).argmin(axis=1))

    @cached_property
    def members(self) -> Ints:
        """By decision and slot, the dice in the cliché that each brought to the team. The fallen have none."""
        brought = self.of_side("contributed", self.side)[:, :, None]
        dice = np.take_along_axis(self.of_side("dice", self.side), brought, axis=2)[:, :, 0]
        return np.where(self.of_side("health", self.side) > 0, dice, 0)

    @cached_property
    def helpers(self) -> Ints:
        """By decision and slot, the dice in the cliché that each helper brought to the team. The leader has none."""
        return np.where(np.array(self.rows(self.side)) == self.me[:, None], 0, self.members)

    @cached_property
    def rating(self) -> Ints:
        """The dice in the cliché that the decider has declared."""
        return np.asarray(self.field("dice", self.me)[np.arange(len(self.me)), self.declared("cliche")], np.int64)
