"""Questions about the fighters: who stands, who leads, who can reach whom."""

from risus_gym.compiler.intrinsics import copy_bytes
from risus_gym.jit import compiled
from risus_gym.rules.records import HEAD_BYTES, ROW_BYTES, Setup, State


@compiled
def copy_state(setup: Setup, target: State, source: State) -> None:
    copy_bytes(target, source, HEAD_BYTES + setup.n * ROW_BYTES)


@compiled
def rows_of(setup: Setup, side: int) -> tuple[int, int]:
    """A side's first row, and the one after its last. A duel needs no looking up, so its builds lose their loops."""
    return (side, side + 1) if setup.n == 2 else (setup.rows[side] + 0, setup.rows[side + 1] + 0)


@compiled
def side_of(setup: Setup, row: int) -> int:
    return row if setup.n == 2 else setup.fighters[row].side + 0


@compiled
def standing(setup: Setup, state: State, side: int) -> int:
    """The slots of a side's fighters who are still in the fight, as bits."""
    first, stop = rows_of(setup, side)
    slots = 0
    for row in range(first, stop):
        slots |= (state.fighters[row].health > 0) << (row - first)
    return slots


@compiled
def distance(state: State, row: int, other: int) -> int:
    return int(abs(state.fighters[row].zone - state.fighters[other].zone))


@compiled
def reaches(setup: Setup, state: State, row: int, other: int) -> bool:
    """Whether what one fighter has in hand can hurt another."""
    return bool(setup.fighters[row].gear[state.fighters[row].hand].reach >= distance(state, row, other))


@compiled
def forward(setup: Setup, side: int) -> int:
    """The change of zone that takes a side toward its enemy."""
    return 1 if side == setup.aggressor else -1


@compiled
def lose_dice(state: State, row: int, cliche: int, dice: int) -> None:
    """Take dice from a cliché. At zero its fighter is out."""
    fighter = state.fighters[row]
    left = max(0, fighter.dice[cliche] - dice)
    fighter.dice[cliche] = left
    fighter.health *= left > 0
