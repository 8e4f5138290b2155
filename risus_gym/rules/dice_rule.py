"""A user's own dice rule: plain functions, which are asked about every throw once, and put on the `shelf.py`."""

import hashlib
import math
import os
import runpy
import zlib
from collections.abc import Callable
from itertools import combinations_with_replacement, product
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from risus_gym.base.errors import RisusError, TooLargeError, at, crash_of
from risus_gym.base.files import being
from risus_gym.base.phrases import count
from risus_gym.base.records import Ints
from risus_gym.base.text import shorten
from risus_gym.rules import shelf
from risus_gym.rules.scores import BOXCARS, EVENS, Scoring, Throw, clear_throw, named_hits, named_score
from risus_gym.scenario.adventure import Adventure
from risus_gym.scenario.model import Scenario

FUNCTIONS = ("score", "hits", "all_out")
MOST_CALLS = 3_000_000  # of one function
MOST_SCORE, MOST_HITS = 1500, 100
_THROWS_AGAIN = 45  # dice, as an allowance for a score that explodes. More come less than once in 10 ** 12 rolls

Faces = tuple[int, ...]  # highest first
Played = TypeVar("Played", Scenario, Adventure)
_loaded: dict[str, "DiceRule"] = {}  # by name


class Terms(NamedTuple):
    """What a rule's tables depend on, apart from the number of dice."""

    faces: int  # of the largest die
    scoring: Scoring  # the named rules, which stand in for any function that the user has not written
    has_all_out: bool  # whether anybody may go all-out


class DiceRule:
    """A rule that has been loaded. A scenario refers to it by its `name`, which changes if its code does."""

    def __init__(self, source: Any) -> None:
        """`source` is the path of a Python file, or any object with the functions, such as a module."""
        self._source = source
        if isinstance(source, str | os.PathLike):
            self._source, self.title = Path(source).resolve(), shorten(Path(source).name)
            with being("read", os.fspath(source)):
                code = self._source.read_bytes()
            found = _run(self._source, self.title)
        else:
            self.title = getattr(source, "__name__", "the dice rule")
            found = {name: getattr(source, name) for name in FUNCTIONS if hasattr(source, name)}
            code = os.urandom(8)  # a function may depend on anything, so no two objects are taken for the same rule
        self.functions: dict[str, Callable[..., Any]] = {name: found[name] for name in FUNCTIONS if name in found}
        if not self.functions:
            raise RisusError(f"{self.title}: a dice rule defines score, hits or all_out, and this has none of them.")
        self.name = f"{Path(self.title).stem} {hashlib.sha256(code).hexdigest()[:8]}"
        self._pools: dict[Terms, int] = {}  # the most dice that have been tabulated
        self._scores: dict[Faces, int] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _reloaded, (self._source, self.name, self._pools)

    def key_for(self, terms: Terms, dice: int) -> int:
        """Return the key of the tables for pools of up to so many dice. It makes them if need be."""
        key = zlib.crc32(repr((self.name, terms)).encode()) >> 1 | 1
        if self._pools.get(terms, 0) < dice:
            with at(self.title):
                shelf.shelve(key, self._block(terms, dice))
            self._pools[terms] = dice
        return key

    def _block(self, terms: Terms, dice: int) -> Ints:
        faces, scoring = terms.faces, terms.scoring
        needed = [function for function in self.functions if function != "all_out" or terms.has_all_out]
        for function in needed:
            _check_size(function, needed, faces, dice)
        needs_throws = "score" in needed or "all_out" in needed
        throws = [each for size in range(1, dice + 1) for each in _throws(faces, size)] if needs_throws else []
        tables: dict[int, Any] = {}
        if "score" in self.functions:
            tables[shelf.SCORES_AT] = [self._score(throw) for throw in throws]
            scores = sorted(set(tables[shelf.SCORES_AT]))
        else:
            extra = _THROWS_AGAIN if scoring.compare in (BOXCARS, EVENS) else 0
            scores = list(range(scoring.compare != EVENS, (dice + extra) * faces + 1))
        if "hits" in self.functions:
            tables[shelf.HITS_AT] = self._table_of_hits(scores)
        if "all_out" in needed:
            tables[shelf.ALL_OUT_AT] = np.array([self._all_out(*pair) for pair in product(throws, repeat=2)])
            _check_all_out_hits(throws, tables[shelf.ALL_OUT_AT])
        self._check_ordinary_hits(scoring, faces, dice, throws, tables.get(shelf.HITS_AT))

        header = np.zeros(shelf.HEADER, np.int64)
        header[[shelf.THROWS, shelf.SCORE_RANGE, shelf.FACES]] = len(throws), scores[-1] + 1, faces
        parts = [header]
        for slot, table in tables.items():
            header[slot] = sum(map(len, parts))
            parts.append(np.ravel(table))
        return np.concatenate(parts)

    def _called(self, function: str, *given: Any) -> Any:
        try:
            return self.functions[function](*given)
        except (Exception, SystemExit) as error:
            raise RisusError(f"{_call(function, given)} {crash_of(error)}") from error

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

    def _check_ordinary_hits(
        self, scoring: Scoring, faces: int, dice: int, throws: list[Faces], hits: Ints | None
    ) -> None:
        """Two pools that can never hit each other would roll for ever."""
        examples: list[dict[int, Faces]] = [{} for _ in range(dice + 1)]  # by size: a throw for each score
        for throw in throws or [each for size in range(1, dice + 1) for each in _telling_throws(faces, size)]:
            score = self._score(throw) if "score" in self.functions else _named(scoring, throw, faces)
            examples[len(throw)][score] = throw

        def is_hit(mine: int, theirs: int, extra_dice: int) -> bool:
            if hits is None:
                return any(named_hits(scoring, mine, theirs, extra_dice))
            return bool(hits[mine, theirs] or hits[theirs, mine])

        for fewer, more in combinations_with_replacement(range(1, dice + 1), 2):
            if not any(is_hit(*pair, fewer - more) for pair in product(examples[fewer], examples[more])):
                raise _never_hits("an ordinary exchange", *(max(examples[size].values()) for size in (fewer, more)))


def _calls(function: str, needed: list[str], faces: int, dice: int) -> int:
    """About how often a function must be called, for pools of up to so many dice."""
    throws = math.comb(dice + faces, faces)
    if function == "hits":
        return 0 if "score" in needed else ((dice + _THROWS_AGAIN) * faces) ** 2
    return throws if function == "score" else throws**2


def _check_size(function: str, needed: list[str], faces: int, dice: int) -> None:
    if _calls(function, needed, faces, dice) > MOST_CALLS:
        limit = max((most for most in range(dice) if _calls(function, needed, faces, most) <= MOST_CALLS), default=0)
        raise TooLargeError(
            f"{function}() can be tabulated for pools of up to {limit} dice of {faces} sides, and this fight could "
            f"roll {dice}. Pumps add to a pool, and so does teaming up, which --teams SIDE=never rules out."
        )


def _run(path: Path, title: str) -> dict[str, Any]:
    try:
        return runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        raise RisusError(f"{title}: cannot be loaded: {type(error).__name__}: {error}") from None


def _throws(faces: int, dice: int) -> list[Faces]:
    """In the order of `shelf.throw_number`."""
    return list(combinations_with_replacement(range(faces, 0, -1), dice))[::-1]


def _telling_throws(faces: int, dice: int) -> list[Faces]:
    """A few of the throws of a large pool: from all ones to all top faces, by raising one die a pip at a time."""
    raised = [divmod(pips, faces - 1) for pips in range(dice * (faces - 1))]
    return [(faces,) * tops + (1 + pips,) + (1,) * (dice - tops - 1) for tops, pips in raised] + [(faces,) * dice]


def _named(scoring: Scoring, faces: Faces, sides: int) -> int:
    throw = Throw()
    clear_throw(throw, sides)
    for face in faces:
        throw.showing[face] += 1
    return named_score(scoring.compare, throw)


def _call(function: str, given: tuple[Any, ...]) -> str:
    return f"{function}({', '.join(map(str, given))})"


def _whole(number: Any, most: int, function: str, given: tuple[Any, ...]) -> int:
    if not (isinstance(number, int | Real | np.bool_) and 0 <= float(number) <= most and float(number) % 1 == 0):
        wanted = f"a whole number from 0 to {most:,}"
        raise RisusError(f"{_call(function, given)} returned {shorten(repr(number))}, where it must give {wanted}.")
    return int(float(number))


def _check_all_out_hits(throws: list[Faces], hits: Ints) -> None:
    sizes = np.array([len(throw) for throw in throws])
    is_hit = hits.any(axis=1).reshape(len(throws), len(throws))
    for attack, defence in product(range(1, sizes[-1] + 1), repeat=2):
        if not is_hit[sizes == attack][:, sizes == defence].any():
            raise _never_hits(
                "an all-out exchange", *(throws[np.flatnonzero(sizes == n)[-1]] for n in (attack, defence))
            )


def _never_hits(exchange: str, one: Faces, other: Faces) -> RisusError:
    pools = f"{count(len(one), 'die', 'dice')} against {len(other)}, such as {one} against {other}"
    return RisusError(f"nobody is ever hit in {exchange} of {pools}. It would be rolled again for ever.")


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
        _loaded[name].name = name
    for terms, dice in pools.items():
        _loaded[name].key_for(terms, dice)
    return _loaded[name]
