"""One flat action space over the engine's choices, which are numbered afresh in each phase."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike, NDArray

from risus_gym.base.errors import RisusError
from risus_gym.base.records import Int8, Int16, Matrix, Record, Row, columns
from risus_gym.encoding.envelope import Envelope
from risus_gym.jit.kernel import ADVICE, AGENTS, kernel
from risus_gym.jit.primitives import clear_bytes
from risus_gym.rules import choices as c
from risus_gym.rules.records import (
    BARE_HANDS,
    BLOW,
    BOOST,
    CLICHE,
    CONTRIBUTE,
    FIRST_ITEM,
    FORM,
    LEAD,
    OVER,
    REGROUP,
    TURN,
    Situations,
)
from risus_gym.rules.steps import legal

_MAX_ACTIONS = 256
NO_ACTION = -1


class ActionMap(Record):
    """Which action each phase's choices are, and the reverse."""

    count: Int16
    action: Annotated[Row[Annotated[Row[Int16], c.MAX_CHOICES]], OVER + 1]
    phase: Annotated[Row[Int8], _MAX_ACTIONS]
    choice: Annotated[Row[Int8], _MAX_ACTIONS]


def _listing(envelope: Envelope) -> Iterator[tuple[str, int, int]]:
    for cliche in range(envelope.cliches):
        yield f"cliche_{cliche}", CLICHE, c.naming(cliche, False)
        yield f"cliche_{cliche}_all_out", CLICHE, c.naming(cliche, True)
    for pump in range(envelope.dice):
        yield f"pump_{pump}", BOOST, c.boosting(pump, False)
        yield f"pump_{pump}_lucky_shot", BOOST, c.boosting(pump, True)
    slots = range(envelope.fighters)
    if envelope.health or envelope.fighters > 1:
        yield from ((f"attack_{slot}", TURN, c.attacking(slot)) for slot in slots)
    if envelope.health:
        yield "bare_hands", TURN, c.taking_up(BARE_HANDS)
        yield from ((f"draw_{weapon}", TURN, c.taking_up(1 + weapon)) for weapon in range(envelope.weapons))
        yield from ((f"use_{item}", TURN, c.taking_up(FIRST_ITEM + item)) for item in range(envelope.items))
        yield from ((name, TURN, choice) for name, choice in c.PLAIN_ACTIONS.items())
    if envelope.fighters > 1:
        yield from (("team_up", FORM, c.TEAM_UP), ("fight_apart", FORM, c.FIGHT_APART))
        yield from ((f"contribute_{cliche}", CONTRIBUTE, cliche) for cliche in range(envelope.cliches))
        yield from ((f"leader_{slot}", LEAD, slot) for slot in slots)
        for slot in slots:
            yield f"assign_{slot}", BLOW, c.placing(slot, False)
            yield f"volunteer_{slot}", BLOW, c.placing(slot, True)
        yield from (("stay_together", REGROUP, c.STAY_TOGETHER), ("disband", REGROUP, c.DISBAND))
        yield from ((f"drop_out_{slot}", REGROUP, c.dropping(slot)) for slot in slots)


@cache
def action_names(envelope: Envelope) -> tuple[str, ...]:
    """Return the name of each action in an envelope, in order."""
    return tuple(name for name, _, _ in _listing(envelope))


@cache
def action_map(envelope: Envelope) -> ActionMap:
    """Return the map between an envelope's actions and the engine's choices."""
    mapping = ActionMap()
    mapping.count = len(action_names(envelope))
    columns(mapping)["action"] = NO_ACTION
    for action, (_, phase, choice) in enumerate(_listing(envelope)):
        mapping.action[phase][choice] = action
        mapping.phase[action] = phase
        mapping.choice[action] = choice
    return mapping


def write_mask(mapping: ActionMap, phase: int, choices: int, mask: NDArray[np.bool_]) -> None:
    """Mark the legal actions. A fight that is over offers action 0."""
    clear_bytes(mask, mapping.count)
    mask[0] = choices == 0
    while choices:
        action = mapping.action[phase][c.first_of(choices)]
        choices = c.rest_of(choices)
        if action == NO_ACTION:
            raise NotImplementedError("A legal choice has no action in this envelope.")
        mask[action] = True


@kernel(AGENTS, ADVICE)
def mask_all(mapping: ActionMap, situations: Situations, masks: Matrix[np.bool_]) -> None:
    """Mark the legal actions of each situation in its row of `masks`."""
    for i in range(len(masks)):
        state = situations.states[i]
        write_mask(mapping, state.phase, legal(situations.setups[situations.which[i]], state), masks[i])


def choice_for(mapping: ActionMap, phase: int, choices: int, action: int) -> tuple[int, bool]:
    """The choice that an action stands for, and whether it was illegal and became the first legal one."""
    if choices == 0:
        return 0, action != 0
    if mapping.phase[action] == phase and c.offers(choices, mapping.choice[action]):
        return mapping.choice[action], False
    return c.first_of(choices), True


def checked_actions(actions: ArrayLike, rows: int, n_actions: int) -> NDArray[np.int64]:
    """Return an agent's actions as an array. Raises `RisusError` unless there is one in range for each of the rows."""
    given = np.asarray(actions)
    if given.shape != (rows,) or given.dtype.kind not in "iu":
        raise RisusError(f"Expected {rows} whole-number actions, not {given.dtype} of shape {given.shape}.")
    checked = np.ascontiguousarray(given, np.int64)
    if rows and np.maximum.reduce(checked.view(np.uint64)) >= n_actions:
        raise RisusError(f"Actions run from 0 to {n_actions - 1}; got {given.min()} to {given.max()}.")
    return checked
