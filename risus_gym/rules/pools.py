"""What each side of an exchange rolls, and what its hits count for."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Row
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.rules.fighters import side_of, teaming_of
from risus_gym.rules.options import AVENGE_AT_ONCE, NEVER_TEAMS, TOTAL
from risus_gym.rules.records import ATTACKER, DEFENDER, ClicheSetup, Setup, State, is_advanced
from risus_gym.rules.scores import Scoring, named_hits

DODGE_DICE = 2
TRIPLE = 3


class Pool(NamedTuple):
    """The dice that one side of an exchange rolls."""

    dice: int
    sides: int
    helpers: int  # the dice of a team's helpers, of which only the sixes count


def rolled_dice(rated: ClicheSetup, dice: int, doubled: bool) -> int:
    """What a cliché with so many dice left rolls, before any pump, Lucky Shot or dodge."""
    if rated.without_tools:
        dice = (dice + 1) // 2
    return dice * (1 + doubled) + rated.bonus


def pumped_dice(rated: ClicheSetup, pump: int) -> int:
    """Return the dice that a pump adds to a roll. A double-pump cliché gets two for each that it pays."""
    return pump * (1 + rated.double_pump)


def own_dice(setup: Setup, state: State, row: int, cliche: int, doubled: bool) -> int:
    """What a fighter's cliché rolls as it stands now."""
    return rolled_dice(setup.sheets[row].cliches[cliche], state.fighters[row].dice[cliche], doubled)


def helping(setup: Setup, state: State, row: int) -> tuple[int, int]:
    """The (dice, sides) with which a member of a team helps. Its leader and the fallen have no dice."""
    member = state.fighters[row]
    helps = member.health > 0 and row != state.leader[side_of(setup, row)]
    dice = own_dice(setup, state, row, member.contributed, False) if helps else 0
    return dice, setup.sheets[row].cliches[member.contributed].sides


def helper_dice(setup: Setup, state: State, side: int) -> int:
    """Return how many dice the helpers in a side's team roll; 0 if it has no team."""
    dice = 0
    if state.teamed[side]:
        for row in range(setup.rows[side], setup.rows[side + 1]):
            dice += helping(setup, state, row)[0]
    return dice


def is_avenging(setup: Setup, state: State, role: int) -> bool:
    """Whether this role rolls a doubled pool."""
    return state.fighters[state.who[role]].doubled != 0 and (
        role == ATTACKER or setup.rules.vengeance == AVENGE_AT_ONCE
    )


def pool_with(setup: Setup, state: State, role: int, cliche: int, pump: int, lucky: int) -> Pool:
    """The pool that a role would roll if it declared this."""
    row = state.who[role]
    rated = setup.sheets[row].cliches[cliche]
    dice = own_dice(setup, state, row, cliche, is_avenging(setup, state, role)) + pumped_dice(rated, pump) + lucky
    if role == DEFENDER:
        dice += DODGE_DICE * state.fighters[row].dodging
    return Pool(dice, rated.sides, helper_dice(setup, state, side_of(setup, row)))


def declared_pool(setup: Setup, state: State, role: int) -> Pool:
    """Return the pool that a role has declared in this exchange."""
    return pool_with(setup, state, role, state.cliche[role], state.pump[role], state.lucky[role])


def is_inappropriate(setup: Setup, state: State, row: int, cliche: int) -> bool:
    """Whether a fighter who rolls this cliché fights inappropriately. A team does only if every member does."""
    side = side_of(setup, row)
    if not state.teamed[side]:
        return setup.sheets[row].cliches[cliche].inappropriate != 0
    for other in range(setup.rows[side], setup.rows[side + 1]):
        member = state.fighters[other]
        if member.health > 0 and not setup.sheets[other].cliches[member.contributed].inappropriate:
            return False
    return True


def hit_value(setup: Setup, all_out: int, dealt_inappropriately: bool, taken_inappropriately: bool) -> int:
    """What one hit counts as: three, if an inappropriate cliché deals it to an appropriate one."""
    may_triple = all_out == 0 or setup.rules.all_out_triples != 0
    return TRIPLE if may_triple and dealt_inappropriately and not taken_inappropriately else 1


def could_hit(scoring: Scoring, mine: Pool, theirs: Pool) -> bool:
    """Whether one pool's best total would hit another's worst. Neither has helpers. Under any other rule, it may."""
    if scoring.all_out or scoring.compare != TOTAL or scoring.dice_rule:
        return True
    return named_hits(scoring, mine.dice * mine.sides, theirs.dice, mine.dice - theirs.dice)[DEFENDER] > 0


def largest_pool(setup: Setup) -> int:
    """Return the most faces that any pool of a fight could have, helpers' sixes included."""
    most = 0
    for side in range(2):
        may_team_up = any(teaming_of(setup, side, wave) != NEVER_TEAMS for wave in range(setup.waves))
        teams = may_team_up and not is_advanced(setup)
        sheets = [setup.sheets[row] for row in range(setup.rows[side], setup.rows[side + 1])]
        for sheet in sheets:
            allies = [other for other in sheets if teams and other is not sheet and other.wave == sheet.wave]
            helpers = sum(max(rolled_dice(each, each.rating, False) for each in ally.cliches) for ally in allies)
            extra = helpers + (sheet.lucky > 0) + (DODGE_DICE if is_advanced(setup) else 0)
            for rated in sheet.cliches:
                pump = pumped_dice(rated, max(0, rated.rating - 1)) if setup.rules.pumps else 0
                most = max(most, rolled_dice(rated, rated.rating, bool(allies or sheet.now.doubled)) + pump + extra)
    return most


def all_out_hits(attacker_won: int, defender_won: int, attack_dice: int, defence_dice: int) -> tuple[int, int]:
    """Hits on (attacker, defender), given the pairs that each won. The other pairs cancelled."""
    pairs = min(attack_dice, defence_dice)
    spare = abs(attack_dice - defence_dice)
    if attack_dice > defence_dice:
        return pairs - attacker_won, attacker_won + spare if attacker_won else 0
    if defence_dice > attack_dice:
        return defender_won + spare if defender_won else 0, pairs - defender_won
    return defender_won, attacker_won


@kernel(ADVICE)
def declared_dice(setup: Setup, states: Row[State], role: int, dice: NDArray[np.int64]) -> None:
    """How many dice a role has declared, in each of many states."""
    for i in range(len(states)):
        dice[i] = declared_pool(setup, states[i], role).dice
