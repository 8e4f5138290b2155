"""What an NPC does in its games, and how that differs from what another does, in words."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from risus_gym.base.phrases import possessive
from risus_gym.base.records import Ints, RecordArray, distinct_rows, view
from risus_gym.game.fight import Fight, names_of, setup_of
from risus_gym.game.wording import FightNames
from risus_gym.rules.choices import meaning_of
from risus_gym.rules.records import ATTACKER, State, without_tallies

_LEAST_OCCASIONS = 0.1  # in a game, on average, for both NPCs
_LEAST_CHANGE = 0.05


class Deed(NamedTuple):
    """Something that was done, and the kind of occasion on which it was. An empty `what` counts the occasion."""

    occasion: str  # such as "Guard's attacks"
    what: str  # such as "Guard goes all-out"


def deeds_in(fight: Fight, states: RecordArray, choices: Ints) -> Counter[Deed]:
    """Count the deeds among some of the engine's choices."""
    situations = without_tallies(states, setup_of(fight).n)
    firsts, like = distinct_rows(np.column_stack([situations, choices.astype(np.int16)]))
    deeds = Counter[Deed]()
    for first, times in zip(firsts.tolist(), np.bincount(like).tolist(), strict=True):
        for deed in set(_deeds(names_of(fight), view(State, states, first), int(choices[first]))):
            deeds[deed] += times
    return deeds


def _deeds(names: FightNames, state: State, choice: int) -> Iterator[Deed]:
    occasion, whats = _occasion_and_deeds(names, state, choice)
    yield Deed(occasion, "")
    yield from (Deed(occasion, what) for what in whats if what)


def _occasion_and_deeds(names: FightNames, state: State, choice: int) -> tuple[str, list[str]]:
    action, subject, extra = meaning_of(state.phase, choice)
    row = state.who[state.role]
    who = names.fighters[row]
    rolls = "attacks" if state.role == ATTACKER else "defences"
    match action:
        case "team_up" | "fight_apart":
            return "the times that it could", ["It teams up" if action == "team_up" else ""]
        case "contribute":
            return f"the teams that {who} is in", [f"{who} brings {names.cliches[row][subject].name}"]
        case "lead":
            return "the teams that have a choice of leader", [f"{names.member(state.side, subject)} leads"]
        case "assign" | "volunteer":
            return _blow(names, state, subject, action == "volunteer")
        case "name":
            uses = f"{who} uses {names.cliches[row][subject].name}" if len(names.cliches[row]) > 1 else ""
            return f"{possessive(who)} {rolls}", [uses, f"{who} goes all-out" if extra else ""]
        case "boost":
            boosts = [f"{who} pumps" if subject else "", f"{who} spends a Lucky Shot" if extra else ""]
            return f"the {rolls} in which {who} could boost the roll", boosts
        case "attack":
            return "its turns", [f"It attacks {names.member(1 - state.side, subject)}"]
        case "draw" | "use":
            return "its turns", [f"{who} {action}s {names.gear[row][subject]}"]
        case "dodge" | "wait" | "advance" | "retreat":
            return "its turns", [f"{who} {action}s"]
    return "", []


def _blow(names: FightNames, state: State, slot: int, volunteers: bool) -> tuple[str, list[str]]:
    member = state.fighters[names.setup.rows[state.side] + slot]
    name = names.member(state.side, slot)
    hits = state.hits[state.role]
    cost = 2 * hits if volunteers else hits
    if member.dice[member.contributed] <= cost:
        return "the blows that cost the team a member", [f"{name} is the one to fall"]
    return "the blows that the team survives whole", [
        f"{name} takes the loss",
        "Somebody volunteers" if volunteers else "",
    ]


def differences(before: Counter[Deed], after: Counter[Deed], games: int, most: int) -> list[str]:
    """Return a sentence for each of the few greatest changes of habit, with at most one for each kind of occasion."""
    changes = []
    for occasion, what in before | after:
        occasions = before[Deed(occasion, "")], after[Deed(occasion, "")]
        if what and min(occasions) >= _LEAST_OCCASIONS * games:
            was, now = before[Deed(occasion, what)] / occasions[0], after[Deed(occasion, what)] / occasions[1]
            change = abs(math.asin(math.sqrt(now)) - math.asin(math.sqrt(was)))  # from 1% to 10% is as much as 40 to 62
            if change >= _LEAST_CHANGE:
                weight = change * math.sqrt(min(occasions) / games)
                said = f"{what} in {now:.0%} of {occasion}, {'up' if now > was else 'down'} from {was:.0%}."
                changes.append((round(weight, 2), now > was, said, occasion))
    by_occasion: dict[str, str] = {}
    for *_, said, occasion in sorted(changes, reverse=True):
        by_occasion.setdefault(occasion, said)
    return list(by_occasion.values())[:most]
