"""Aims: what a side wants at the end of a fight. Rewards, training, best replies and cards all use `worth`."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from risus_gym.base.errors import RisusError, at
from risus_gym.base.names import find
from risus_gym.base.records import Bools, Floats, Ints
from risus_gym.base.text import clean, shorten
from risus_gym.encoding.decisions import Decisions
from risus_gym.game.fight import Fight, fight_at
from risus_gym.rules.options import ADVANCED
from risus_gym.rules.records import WIN
from risus_gym.rules.setup import fighter_rows
from risus_gym.scenario.references import find_fighters

WIN_THE_FIGHT, PROTECT, FELL, CLOSE = KINDS = ("win", "protect", "fell", "close")
FIGHTING_ON = 0.1  # of the score is added to any aim, so that a side never gives up
MOST_WORTH = 1 + FIGHTING_ON
_WISH = re.compile(r"(?P<kind>[^=:]*)(?:=(?P<name>.*?))?(?::\s*(?P<weight>-?[\d.]+(?:e[-+]?\d+)?))?", re.DOTALL)


class Wish(NamedTuple):
    """One part of an aim."""

    kind: str
    name: str | None  # of whom to protect or to fell: a fighter, or a group
    weight: float

    def __str__(self) -> str:
        named = f"{self.kind}={self.name}" if self.name else self.kind
        return named if self.weight == 1 else f"{named}:{self.weight:g}"


@dataclass(frozen=True)
class Aim:
    """One or more wishes, which count by their weights."""

    wishes: tuple[Wish, ...]

    def __str__(self) -> str:
        return ", ".join(map(str, self.wishes))


AimLike: TypeAlias = Aim | str | Sequence[str] | Mapping[str, float]


def read_aim(given: AimLike) -> Aim:
    """Return an aim from text such as "protect=Priest" or "close:2", a list of those, or a table of their weights.

    Raises `RisusError` if it is none of these.
    """
    if isinstance(given, Aim):
        return given
    if isinstance(given, Mapping):
        given = [f"{wish}:{weight}" for wish, weight in given.items()]
    texts = [given] if isinstance(given, str) else given
    if not (isinstance(texts, Sequence) and texts and all(isinstance(text, str) for text in texts)):
        raise RisusError(f'an aim is text such as "protect=Priest", or a list of such, not {shorten(repr(given))}.')
    return Aim(tuple(map(_read_wish, texts)))


def _read_wish(text: str) -> Wish:
    parts = _WISH.fullmatch(clean(text[:1000]))
    if not parts:
        raise RisusError(f'"{shorten(text)}" is no aim. Write such as protect=Priest, or with a weight, close:2.')
    kind = KINDS[find(parts["kind"], KINDS, "aim")]
    name = (parts["name"] or "").strip() or None
    if kind in (PROTECT, FELL) and not name:
        raise RisusError(f"the aim {kind} needs a name, as in {kind}=Priest.")
    if kind in (WIN_THE_FIGHT, CLOSE) and name:
        raise RisusError(f"the aim {kind} takes no name. For a weight, write {kind}:2.")
    try:
        weight = float(parts["weight"] or 1)
    except ValueError:
        weight = math.nan
    if not 0 < weight < math.inf:
        raise RisusError(f'a weight is a number above 0, not "{shorten(parts["weight"])}".')
    return Wish(kind, name, weight)


def rows_named(wish: Wish, fight: Fight, side: int) -> list[int]:
    """Return the rows of those whom a side's wish names. Raises `RisusError` unless they are on the right side."""
    if wish.name is None:
        return []
    scenario = fight.scenario
    their_side = side if wish.kind == PROTECT else 1 - side
    with at(f"{wish.kind}={shorten(wish.name)}, among {scenario.side_names[their_side]}"):
        places = find_fighters(scenario, wish.name, [i for i, its in enumerate(scenario.sides) if its == their_side])
    return [fighter_rows(scenario).index(place) for place in places]


def check_aim(aim: Aim, fight: Fight, side: int) -> None:
    """Raise `RisusError` if a side's aim names anybody who is not in a fight, on the right side."""
    for wish in aim.wishes:
        rows_named(wish, fight, side)


def worth(aim: Aim, side: int, ended: Decisions) -> Floats:
    """Return what the end of each game is worth to a side: its aim, from 0 to 1, and a tenth of its score."""
    return attainment(aim, side, ended) + FIGHTING_ON * scores_of(side, ended)


def attainment(aim: Aim, side: int, ended: Decisions) -> Floats:
    """Return how far a side has got its aim, from 0 to 1, at the end of each game."""
    met = [_met(wish, side, ended) for wish in aim.wishes]
    return np.asarray(np.average(met, axis=0, weights=[wish.weight for wish in aim.wishes]))


def _met(wish: Wish, side: int, ended: Decisions) -> Floats:
    if wish.kind == WIN_THE_FIGHT:
        return scores_of(side, ended)
    if wish.kind == CLOSE:
        return np.where(scores_of(side, ended) == 0, _share_lost(1 - side, ended), 0.0)
    is_out = fallen(ended)
    share_out = np.empty(len(ended))
    for place in np.unique(ended.which).tolist():
        games = ended.which == place
        share_out[games] = is_out[games][:, rows_named(wish, fight_at(ended, place), side)].mean(axis=1)
    return share_out if wish.kind == FELL else 1 - share_out


def scores_of(side: int, ended: Decisions) -> Floats:
    """Return a side's score at the end of each game."""
    for_side_0 = ended.states["result"] / WIN
    return np.asarray(1 - for_side_0 if side else for_side_0)


def fallen(ended: Decisions) -> Bools:
    """Return, by game and row, who is out."""
    return np.asarray(_has_come(ended) & (ended.states["fighters"]["health"] == 0))


def _has_come(ended: Decisions) -> Bools:
    """A foe who is still waiting in a gauntlet has no dice and no health in the state, and yet has lost nothing."""
    return np.asarray(ended.setups["sheets"]["wave"][ended.which] <= ended.states["wave"][:, None])


def _share_lost(side: int, ended: Decisions) -> Floats:
    """Of a side's dice, or in advanced combat of its health."""
    sheets, fighters = ended.setups["sheets"], ended.states["fighters"]
    is_advanced = ended.setups["rules"]["system"][:, None] == ADVANCED
    whole: Ints = np.where(is_advanced, sheets["max_health"], sheets["cliches"]["rating"].sum(axis=2))[ended.which]
    left = np.where(is_advanced[ended.which], fighters["health"], fighters["dice"].sum(axis=2))
    is_theirs = (sheets["side"][ended.which] == side) & (whole > 0)  # the rows past the last fighter have nothing
    lost = (whole - left) * is_theirs * _has_come(ended)
    return np.asarray(lost.sum(axis=1) / (whole * is_theirs).sum(axis=1))
