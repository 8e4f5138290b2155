"""Drawing the fights that agents are graded on. Most are of kinds that tables play. The judge learns from others."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count, cycle
from random import Random
from typing import Any

import numpy as np

from risus_gym.analysis.solution import Solution, solve
from risus_gym.base.errors import TooLargeError
from risus_gym.envs.spec import Spec
from risus_gym.game.fight import Fight

Drawn = dict[str, Any]
_NAMES = ("Knight", "Thief", "Bard", "Cook", "Sailor", "Poet")
_STARTING = ((4, 3, 2, 1), (4, 4, 2), (4, 3, 3), (3, 3, 2, 2), (4, 2, 2, 2), (4, 3, 2), (3, 3, 3))


def _sheet(rng: Random, dice: tuple[int, ...], pumps: bool = False, sides: int = 6) -> Drawn:
    ratings = [f"{n}" if sides == 6 else f"{n}d{sides}" for n in dice]
    cliches = [
        f"{name} [{rating}]" if pumps and rng.random() < 0.2 else f"{name} ({rating})"
        for name, rating in zip(_NAMES, ratings, strict=False)
    ]
    inappropriate = [name for name in _NAMES[1 : len(dice)] if rng.random() < 0.3]
    return {"cliches": ", ".join(cliches), "inappropriate": inappropriate}


def starting_character(rng: Random, pumps: bool = False) -> Drawn:
    """Draw a character of about ten dice, as a scenario's fighter. With `pumps` it may have double-pump clichés."""
    return _sheet(rng, rng.choice(_STARTING), pumps) | {"lucky_shots": rng.choice((0, 0, 0, 1, 3))}


def _veteran(rng: Random) -> Drawn:
    dice = sorted((rng.randint(5, 6), *(rng.randint(1, 4) for _ in range(rng.randint(1, 4)))), reverse=True)
    return _sheet(rng, tuple(dice)) | {"lucky_shots": rng.choice((0, 0, 3))}


def _hero(rng: Random, cliches: int, pumps: bool = False) -> Drawn:
    dice = (rng.randint(3, 5), rng.randint(2, 4))[:cliches]
    return _sheet(rng, dice, pumps) | {"lucky_shots": int(rng.random() < 0.2)}


def _foe(rng: Random, least: int, most: int, sides: int = 6) -> Drawn:
    return _sheet(rng, (rng.randint(least, most),), sides=sides)


def _geared(rng: Random, fighter: Drawn) -> Drawn:
    return fighter | rng.choice(({"bonus_dice": {"Knight": rng.randint(1, 2)}}, {"without_tools": ["Knight"]}, {}))


def _armed(rng: Random, fighter: Drawn, zones: int, health: int | None = None) -> Drawn:
    def weapon(name: str) -> Drawn:
        damage = rng.choice(("small", "medium", "medium", "large", "very large", "2d4"))
        return {"name": name, "damage": damage, "reach": rng.choice((0, 0, zones - 1))}

    weapons = [weapon("first") | {"drawn": rng.random() < 0.6}]
    spare = weapon("second")
    if not health and rng.random() < 0.2:
        weapons.append(spare)
    items = [{"heals": "1d6"}] if not health and rng.random() < 0.35 else []
    body = {"max_health": health} if health else rng.choice(({}, {}, {"tough": ["Knight"]}, {"fast": ["Knight"]}))
    return fighter | {"weapons": weapons, "items": items} | body


def _variants(rng: Random) -> Drawn:
    options = {
        "pairing": "lowest",
        "all_out_triples": True,
        "ties": rng.choice(("underdog", "both")),
        "compare": "highest",
    }
    return dict(rng.sample(sorted(options.items()), rng.randint(1, 3)))


def _fight(rng: Random, ours: list[Drawn], theirs: list[Drawn], **rules: Any) -> Drawn:
    fighters = [
        {"name": f"{side} {number}", "side": side} | fighter
        for side, listed in (("Red", ours), ("Blue", theirs))
        for number, fighter in enumerate(listed, 1)
    ]
    gauntlet = any(fighter.get("wave", 1) > 1 for fighter in theirs)
    aggressor = "Blue" if rng.random() < 0.3 and not gauntlet else "Red"
    return {
        "aggressor": aggressor,
        "teams": {"Blue": "may"} if len(theirs) > 1 and not gauntlet else {},
        "rules": {"all_out": rng.choice(("attacker", "never"))} | rules,
        "fighters": fighters,
    }


def _gauntlet(rng: Random) -> Drawn:
    foes = [_foe(rng, 2, 4) | {"wave": wave + 1} for wave in range(rng.randint(2, 4))]
    return _fight(rng, [starting_character(rng)], foes, recover=rng.choice((0, 0, 1, 2)))


def _armed_duel(rng: Random) -> Drawn:
    zones = rng.randint(1, 3)
    ours, theirs = (_armed(rng, _geared(rng, _hero(rng, rng.randint(1, 2))), zones) for _ in range(2))
    return _fight(rng, [ours], [theirs], system="advanced", zones=zones)


def _armed_pair(rng: Random) -> Drawn:
    ours = [_armed(rng, _foe(rng, 3, 4), 1, rng.randint(3, 7)) for _ in range(2)]
    return _fight(rng, ours, [_armed(rng, _foe(rng, 3, 5), 1, rng.randint(5, 10))], system="advanced")


TABLE_KINDS: dict[str, Callable[[Random], Drawn]] = {
    "veterans": lambda rng: _fight(rng, [_veteran(rng)], [_veteran(rng)]),
    "big boss": lambda rng: _fight(rng, [_veteran(rng)], [_foe(rng, 6, 12)]),
    "pumps": lambda rng: _fight(rng, [starting_character(rng, True)], [starting_character(rng, True)], pumps=True),
    "variants": lambda rng: _fight(
        rng, [starting_character(rng)], [_foe(rng, 3, 5, rng.choice((6, 8, 10, 12)))], **_variants(rng)
    ),
    "gear": lambda rng: _fight(rng, [_geared(rng, starting_character(rng))], [_geared(rng, starting_character(rng))]),
    "two on two": lambda rng: _fight(
        rng, [_hero(rng, 2), _geared(rng, _hero(rng, 1))], [_foe(rng, 4, 7), _foe(rng, 2, 3)]
    ),
    "pumped pair": lambda rng: _fight(
        rng, [_hero(rng, rng.randint(1, 2), True) for _ in range(2)], [_foe(rng, 6, 9)], pumps=True
    ),
    "party on one": lambda rng: _fight(rng, [_foe(rng, 2, 4) for _ in range(rng.randint(3, 4))], [_foe(rng, 6, 11)]),
    "gauntlet": _gauntlet,
    "armed duel": _armed_duel,
    "armed pair": _armed_pair,
}


def _party(rng: Random, size: int, second_cliches: int) -> list[Drawn]:
    """So many of its members have a second cliché."""
    dice = [(rng.randint(3, 4), rng.randint(2, 4))[: 1 + (place < second_cliches)] for place in range(size)]
    return rng.sample([_sheet(rng, each) for each in dice], size)


def _on_a_boss(rng: Random, heroes: list[Drawn], horde: list[Drawn]) -> Drawn:
    """Going all-out lets a party take on far more dice."""
    all_out = rng.choice(("attacker", "never"))
    each = rng.uniform(2.5, 5) if all_out == "attacker" else rng.uniform(1.8, 2.8)
    dice = round(3 + each * (len(heroes) - 1) / (1.6 if horde else 1) + each * (not horde))
    return _fight(rng, heroes, [_foe(rng, dice - 1, dice + 1), *horde], all_out=all_out)


def _pack(rng: Random) -> Drawn:
    pack = [_foe(rng, 3, 4) for _ in range(rng.randint(3, 4))]
    return _fight(rng, _party(rng, 3, 0), pack) | {"teams": {"Blue": rng.choice(("may", "never"))}}


def _evening(rng: Random) -> Drawn:
    foes = [_foe(rng, 5, 9) | {"wave": wave + 1} for wave in range(rng.randint(2, 3))]
    return _fight(rng, _party(rng, rng.randint(3, 4), 0), foes, recover=rng.choice((0, 1)))


def _armed_party(rng: Random) -> Drawn:
    ours = [_armed(rng, hero, 1, rng.randint(7, 10)) for hero in _party(rng, 2, 1)]
    return _fight(rng, ours, [_armed(rng, _foe(rng, 4, 6), 1, rng.randint(9, 16))], system="advanced")


def _armed_characters(rng: Random) -> Drawn:
    zones = rng.randint(1, 2)
    bomb = {"name": "bomb", "damage": "very large", "uses": 1}
    pair: list[Drawn] = [
        _armed(rng, starting_character(rng), zones, 8) | {"items": [{"heals": "1d6"}]} for _ in range(2)
    ]
    rng.choice(pair)["weapons"].append(bomb)
    return _fight(rng, pair[:1], pair[1:], system="advanced", zones=zones)


# Fights that the solver can only just manage. They are the nearest that exact scores come to a real table.
LARGE_KINDS: dict[str, Callable[[Random], Drawn]] = {
    "two on a boss": lambda rng: _on_a_boss(rng, [starting_character(rng), starting_character(rng)], []),
    "three on a boss": lambda rng: _on_a_boss(rng, _party(rng, 3, rng.randint(2, 3)), []),
    "four on a boss": lambda rng: _on_a_boss(rng, _party(rng, 4, rng.randint(0, 1)), []),
    "boss and horde": lambda rng: _on_a_boss(rng, _party(rng, 3, rng.randint(0, 1)), [_foe(rng, 3, 4)]),
    "pack": _pack,
    "evening": _evening,
    "armed party": _armed_party,
    "armed characters": _armed_characters,
}


def fights_of(kind: str, seed: int) -> Iterator[Fight]:
    """Fights of one kind, without end."""
    for number in count():
        yield Fight((TABLE_KINDS | LARGE_KINDS)[kind](Random(f"{kind} {seed} {number}")))


def even_table_fights(seed: int, max_states: int, system: str | None = None) -> Iterator[tuple[str, Solution]]:
    """A solvable, evenly matched fight of each kind in turn, without end."""
    kinds = [kind for kind in TABLE_KINDS if system in (None, next(fights_of(kind, seed)).scenario.rules.system)]
    draws = {kind: even_fights(fights_of(kind, seed), max_states) for kind in kinds}
    return ((kind, next(draws[kind])) for kind in cycle(kinds))


def drawn_fights(kind: str, seed: int, rules: Mapping[str, Any] | None = None) -> Iterator[Fight]:
    """Yield the default fights of an environment's kind, without end."""
    spec = Spec(kind, rules=rules)
    for number in count():
        yield spec.drawn(np.random.default_rng([seed, number]))


def even_fights(fights: Iterable[Fight], max_states: int) -> Iterator[Solution]:
    """Yield the solutions of those fights that have at most `max_states` states and are evenly matched."""
    for fight in fights:
        try:
            solution = solve(fight, max_states=max_states)
        except TooLargeError:
            continue
        if EVEN[0] <= solution.score() <= EVEN[1]:
            yield solution


EVEN = (0.2, 0.8)  # the optimal scores of the fights that are worth grading on
