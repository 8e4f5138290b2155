"""What each side of an exchange rolls."""

from typing import TypeAlias

from risus_gym.jit import compiled
from risus_gym.rules.records import ATTACKER, DEFENDER, Setup, State

# (dice, sides, helpers). `helpers` packs one 12-bit group for each lot of helpers' dice: 32 * sides + dice.
Pool: TypeAlias = tuple[int, int, int]

GROUP_BITS = 12
GROUP_DICE = 31
DODGE_DICE = 2
TRIPLE = 3


@compiled
def first_group(helpers: int) -> tuple[int, int]:
    """The (dice, sides) of the lowest group of helpers."""
    return helpers & GROUP_DICE, (helpers >> 5) & 127


@compiled
def _helpers(setup: Setup, state: State, side: int) -> int:
    """A team's helpers, their ordinary dice pooled so that like teams share a table."""
    helpers = ordinary = 0
    for row in range(setup.rows[side], setup.rows[side + 1]):
        member = state.fighters[row]
        if member.health > 0 and row != state.leader[side]:
            dice, sides = (
                member.dice[member.contributed],
                setup.fighters[row].cliches[member.contributed].sides,
            )
            if sides == 6:
                ordinary += dice
            else:
                helpers = helpers << GROUP_BITS | sides << 5 | dice
    while ordinary > 0:
        helpers = helpers << GROUP_BITS | 6 << 5 | min(ordinary, GROUP_DICE)
        ordinary -= GROUP_DICE
    return helpers


@compiled
def avenging(setup: Setup, state: State, role: int) -> bool:
    """Whether this role rolls a doubled pool."""
    return bool(state.fighters[state.who[role]].doubled != 0 and (role == ATTACKER or setup.vengeance_at_once != 0))


@compiled
def pool_with(setup: Setup, state: State, role: int, cliche: int, pump: int, lucky: int) -> Pool:
    """The pool that a role would roll if it declared this."""
    row = state.who[role]
    sheet, fighter = setup.fighters[row], state.fighters[row]
    rated = sheet.cliches[cliche]
    dice = (fighter.dice[cliche] << avenging(setup, state, role)) + (pump << rated.double_pump) + lucky
    if role == DEFENDER:
        dice += DODGE_DICE * fighter.dodging
    return dice, rated.sides + 0, _helpers(setup, state, sheet.side) if state.teamed[sheet.side] else 0


@compiled
def declared_pool(setup: Setup, state: State, role: int) -> Pool:
    return pool_with(setup, state, role, state.cliche[role], state.pump[role], state.lucky[role])


@compiled
def inappropriate(setup: Setup, state: State, role: int, cliche: int) -> int:
    """1 if a role fights inappropriately with this cliché, else 0. A team does only if every member does."""
    sheet = setup.fighters[state.who[role]]
    if not state.teamed[sheet.side]:
        return int(sheet.cliches[cliche].inappropriate)
    for row in range(setup.rows[sheet.side], setup.rows[sheet.side + 1]):
        member = state.fighters[row]
        if member.health > 0 and not setup.fighters[row].cliches[member.contributed].inappropriate:
            return 0
    return 1


@compiled
def multipliers(setup: Setup, all_out: int, attack_odd: int, defence_odd: int) -> tuple[int, int]:
    """What each hit on the attacker and on the defender counts as, given which clichés are inappropriate."""
    extra = (TRIPLE - 1) * (setup.all_out_triples | (all_out == 0))
    return 1 + extra * (defence_odd & ~attack_odd), 1 + extra * (attack_odd & ~defence_odd)
