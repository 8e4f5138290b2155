"""Which fights the study solves, and under which rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from risus_gym.base.errors import RisusError
from risus_gym.scenario.fields import parse
from risus_gym.scenario.rules import Rules

Ratings = tuple[int, ...]

WEAPON = "medium"  # in everyone's hand, in advanced combat
_RECOVER = 1  # with full healing, a gauntlet would only be three separate fights
_FIXED = {
    "all_out": "the study itself varies who may go all-out",
    "zones": "the study's fights are all toe to toe",
    "round_limit": "the study measures how long fights last, so they have to run to their end",
}


@dataclass(frozen=True)
class Scope:
    """Which fights the study solves."""

    top: int = 10  # the highest rating in the table of pairs
    variant_top: int = 6
    starters: tuple[Ratings, ...] = ((4, 3, 2, 1), (4, 4, 2), (4, 3, 3), (3, 3, 2, 2))
    foes: Ratings = (2, 3, 4, 5, 6)
    gauntlets: tuple[Ratings, ...] = ((2, 2, 2), (2, 3, 4), (4, 4, 4))
    party_fights: tuple[tuple[Ratings, Ratings], ...] = (  # a party and its foes, each fighter with one cliché
        *product(((4, 3), (4, 3, 3)), ((6,), (8,), (10,))),
        ((4, 3), (2, 2, 2)),
        ((4, 3), (2, 2, 2, 2)),
        ((4, 3, 3), (2, 2, 2)),
    )


class Variant(NamedTuple):
    """A change to the rules, under which the smaller table of pairs is solved again."""

    title: str
    rules: Rules
    inappropriate: int | None = None  # the side whose cliché is


def study_rules(given: Mapping[str, Any]) -> Rules:
    """The rules to study, if the study can answer for them."""
    rules = parse(Rules, {"recover": _RECOVER, **given})
    for key, reason in _FIXED.items():
        if getattr(rules, key) != getattr(Rules(), key):
            raise RisusError(f"--rule: {key} cannot be set here: {reason}.")
    if isinstance(rules.recover, tuple):
        raise RisusError("--rule: the study takes one value of recover, for every rest.")
    if rules.system == "advanced" and rules.pumps:
        raise RisusError(
            "--rule: with both system=advanced and pumps=true, the fights are too large to solve. Drop one."
        )
    return rules


def rule_flags(rules: Rules) -> list[str]:
    """The KEY=VALUE settings in which these rules differ from the study's usual ones."""
    usual = study_rules({}).model_dump()
    return [f"{key}={str(value).lower()}" for key, value in rules.model_dump().items() if value != usual[key]]


def variants(rules: Rules) -> list[Variant]:
    """The study's own rules, and then one change to them at a time."""

    def changed(**changes: Any) -> Rules:
        return rules.model_copy(update=changes)

    advanced = rules.system == "advanced"
    triples = not rules.all_out_triples
    with_pumps = "Pumps, in classic combat" if advanced else "Pumps"
    in_advanced = "Advanced combat, no pumps" if rules.pumps else "Advanced combat"
    pairing = "lowest" if rules.pairing == "highest" else "highest"
    return [
        Variant("No change", rules),
        Variant("Your cliché is inappropriate", rules, 0),
        Variant(f"Inappropriate, {'with' if triples else 'no'} all-out triples", changed(all_out_triples=triples), 0),
        Variant("The foe's cliché is inappropriate", rules, 1),
        Variant(
            "No pumps" if rules.pumps else with_pumps,
            changed(pumps=not rules.pumps, system="classic"),
        ),
        Variant(
            "Classic combat" if advanced else in_advanced,
            changed(system="classic" if advanced else "advanced", pumps=False),
        ),
        Variant(f"Pairing from the {pairing}", changed(pairing=pairing)),
        Variant("Highest die, underdog wins ties", changed(compare="highest", ties="underdog"))
        if rules.compare == "total"
        else Variant("Totals, ties rolled again", changed(compare="total", ties="reroll")),
    ]


def duel(rules: Rules, mine: Ratings, *waves: Ratings, inappropriate: int | None = None) -> dict[str, Any]:
    """A scenario: one fighter, who attacks first, against each foe in turn."""

    def fighter(name: str, side: int, ratings: Ratings) -> dict[str, Any]:
        cliches = [f"Trade {letter}" for letter in "ABCDEFGHIJ"[: len(ratings)]]
        return {
            "name": name,
            "side": ("Us", "Them")[side],
            "cliches": ", ".join(f"{cliche} ({dice})" for cliche, dice in zip(cliches, ratings, strict=True)),
            "inappropriate": cliches if side == inappropriate else [],
            "weapons": [{"damage": WEAPON, "drawn": True}] if rules.system == "advanced" else [],
        }

    foes = [fighter(f"Foe {wave}", 1, ratings) | {"wave": wave} for wave, ratings in enumerate(waves, 1)]
    return {"first": "Hero", "rules": rules.model_dump(), "fighters": [fighter("Hero", 0, mine), *foes]}


def written(ratings: Sequence[int]) -> str:
    """(4) for one cliché, and 4/3/2/1 for a sheet."""
    return f"({ratings[0]})" if len(ratings) == 1 else "/".join(map(str, ratings))
