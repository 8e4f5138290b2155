"""Writing an observation: the fight as one side sees it, in numbers from -1 to 1."""

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Matrix
from risus_gym.encoding import features as f
from risus_gym.encoding.features import Places
from risus_gym.jit.kernel import ADVICE, AGENTS, kernel
from risus_gym.rules.fighters import count_standing, distance, next_standing, rows_of, zones_behind
from risus_gym.rules.options import (
    ALWAYS_ALL_OUT,
    AVENGE_AT_ONCE,
    HIGHEST_DIE,
    NEVER_ALL_OUT,
    PAIR_FROM_LOWEST,
    TIES_HIT_BOTH,
    TIES_TO_UNDERDOG,
)
from risus_gym.rules.pools import declared_pool, is_inappropriate
from risus_gym.rules.records import (
    ATTACKER,
    BLOW,
    BOOST,
    CLICHE,
    CONTRIBUTE,
    DEFENDER,
    FIRST_ITEM,
    TURN,
    Setup,
    Situations,
    State,
    is_advanced,
    is_choice,
    is_declaring,
)
from risus_gym.rules.teams import has_contributed

_CLICHE, _WEAPON, _ITEM, _MEMBER = len(f.CLICHE_PARTS), len(f.WEAPON), len(f.ITEM), len(f.MEMBER)


def _squash(amount: float, half: float) -> float:
    """From 0 toward 1, reaching a half at `half`."""
    return amount / (amount + half)


def _focus(setup: Setup, state: State, side: int) -> int:
    """The row that matters most on a side: whoever is in the exchange or up next, else its leader or first."""
    if setup.n == 2:
        return side
    first = setup.rows[side]
    if is_declaring(state):
        return state.who[state.role if side == state.side else 1 - state.role]
    if state.phase in (TURN, CONTRIBUTE) and side == state.side:
        return state.who[ATTACKER]
    return state.leader[side] if state.teamed[side] else max(first, next_standing(setup, state, side, first))


def _write_fight(at: Places, setup: Setup, state: State, side: int, out: NDArray[np.float32]) -> None:
    if is_choice(state):
        after_the_attackers = state.role == DEFENDER or state.phase > BOOST  # the defender's two phases follow those
        out[at.phase + state.phase + (2 if after_the_attackers else 0)] = 1
    out[at.rules + f.PUMPS] = setup.rules.pumps
    out[at.rules + f.PAIRING] = setup.rules.pairing == PAIR_FROM_LOWEST
    out[at.rules + f.TRIPLES] = setup.rules.all_out_triples
    out[at.rules + f.HIGHEST] = setup.rules.compare == HIGHEST_DIE
    out[at.rules + f.UNDERDOG_TIES] = setup.rules.ties == TIES_TO_UNDERDOG
    out[at.rules + f.BOTH_TIES] = setup.rules.ties == TIES_HIT_BOTH
    out[at.fight + f.AGGRESSOR] = side == setup.aggressor
    if state.rounds_left:
        out[at.fight + f.URGENCY] = 2 / (state.rounds_left + 1)
    if state.phase == BOOST or (state.phase == CLICHE and state.role == DEFENDER):
        out[at.fight + f.ALL_OUT] = state.all_out
        out[at.fight + f.DECLARED_INAPPROPRIATE] = is_inappropriate(
            setup, state, state.who[ATTACKER], state.cliche[ATTACKER]
        )
        out[at.fight + f.DECLARED_LUCKY] = state.lucky[ATTACKER]
        if state.pump[ATTACKER]:
            out[at.fight + f.DECLARED_PUMP] = state.pump[ATTACKER] / at.dice
        out[at.pool + min(declared_pool(setup, state, ATTACKER).dice - 1, at.dice)] = 1
    if state.spilling:
        out[at.fight + f.ALL_OUT] = 1
    if at.gauntlet >= 0:
        out[at.gauntlet] = _squash(setup.rules.recover[state.wave], 3.0)
        out[at.gauntlet + 1] = side == 0 and setup.waves > 1
        out[at.gauntlet + 2 + state.wave] = 1


def _has_named_its_cliche(state: State, role: int) -> bool:
    """The attacker names its cliché and its boost, and then the defender does."""
    if state.phase == BOOST:
        return role <= state.role
    return state.phase == CLICHE and role < state.role


def _write_fighter(at: Places, setup: Setup, state: State, row: int, whose: int, out: NDArray[np.float32]) -> None:
    sheet, fighter = setup.sheets[row], state.fighters[row]
    out[at.fighter[whose] + f.LUCKY] = _squash(fighter.lucky, 2.0)
    out[at.fighter[whose] + f.CANNOT_GO_ALL_OUT] = sheet.all_out == NEVER_ALL_OUT
    out[at.fighter[whose] + f.MUST_GO_ALL_OUT] = sheet.all_out == ALWAYS_ALL_OUT
    size = _CLICHE + at.dice
    for c in range(at.cliches):  # a missing cliché is all zeros, and a loop of fixed length is quicker
        start = at.cliche[whose] + c * size
        cliche = sheet.cliches[c]
        out[start + f.INAPPROPRIATE], out[start + f.DOUBLE_PUMP] = cliche.inappropriate, cliche.double_pump
        is_funky = cliche.sides != 0 and cliche.sides != 6
        if is_funky:
            out[start + f.FUNKY] = (cliche.sides - 6) / (cliche.sides + 6)
        out[start + f.DECLARED + fighter.dice[c]] = min(1, fighter.dice[c])  # its dice come after DECLARED
    role = ATTACKER if row == state.who[ATTACKER] else DEFENDER
    out[at.cliche[whose] + state.cliche[role] * size + f.DECLARED] = _has_named_its_cliche(state, role)


def _write_body(
    at: Places, setup: Setup, state: State, row: int, gap: int, whose: int, out: NDArray[np.float32]
) -> None:
    sheet, fighter = setup.sheets[row], state.fighters[row]
    start = at.body[whose]
    held = sheet.gear[fighter.hand]
    out[start + f.HEALTH], out[start + f.FULL_HEALTH] = (
        fighter.health / at.health,
        sheet.max_health / at.health,
    )
    out[start + f.DODGING], out[start + f.ACTED] = fighter.dodging, fighter.acted
    out[start + f.HELD_DAMAGE] = _squash(held.mean, 4.0)
    out[start + f.REACH] = min(1.0, held.reach / at.zones)
    out[start + f.LIMITED] = held.uses > 0
    out[start + f.IN_REACH] = held.reach >= gap
    if fighter.health:
        out[at.health_level[whose] + fighter.health - 1] = 1
    out[at.zone[whose] + zones_behind(setup, state, row)] = 1
    for slot in range(1, sheet.n_weapons):
        start = at.weapon[whose] + (slot - 1) * _WEAPON
        gear = sheet.gear[slot]
        uses = fighter.uses[slot]
        if gear.uses == 0 or uses > 0:
            out[start + f.USABLE] = 1
            out[start + f.IN_HAND] = slot == fighter.hand
            out[start + f.WEAPON_DAMAGE] = _squash(gear.mean, 4.0)
            out[start + f.WEAPON_REACH] = min(1.0, gear.reach / at.zones)
            out[start + f.WEAPON_USES] = 1 / uses if uses else 0.0
            out[start + f.WEAPON_IN_REACH] = gear.reach >= gap
    for item in range(sheet.n_items):
        start = at.item[whose] + item * _ITEM
        uses = fighter.uses[FIRST_ITEM + item]
        if uses:
            out[start + f.ITEM_USES] = _squash(uses, 1.0)
            out[start + f.HEALS] = _squash(sheet.gear[FIRST_ITEM + item].mean, 4.0)


def _write_side(
    at: Places, setup: Setup, state: State, side: int, focus: int, whose: int, out: NDArray[np.float32]
) -> None:
    summary = at.side[whose]
    per_die = 1 / at.dice
    teamed = state.teamed[side]
    helping = 0
    for row in range(setup.rows[side], setup.rows[side + 1]):
        sheet, member = setup.sheets[row], state.fighters[row]
        if member.health == 0:
            continue
        start = at.member[whose] + (row - setup.rows[side]) * at.member_size
        out[start + f.UP] = 1
        out[start + f.HAS_ACTED] = member.acted
        out[start + f.IN_FOCUS] = row == focus
        if member.lucky:
            out[start + f.MEMBER_LUCKY] = _squash(member.lucky, 2.0)
        if member.doubled:
            out[summary + f.DOUBLED] = 1
        if has_contributed(state, row, side):
            leads = teamed and row == state.leader[side]
            out[start + f.LEADER] = leads
            out[start + f.CONTRIBUTED] = member.dice[member.contributed] * per_die
            out[start + f.CONTRIBUTED_INAPPROPRIATE] = sheet.cliches[member.contributed].inappropriate
            helping += 0 if leads else member.dice[member.contributed]
        for c in range(sheet.n_cliches):
            out[start + _MEMBER + 2 * c] = member.dice[c] * per_die
            out[start + _MEMBER + 2 * c + 1] = sheet.cliches[c].inappropriate
        if is_advanced(setup):
            start = start + _MEMBER + 2 * at.cliches
            held = sheet.gear[member.hand]
            out[start + f.MEMBER_HEALTH] = member.health / at.health
            out[start + f.MEMBER_DODGING] = member.dodging
            out[start + f.MEMBER_ZONE] = zones_behind(setup, state, row) / at.zones
            out[start + f.MEMBER_DAMAGE] = _squash(held.mean, 4.0)
            out[start + f.MEMBER_REACH] = min(1.0, held.reach / at.zones)
            for place in range(setup.n - 1, -1, -1):
                if state.order[place] == row:
                    out[start + f.PLACE] = place / setup.n
    out[summary + f.STANDING] = count_standing(setup, state, side) / at.fighters
    out[summary + f.TEAMED] = teamed
    out[summary + f.HELPERS] = _squash(helping, 6.0)
    if state.pending_double[side]:
        out[summary + f.DOUBLED] = 1
    if state.phase == BLOW:
        out[summary + f.HITS_DUE] = _squash(state.hits[state.role if side == state.side else 1 - state.role], 2.0)


def _write_gear(at: Places, setup: Setup, side: int, whose: int, out: NDArray[np.float32]) -> None:
    first, stop = rows_of(setup, side)
    for row in range(first, stop):
        for c in range(setup.sheets[row].n_cliches):
            start = at.gear[whose] + 2 * ((row - first) * at.cliches + c)
            cliche = setup.sheets[row].cliches[c]
            out[start] = _squash(cliche.bonus, 2.0)
            out[start + 1] = cliche.without_tools


def observe(at: Places, setup: Setup, state: State, side: int, out: NDArray[np.float32]) -> None:
    """Write the fight as `side` sees it into `out`, which starts as all zeros. `at` says where each feature goes."""
    _write_fight(at, setup, state, side, out)
    rows = _focus(setup, state, side), _focus(setup, state, 1 - side)
    gap = distance(state, rows[0], rows[1])
    if is_advanced(setup):
        out[at.system] = 1
        out[at.system + 1] = setup.rules.zones / at.zones
        out[at.gap + gap] = 1
    if at.vengeance >= 0:
        out[at.vengeance] = setup.rules.vengeance == AVENGE_AT_ONCE
    _write_fighter(at, setup, state, rows[0], 0, out)
    _write_fighter(at, setup, state, rows[1], 1, out)
    for whose in range(2):  # mine, and then the foe's
        their_side = 1 - side if whose else side
        if is_advanced(setup):
            _write_body(at, setup, state, rows[whose], gap, whose, out)
        if at.vengeance >= 0:
            _write_side(at, setup, state, their_side, rows[whose], whose, out)
        if at.gear[whose] >= 0:
            _write_gear(at, setup, their_side, whose, out)


@kernel(AGENTS, ADVICE)
def observe_all(at: Places, situations: Situations, sides: NDArray[np.int16], out: Matrix[np.float32]) -> None:
    """Write each situation, as its entry in `sides` sees it, into its row of `out`."""
    for i in range(len(out)):
        observe(at, situations.setups[situations.which[i]], situations.states[i], sides[i], out[i])
