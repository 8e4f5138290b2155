"""A user's own dice rule: plain functions, which are asked about every throw once, and put on the `shelf.py`."""

import hashlib
import math
import os
import warnings
import zlib
from collections import Counter
from collections.abc import Callable
from itertools import combinations_with_replacement, product
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from risus_gym.base.errors import RisusError, TooLargeError, at, crash_of
from risus_gym.base.files import being
from risus_gym.base.records import Ints
from risus_gym.base.text import shorten
from risus_gym.rules import shelf
from risus_gym.rules.endless import Faces, check_all_out_hits, check_ordinary_hits
from risus_gym.rules.options import HIGHEST_DIE, TOTAL
from risus_gym.rules.scores import (
    BEST_SET,
    BOXCARS,
    HIGH_DICE,
    Scoring,
    thrown_again,
)
from risus_gym.scenario.adventure import Adventure
from risus_gym.scenario.model import Scenario

FUNCTIONS = ("score", "hits", "all_out")
MOST_CALLS = 3_000_000  # of one function
MOST_SCORE, MOST_HITS = 1500, 100
_THROWS_AGAIN = 45  # dice, as an allowance for a score that explodes. More come less than once in 10 ** 12 rolls
_CALLED_TWICE = 200  # the first so many calls of each function, to find one that uses chance of its own

Played = TypeVar("Played", Scenario, Adventure)
_loaded: dict[str, "DiceRule"] = {}  # by name


class Terms(NamedTuple):
    """What a rule's tables depend on, apart from the number of dice."""

    sides: tuple[int, ...]  # of each kind of die in the fight
    scoring: Scoring  # the named rules, which stand in for any function that the user has not written
    has_all_out: bool  # whether anybody may go all-out


class _File(NamedTuple):
    """A file as it was when it was read. Other processes run this, whatever has become of the file."""

    path: Path
    code: bytes


class DiceRule:
    """A rule that has been loaded. A scenario refers to it by its `name`, which changes if its code does."""

    def __init__(self, source: Any) -> None:
        """`source` is the path of a Python file, or any object with the functions, such as a module."""
        if isinstance(source, str | os.PathLike):
            with being("read", os.fspath(source)):
                source = _File(Path(source).resolve(), Path(source).read_bytes())
        self._source = source
        if isinstance(source, _File):
            self.title, code = shorten(source.path.name), source.code
            found = _run(source, self.title)
        else:
            self.title = getattr(source, "__name__", "the dice rule")
            found = {name: getattr(source, name) for name in FUNCTIONS if hasattr(source, name)}
            code = os.urandom(8)  # a function may depend on anything, so no two objects are taken for the same rule
        self.functions: dict[str, Callable[..., Any]] = {name: found[name] for name in FUNCTIONS if name in found}
        if not self.functions:
            raise RisusError(f"{self.title}: a dice rule defines score, hits or all_out, and this has none of them.")
        for name in found.keys() - set(FUNCTIONS):
            if name.removesuffix("s").replace("_", "").lower() in ("score", "hit", "allout") and callable(found[name]):
                warnings.warn(
                    f"{self.title}: {name}() is not used. The names are score, hits and all_out.", stacklevel=2
                )
        self.name = f"{Path(self.title).stem} {hashlib.sha256(code).hexdigest()[:8]}"
        self._pools: dict[Terms, int] = {}  # the most dice that have been tabulated
        self._scores: dict[Faces, int] = {}
        self._calls: Counter[str] = Counter()

    def __reduce__(self) -> tuple[Any, ...]:
        return _reloaded, (self._source, self.name, self._pools)

    def key_for(self, terms: Terms, dice: int) -> int:
        """Return the key of the tables for pools of up to so many dice. It makes them if need be."""
        key = zlib.crc32(repr((self.name, terms)).encode()) >> 1 | 1  # it fits an Int32, and 0 would mean no rule
        if self._pools.get(terms, 0) < dice:
            with at(self.title):
                shelf.shelve(key, self._tabulated(terms, dice))
            self._pools[terms] = dice
        return key

    def _tabulated(self, terms: Terms, dice: int) -> Ints:
        faces = max(6, *terms.sides)  # helpers add sixes to any pool
        needed = [function for function in self.functions if function != "all_out" or terms.has_all_out]
        for function in needed:
            _check_size(function, needed, faces, dice)
        needs_throws = "score" in needed or "all_out" in needed
        throws = [each for size in range(1, dice + 1) for each in _throws(faces, size)] if needs_throws else []

        tables: dict[int, Ints] = {}
        if "score" in needed:
            tables[shelf.SCORES_AT] = np.array([self._score(throw) for throw in throws])
            scores = np.unique(tables[shelf.SCORES_AT]).tolist()
        else:
            scores = _named_scores(terms.scoring, faces, dice)
        if "hits" in needed:
            tables[shelf.HITS_AT] = self._table_of_hits(scores)
        if "all_out" in needed:
            tables[shelf.ALL_OUT_AT] = np.array([self._all_out(*pair) for pair in product(throws, repeat=2)])
            check_all_out_hits(throws, tables[shelf.ALL_OUT_AT], terms.sides)
        own_scores = self._scores if "score" in needed else None
        check_ordinary_hits(terms.scoring, terms.sides, dice, own_scores, tables.get(shelf.HITS_AT))
        return shelf.block_of(tables, throws=len(throws), scores=scores[-1] + 1, faces=faces)

    def _called(self, function: str, *given: Any) -> Any:
        self._calls[function] += 1
        try:
            answer = self.functions[function](*given)
            again = self.functions[function](*given) if self._calls[function] <= _CALLED_TWICE else answer
        except (Exception, SystemExit) as error:
            raise RisusError(f"{_call(function, given)} {crash_of(error)}") from error
        if again is not answer and isinstance(answer, Real | tuple) and repr(again) != repr(answer):
            raise RisusError(
                f"{_call(function, given)} gave {answer} and then {again}. It must leave chance to the dice."
            )
        return answer

    def _score(self, throw: Faces) -> int:
        if throw not in self._scores:
            self._scores[throw] = _whole(self._called("score", throw), MOST_SCORE, "score", (throw,))
        return self._scores[throw]

    def _table_of_hits(self, scores: list[int]) -> Ints:
        table = np.zeros((scores[-1] + 1, scores[-1] + 1), np.int64)
        for pair in product(scores, repeat=2):
            table[pair] = _whole(self._called("hits", *pair), MOST_HITS, "hits", pair)
        return table

    def _all_out(self, attack: Faces, defence: Faces) -> tuple[int, int]:
        hits = self._called("all_out", attack, defence)
        if not isinstance(hits, tuple | list) or len(hits) != 2:
            called = _call("all_out", (attack, defence))
            raise RisusError(f"{called} returned {shorten(repr(hits))}. It must return two numbers of hits.")
        on_attacker, on_defender = (_whole(each, MOST_HITS, "all_out", (attack, defence)) for each in hits)
        return on_attacker, on_defender


def _calls(function: str, needed: list[str], faces: int, dice: int) -> int:
    """About how often a function must be called, for pools of up to so many dice."""
    throws = math.comb(dice + faces, faces)
    if function == "hits":
        return (MOST_SCORE + 1 if "score" in needed else (dice + _THROWS_AGAIN) * faces) ** 2
    return throws if function == "score" else throws**2


def _check_size(function: str, needed: list[str], faces: int, dice: int) -> None:
    if _calls(function, needed, faces, dice) > MOST_CALLS:
        limit = max((most for most in range(dice) if _calls(function, needed, faces, most) <= MOST_CALLS), default=0)
        or_calm = " With all_out=never, that function is not needed." if function == "all_out" else ""
        raise TooLargeError(
            f"{function}() can be tabulated for pools of up to {limit} dice of {faces} sides, and this fight could "
            f"roll {dice}. That counts any pump, and a team's doubling and helpers, unless its side never teams up."
            + or_calm
        )


def _run(file: _File, title: str) -> dict[str, Any]:
    names = {"__name__": "dice_rule", "__file__": str(file.path)}
    try:
        exec(compile(file.code, file.path, "exec"), names)
    except (Exception, SystemExit) as error:
        raise RisusError(f"{title}: cannot be loaded: {type(error).__name__}: {error}") from None
    return names


def _throws(faces: int, dice: int) -> list[Faces]:
    """In the order of `shelf.throw_number`."""
    return list(combinations_with_replacement(range(faces, 0, -1), dice))[::-1]


def _named_scores(scoring: Scoring, faces: int, dice: int) -> list[int]:
    """The scores that a named rule could give. A total is never 0, so `hits` is not asked about that."""
    least = 1 if scoring.compare in (TOTAL, HIGHEST_DIE, BOXCARS, BEST_SET, HIGH_DICE) else 0
    extra = _THROWS_AGAIN if thrown_again(scoring.compare, 1, 1) else 0
    return list(range(least, (dice + extra) * faces + 1))


def _call(function: str, given: tuple[Any, ...]) -> str:
    return f"{function}({', '.join(map(str, given))})"


def _whole(number: Any, most: int, function: str, given: tuple[Any, ...]) -> int:
    if not (isinstance(number, int | Real | np.bool_) and 0 <= float(number) <= most and float(number) % 1 == 0):
        wanted = f"a whole number from 0 to {most:,}"
        raise RisusError(f"{_call(function, given)} returned {shorten(repr(number))}, where it must give {wanted}.")
    return int(float(number))


def load_dice_rule(source: Any) -> DiceRule:
    """Return the rule in a Python file or an object, and let scenarios refer to it. Loading a file runs it."""
    rule = source if isinstance(source, DiceRule) else DiceRule(source)
    return _loaded.setdefault(rule.name, rule)


def option_for(source: Any) -> dict[str, str]:
    """Load a rule, and return the rule option that refers to it. For None there is no such option."""
    return {} if source is None else {"dice_rule": load_dice_rule(source).name}


def under(source: Any, played: Played) -> Played:
    """Return a scenario or an adventure under the rule in a file or an object. For None it stays as it is."""
    return played if source is None else played.with_rules(**option_for(source))


def loaded_rule(name: str) -> DiceRule:
    """Return the rule that a scenario refers to. Raises `RisusError` unless it has been loaded."""
    if name not in _loaded:
        raise RisusError(
            f'rules: dice_rule: "{shorten(name)}" is not loaded. Give its file, unchanged, with --dice-rule.'
        )
    return _loaded[name]


def _reloaded(source: Any, name: str, pools: dict[Terms, int]) -> DiceRule:
    """A rule in another process, with all the tables that it had."""
    if name not in _loaded:
        _loaded[name] = DiceRule(source)
        _loaded[name].name = name  # an object's name is drawn anew in each process
    for terms, dice in pools.items():
        _loaded[name].key_for(terms, dice)
    return _loaded[name]
