"""One flat action space over the engine's choices, which are numbered afresh in each phase."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from risus_gym.compiler.intrinsics import clear_row, lowest_bit
from risus_gym.encoding.envelope import Envelope
from risus_gym.jit import compiled
from risus_gym.rules import records as r
from risus_gym.rules.records import CHOICES, OVER, Array, Record, record

ACTIONS = record(count="i2", action=("i2", (OVER + 1, CHOICES)), phase=("i1", (256,)), choice=("i1", (256,)))


def _listing(envelope: Envelope) -> Iterator[tuple[str, int, int]]:
    for c in range(envelope.cliches):
        yield f"cliche_{c}", r.CLICHE, 2 * c
        yield f"cliche_{c}_all_out", r.CLICHE, 2 * c + 1
    for pump in range(envelope.dice):
        yield f"pump_{pump}", r.BOOST, 2 * pump
        yield f"pump_{pump}_lucky_shot", r.BOOST, 2 * pump + 1
    slots = range(envelope.fighters)
    if envelope.health or envelope.fighters > 1:
        yield from ((f"attack_{slot}", r.TURN, r.ATTACK + slot) for slot in slots)
    if envelope.health:
        yield "bare_hands", r.TURN, r.DRAW
        yield from ((f"draw_{w}", r.TURN, r.DRAW + 1 + w) for w in range(envelope.weapons))
        yield from ((f"use_{i}", r.TURN, r.USE + i) for i in range(envelope.items))
        moves = {"advance": r.ADVANCE, "retreat": r.RETREAT, "dodge": r.DODGE, "wait": r.WAIT}
        yield from ((name, r.TURN, choice) for name, choice in moves.items())
    if envelope.fighters > 1:
        yield from (("team_up", r.FORM, r.TEAM_UP), ("fight_apart", r.FORM, r.APART))
        yield from ((f"contribute_{c}", r.CONTRIBUTE, c) for c in range(envelope.cliches))
        yield from ((f"leader_{slot}", r.LEAD, slot) for slot in slots)
        for slot in slots:
            yield from ((f"assign_{slot}", r.BLOW, 2 * slot), (f"volunteer_{slot}", r.BLOW, 2 * slot + 1))
        yield from (("stay_together", r.REGROUP, r.STAY), ("disband", r.REGROUP, r.DISBAND))
        yield from ((f"drop_out_{slot}", r.REGROUP, r.DROP_OUT + slot) for slot in slots)


@cache
def action_names(envelope: Envelope) -> tuple[str, ...]:
    return tuple(name for name, _, _ in _listing(envelope))


@cache
def action_table(envelope: Envelope) -> Record:
    """Which action each phase's choices are, and the reverse."""
    table = np.zeros(1, ACTIONS)[0]
    table["count"] = len(action_names(envelope))
    for action, (_, phase, choice) in enumerate(_listing(envelope)):
        table["action"][phase, choice], table["phase"][action], table["choice"][action] = (
            action,
            phase,
            choice,
        )
    return table


@compiled
def write_mask(table: Record, phase: int, choices: int, mask: Array) -> None:
    """Mark the legal actions. A fight that is over offers action 0."""
    clear_row(mask, table.count)
    mask[0] = choices == 0
    while choices:
        mask[table.action[phase, lowest_bit(choices)]] = True
        choices &= choices - 1


@compiled
def choice_for(table: Record, phase: int, choices: int, action: int) -> tuple[int, bool]:
    """The choice that an action stands for, and whether it was illegal and became the first legal one."""
    if choices == 0:
        return 0, action != 0
    if table.phase[action] == phase and choices >> table.choice[action] & 1:
        return table.choice[action] + 0, False
    return lowest_bit(choices), True
