"""What a tactics card can say: things that a GM can see at a glance, and things to do."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.game.fight import Fight, Position, fight_batch, names_of, setup_of
from risus_gym.game.players import Scripted
from risus_gym.game.wording import Status, boost_words
from risus_gym.jit.records import Ints, RecordArray, columns
from risus_gym.rules.choices import (
    ADVANCE,
    PLAIN_ACTIONS,
    attacking,
    boosting,
    cliche_of,
    naming,
    only,
    taking_up,
)
from risus_gym.rules.options import ALWAYS_ALL_OUT
from risus_gym.rules.pools import declared_dice
from risus_gym.rules.records import ATTACKER, FIRST_ITEM, TURN, is_advanced

# When a line applies. A decision's place here is its phase, plus 2 for a defender.
OCCASIONS = (
    "On your turn",
    "When you attack",
    "Before you roll an attack",
    "When you defend",
    "Before you roll a defence",
)
ON_TURN, ATTACK, ATTACK_BOOST, DEFENCE, DEFENCE_BOOST = range(len(OCCASIONS))
_DEFENDING = (DEFENCE, DEFENCE_BOOST)
_ALWAYS = tuple(range(len(OCCASIONS)))


class Sign(NamedTuple):
    """Something to look at. A number has one phrase, which its range completes; a yes-or-no has two."""

    phrases: tuple[str, ...]
    occasions: tuple[int, ...]
    values: NDArray[Any]


class Deed(NamedTuple):
    phrase: str
    occasions: tuple[int, ...]
    choices: Ints  # by decision
    last_resort: bool = False  # it is on the card from the start


def at_a_glance(position: Position) -> list[tuple[Status, str]]:
    """Each standing fighter, with its summary and its inappropriate clichés."""
    found = []
    for fighter, sheet in zip(position.fighters, setup_of(position.fight).sheets, strict=False):
        inappropriate = [
            c.name for c, rated in zip(fighter.cliches, sheet.cliches, strict=False) if rated.inappropriate
        ]
        if fighter.standing:
            found.append(
                (fighter, fighter.summary + (f"; inappropriate: {', '.join(inappropriate)}" if inappropriate else ""))
            )
    return found


def occasions(states: RecordArray) -> Ints:
    return np.asarray(states["phase"] + 2 * states["role"], np.int8)


def _weakest(fight: Fight, row: int, states: RecordArray, legal: Ints) -> Ints:
    """The slot of the foe with the least health, then the smallest biggest cliché; those in reach come first."""
    enemy = 1 - columns(setup_of(fight))["sheets"][row]["side"]
    foes = states["fighters"][:, slice(*columns(setup_of(fight))["rows"][enemy : enemy + 2])]
    out_of_reach = legal[:, None] & only(attacking(np.arange(foes.shape[1]))) == 0
    strength = 100 * foes["health"].astype(int) + foes["dice"].max(axis=2) + 100_000 * out_of_reach
    return np.asarray(np.where(foes["health"] > 0, strength, 1 << 30).argmin(axis=1))


def signs(fight: Fight, row: int, states: RecordArray, legal: Ints) -> Iterator[Sign]:
    setup, names, each = columns(setup_of(fight)), names_of(fight), np.arange(len(states))
    weakest = setup["rows"][1 - setup["sheets"][row]["side"]] + _weakest(fight, row, states, legal)
    other = np.where(states["phase"] == TURN, weakest, states["who"][each, 1 - states["role"]])
    me, foe = states["fighters"][:, row], states["fighters"][each, other]
    mine, theirs = me["dice"].max(axis=1), foe["dice"].max(axis=1)
    for c, cliche in enumerate(names.cliches[row]):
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
    used = setup["sheets"]["cliches"][other, states["cliche"][:, ATTACKER]]
    pools = np.zeros(len(states), np.int64)
    declared_dice(setup_of(fight), states, ATTACKER, pools)
    yield Sign(("the attacker's dice number",), _DEFENDING, pools)
    inappropriate = used["inappropriate"] > 0
    yield Sign(
        ("the attacker's cliché is appropriate", "the attacker's cliché is inappropriate"), _DEFENDING, inappropriate
    )
    if is_advanced(setup_of(fight)):
        gap = np.abs(me["zone"] - foe["zone"])
        yield Sign(("your health is",), _ALWAYS, me["health"])
        yield Sign(("the foe's health is",), _ALWAYS, foe["health"])
        yield Sign(("the distance to the foe is",), _ALWAYS, gap)
        yield Sign(("you have a weapon in hand", "your hands are empty"), _ALWAYS, me["hand"] == 0)
        yield Sign(("the foe has a weapon in hand", "the foe's hands are empty"), _ALWAYS, foe["hand"] == 0)
        reach = setup["sheets"]["gear"]["reach"][other, foe["hand"]]
        yield Sign(("the foe can't reach you", "the foe can reach you"), _ALWAYS, reach >= gap)
        yield Sign(("the foe isn't dodging", "the foe is dodging"), (ON_TURN, ATTACK, ATTACK_BOOST), foe["dodging"] > 0)


def deeds(fight: Fight, row: int, states: RecordArray, legal: Ints) -> Iterator[Deed]:
    setup, names, sheet = columns(setup_of(fight)), names_of(fight), columns(setup_of(fight))["sheets"][row]

    def always(choice: int) -> Ints:
        return np.full(len(states), choice)

    target = "attack the weakest foe that you can" if setup["n"] > 2 else "attack"
    yield Deed(target, (ON_TURN,), attacking(_weakest(fight, row, states, legal)), last_resort=True)
    if is_advanced(setup_of(fight)):
        yield from (Deed(name, (ON_TURN,), always(choice), choice == ADVANCE) for name, choice in PLAIN_ACTIONS.items())
        for slot, name in names.gear[row].items():
            verb = "go back to" if slot == 0 else "draw" if slot < FIRST_ITEM else "use"
            yield Deed(f"{verb} {name}", (ON_TURN,), always(taking_up(slot)))

    named = {cliche.name: always(c) for c, cliche in enumerate(names.cliches[row])}
    biggest = cliche_of(Scripted("cautious").choose(fight_batch(fight, states, np.random.default_rng(0))))
    for k, (name, cliches) in enumerate([("your biggest cliché", biggest)] * (len(named) > 1) + list(named.items())):
        yield Deed(
            f"hold back, with {name}", (ATTACK,), naming(cliches, False), k == 0 and sheet["all_out"] != ALWAYS_ALL_OUT
        )
        yield Deed(
            f"go all-out with {name}", (ATTACK,), naming(cliches, True), k == 0 and sheet["all_out"] == ALWAYS_ALL_OUT
        )
        yield Deed(f"use {name}", (DEFENCE,), naming(cliches, False), k == 0)

    dice = states["fighters"]["dice"][
        np.arange(len(states)), row, states["cliche"][np.arange(len(states)), states["role"]]
    ]
    for lucky in range(1 + bool(sheet["lucky"])):
        for pump in range(sheet["cliches"]["dice"].max() if setup["rules"]["pumps"] else 1):
            phrase = f"roll{boost_words(pump, lucky) or ' with nothing extra'}"
            yield Deed(phrase, (ATTACK_BOOST, DEFENCE_BOOST), always(boosting(pump, lucky)), pump == lucky == 0)
        if setup["rules"]["pumps"]:
            phrase = "pump all but one die" + " and spend a Lucky Shot" * lucky
            yield Deed(phrase, (ATTACK_BOOST, DEFENCE_BOOST), boosting(dice - 1, lucky))
