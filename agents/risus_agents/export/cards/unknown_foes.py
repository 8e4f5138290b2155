"""A field of unknown foes: parties of starting characters, drawn at random but always alike."""

from random import Random
from typing import Any

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_PER_SIDE
from risus_gym.game.fight import Fight
from risus_gym.scenario.builds import SHOTS_PER_DIE, Build, starting_builds
from risus_gym.scenario.model import Scenario, aggressor_side, can_team_up, fighters_of, teaming_given
from risus_gym.scenario.rules import Rules
from risus_gym.sheets.sheet import Cliche

PARTIES = 48
_SIDE = "Unknown party"
_CLICHES = ("First", "Second", "Third", "Fourth")
_INAPPROPRIATE, _MARKED = 0.3, 0.25  # the chance for each cliché but the first; for the first to be tough, or fast
_WEAPONS = ("small", "medium", "medium", "large")


def against_unknown_parties(scenario: Scenario, side: int, size: int) -> list[Fight]:
    """Return fights of the same NPCs under the same rules, with each party of the field in place of the other side.

    The NPCs are `side`, and each party has `size` characters. Raises `RisusError` if no side can be that size.
    """
    if not 1 <= size <= MAX_PER_SIDE:
        raise RisusError(f"A party has 1 to {MAX_PER_SIDE} characters, not {size}.")
    rng = Random(0)
    label = scenario.side_names[side]
    npcs = [fighter.to_dict() | {"name": name, "side": label} for name, fighter in fighters_of(scenario, side).items()]
    shared: dict[str, Any] = {"rules": scenario.rules.to_dict()}
    shared["aggressor"] = label if aggressor_side(scenario) == side else _SIDE
    shared["teams"] = {label: teaming_given(scenario).get(side, "may" if can_team_up(scenario, side) else "never")}
    if scenario.first in (npc["name"] for npc in npcs):
        shared["first"] = scenario.first
    builds = [
        build
        for build in starting_builds(scenario.rules.pumps)
        if len(build.dice) <= len(_CLICHES) and build.lucky_shots <= SHOTS_PER_DIE
    ]
    fights = []
    for _ in range(PARTIES):
        party = [_unknown_character(rng, rng.choice(builds), scenario.rules, number + 1) for number in range(size)]
        fights.append(Fight(shared | {"fighters": party + npcs if side else npcs + party}))
    return fights


def _unknown_character(rng: Random, build: Build, rules: Rules, number: int) -> dict[str, Any]:
    rated = zip(_CLICHES, build.dice, build.double_pump, strict=False)
    cliches = [Cliche(name, dice, double_pump=double) for name, dice, double in rated]
    fighter = {
        "name": f"Unknown character {number}",
        "side": _SIDE,
        "cliches": cliches,
        "lucky_shots": build.lucky_shots,
        "inappropriate": [name for name in _CLICHES[1 : len(cliches)] if rng.random() < _INAPPROPRIATE],
    }
    if rules.system == "advanced":
        reach = rng.choice((0, rules.zones - 1))
        fighter["weapons"] = [{"damage": rng.choice(_WEAPONS), "reach": reach, "drawn": True}]
        fighter |= {mark: _CLICHES[:1] for mark in ("tough", "fast") if rng.random() < _MARKED}
    return fighter
