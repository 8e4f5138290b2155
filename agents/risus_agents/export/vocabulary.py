"""What a tactics card can say: things that a GM can see at a glance, and things to do."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from risus_gym.game.agent import fight_batch
from risus_gym.game.fight import Fight, Position
from risus_gym.game.players import Scripted
from risus_gym.game.wording import Status, boosts
from risus_gym.rules import records as r
from risus_gym.rules.records import Array

# When a line applies. A decision's place here is its phase, plus 2 for a defender.
OCCASIONS = (
    "On your turn",
    "When you attack",
    "Before you roll an attack",
    "When you defend",
    "Before you roll a defence",
)
TURN, ATTACK, ATTACK_BOOST, DEFENCE, DEFENCE_BOOST = range(len(OCCASIONS))
_DEFENDING = (DEFENCE, DEFENCE_BOOST)
_ALWAYS = tuple(range(len(OCCASIONS)))


class Sign(NamedTuple):
    """Something to look at. A number has one phrase, which its range completes; a yes-or-no has two."""

    phrases: tuple[str, ...]
    occasions: tuple[int, ...]
    values: Array


class Deed(NamedTuple):
    phrase: str
    occasions: tuple[int, ...]
    choices: Array  # by decision
    last_resort: bool = False  # it is on the card from the start


def at_a_glance(position: Position) -> list[tuple[Status, str]]:
    """Each standing fighter, with its summary and its inappropriate clichés."""
    found = []
    for fighter, sheet in zip(position.fighters, position.fight._setup["fighters"], strict=False):
        odd = [c.name for c, marked in zip(fighter.cliches, sheet["cliches"]["inappropriate"], strict=False) if marked]
        if fighter.standing:
            found.append((fighter, fighter.summary + (f"; inappropriate: {', '.join(odd)}" if odd else "")))
    return found


def occasions(states: Array) -> Array:
    return (states["phase"] + 2 * states["role"]).astype(np.int8)


def _weakest(fight: Fight, row: int, states: Array, legal: Array) -> Array:
    """The slot of the foe with the least health, then the smallest biggest cliché; those in reach come first."""
    enemy = 1 - fight._setup["fighters"][row]["side"]
    foes = states["fighters"][:, slice(*fight._setup["rows"][enemy : enemy + 2])]
    out_of_reach = 1 - (legal[:, None] >> np.arange(foes.shape[1]) & 1)
    strength = 100 * foes["health"].astype(int) + foes["dice"].max(axis=2) + 100_000 * out_of_reach
    return np.where(foes["health"] > 0, strength, 1 << 30).argmin(axis=1)


def signs(fight: Fight, row: int, states: Array, legal: Array) -> Iterator[Sign]:
    setup, cast, each = fight._setup, fight._cast, np.arange(len(states))
    weakest = setup["rows"][1 - setup["fighters"][row]["side"]] + _weakest(fight, row, states, legal)
    other = np.where(states["phase"] == r.TURN, weakest, states["who"][each, 1 - states["role"]])
    me, foe = states["fighters"][:, row], states["fighters"][each, other]
    mine, theirs = me["dice"].max(axis=1), foe["dice"].max(axis=1)
    for c, cliche in enumerate(cast.cliches[row]):
        yield Sign((f"your {cliche.name} is at",), _ALWAYS, me["dice"][:, c])
        chosen = states["cliche"][each, states["role"]] == c
        yield Sign(
            (f"you aren't using {cliche.name}", f"you are using {cliche.name}"), (ATTACK_BOOST, DEFENCE_BOOST), chosen
        )
    yield Sign(("the foe's biggest cliché is at",), _ALWAYS, theirs)
    comparisons = {"smaller than": mine < theirs, "bigger than": mine > theirs, "the same size as": mine == theirs}
    for how, holds in comparisons.items():
        yield Sign(
            (f"your biggest cliché is not {how} the foe's", f"your biggest cliché is {how} the foe's"), _ALWAYS, holds
        )
    yield Sign(("the foe's Lucky Shots number",), _ALWAYS, foe["lucky"])
    yield Sign(("the rounds left, this one included, number",), _ALWAYS, states["rounds_left"])
    yield Sign(
        ("the attack isn't all-out", "the attack is all-out"), (ATTACK_BOOST, *_DEFENDING), states["all_out"] > 0
    )
    used = setup["fighters"]["cliches"][other, states["cliche"][:, r.ATTACKER]]
    pool = foe["dice"][each, states["cliche"][:, r.ATTACKER]] << foe["doubled"]
    pool = pool + (states["pump"][:, r.ATTACKER] << used["double_pump"]) + states["lucky"][:, r.ATTACKER]
    yield Sign(("the attacker's dice number",), _DEFENDING, pool)
    odd = used["inappropriate"] > 0
    yield Sign(("the attacker's cliché is appropriate", "the attacker's cliché is inappropriate"), _DEFENDING, odd)
    if setup["advanced"]:
        gap = np.abs(me["zone"] - foe["zone"])
        yield Sign(("your health is",), _ALWAYS, me["health"])
        yield Sign(("the foe's health is",), _ALWAYS, foe["health"])
        yield Sign(("the distance to the foe is",), _ALWAYS, gap)
        yield Sign(("you have a weapon in hand", "your hands are empty"), _ALWAYS, me["hand"] == 0)
        yield Sign(("the foe has a weapon in hand", "the foe's hands are empty"), _ALWAYS, foe["hand"] == 0)
        reach = setup["fighters"]["gear"]["reach"][other, foe["hand"]]
        yield Sign(("the foe can't reach you", "the foe can reach you"), _ALWAYS, reach >= gap)
        yield Sign(("the foe isn't dodging", "the foe is dodging"), (TURN, ATTACK, ATTACK_BOOST), foe["dodging"] > 0)


def deeds(fight: Fight, row: int, states: Array, legal: Array) -> Iterator[Deed]:
    setup, cast, sheet = fight._setup, fight._cast, fight._setup["fighters"][row]

    def always(choice: int) -> Array:
        return np.full(len(states), choice)

    target = "attack the weakest foe that you can" if setup["n"] > 2 else "attack"
    yield Deed(target, (TURN,), r.ATTACK + _weakest(fight, row, states, legal), last_resort=True)
    if setup["advanced"]:
        yield Deed("advance", (TURN,), always(r.ADVANCE), last_resort=True)
        yield from (
            Deed(name, (TURN,), always(c)) for name, c in (("retreat", r.RETREAT), ("dodge", r.DODGE), ("wait", r.WAIT))
        )
        for slot, name in cast.gear[row].items():
            verb = "go back to" if slot == 0 else "draw" if slot < r.FIRST_ITEM else "use"
            yield Deed(f"{verb} {name}", (TURN,), always(r.DRAW + slot))

    named = {cliche.name: always(2 * c) for c, cliche in enumerate(cast.cliches[row])}
    biggest = Scripted("cautious")._choose(fight_batch(fight, states, np.random.default_rng(0))) & ~1
    for k, (name, choices) in enumerate([("your biggest cliché", biggest)] * (len(named) > 1) + list(named.items())):
        yield Deed(f"hold back, with {name}", (ATTACK,), choices, k == 0 and sheet["all_out"] != r.ALWAYS)
        yield Deed(f"go all-out with {name}", (ATTACK,), choices + 1, k == 0 and sheet["all_out"] == r.ALWAYS)
        yield Deed(f"use {name}", (DEFENCE,), choices, k == 0)

    dice = states["fighters"]["dice"][
        np.arange(len(states)), row, states["cliche"][np.arange(len(states)), states["role"]]
    ]
    for lucky in range(1 + bool(sheet["lucky"])):
        for pump in range(sheet["cliches"]["dice"].max() if setup["pumps"] else 1):
            phrase = f"roll{boosts(pump, lucky) or ' with nothing extra'}"
            yield Deed(phrase, (ATTACK_BOOST, DEFENCE_BOOST), always(2 * pump + lucky), pump == lucky == 0)
        if setup["pumps"]:
            phrase = "pump all but one die" + " and spend a Lucky Shot" * lucky
            yield Deed(phrase, (ATTACK_BOOST, DEFENCE_BOOST), 2 * (dice - 1) + lucky)
