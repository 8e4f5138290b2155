"""Questions about the fighters: who stands, who can reach whom, and what losing dice does."""

from risus_gym.rules.records import NOBODY, Setup, State


def rows_of(setup: Setup, side: int) -> tuple[int, int]:
    """A side's first row, and the one after its last. A duel needs no looking up, so its variants lose their loops."""
    return (side, side + 1) if setup.n == 2 else (setup.rows[side], setup.rows[side + 1])


def side_of(setup: Setup, row: int) -> int:
    """Return the side, 0 or 1, of the fighter in this row."""
    return row if setup.n == 2 else setup.sheets[row].side


def takes_part(setup: Setup, row: int, wave: int) -> bool:
    """Whether a fighter is in this fight of a gauntlet: side 0 is in all of them."""
    return row < setup.rows[1] or setup.sheets[row].wave == wave


def teaming_of(setup: Setup, side: int, wave: int) -> int:
    """Return whether a side may, always does or never does team up, in this fight of a gauntlet."""
    return setup.teams[wave].sides[side]


def is_waiting(setup: Setup, state: State, row: int) -> bool:
    """Whether a foe is in a later fight of a gauntlet."""
    return setup.sheets[row].wave > state.wave


def dice_in(setup: Setup, state: State, row: int, cliche: int) -> int:
    """The dice left in a cliché. A foe who is waiting has those that it will come with."""
    waiting = is_waiting(setup, state, row)
    return setup.sheets[row].cliches[cliche].dice if waiting else state.fighters[row].dice[cliche]


def count_standing(setup: Setup, state: State, side: int) -> int:
    """Return how many of a side's fighters are still in the fight."""
    first, stop = rows_of(setup, side)
    standing = 0
    for row in range(first, stop):
        standing += state.fighters[row].health > 0
    return standing


def next_standing(setup: Setup, state: State, side: int, start: int) -> int:
    """The first row from `start` on whose fighter stands on this side, or NOBODY."""
    for row in range(start, setup.rows[side + 1]):
        if state.fighters[row].health > 0:
            return row
    return NOBODY


def distance(state: State, row: int, other: int) -> int:
    """Return how many zones lie between two fighters."""
    return abs(state.fighters[row].zone - state.fighters[other].zone)


def reaches(setup: Setup, state: State, row: int, other: int) -> bool:
    """Whether what one fighter has in hand can hurt another."""
    return setup.sheets[row].gear[state.fighters[row].hand].reach >= distance(state, row, other)


def forward(setup: Setup, side: int) -> int:
    """The change of zone that takes a side toward its enemy."""
    return 1 if side == setup.aggressor else -1


def zones_behind(setup: Setup, state: State, row: int) -> int:
    """Return how far a fighter could retreat."""
    zone = state.fighters[row].zone
    return zone if setup.sheets[row].side == setup.aggressor else setup.rules.zones - 1 - zone


def lose_dice(state: State, row: int, cliche: int, dice: int) -> None:
    """Take dice from a cliché. At zero its fighter is out."""
    fighter = state.fighters[row]
    fighter.dice[cliche] = max(0, fighter.dice[cliche] - dice)
    fighter.health = fighter.health if fighter.dice[cliche] > 0 else 0
