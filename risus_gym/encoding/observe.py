"""Writing an observation: the fight as one side sees it, in numbers from -1 to 1."""

from risus_gym.compiler.intrinsics import count_bits, lowest_bit
from risus_gym.encoding import features as f
from risus_gym.encoding.actions import write_mask
from risus_gym.jit import compiled
from risus_gym.rules.pools import declared_pool, inappropriate
from risus_gym.rules.records import (
    ATTACKER,
    BLOW,
    BOOST,
    CHOSEN,
    CLICHE,
    CONTRIBUTE,
    DEFENDER,
    EXCHANGE,
    FIRST_ITEM,
    NEVER,
    REROLL,
    TURN,
    UNDERDOG,
    Array,
    Record,
    Setup,
    State,
)
from risus_gym.rules.roster import distance, standing
from risus_gym.rules.steps import legal

_CLICHE, _WEAPON, _ITEM, _MEMBER = len(f.CLICHE), len(f.WEAPON), len(f.ITEM), len(f.MEMBER)


@compiled
def _squash(amount: float, half: float) -> float:
    """From 0 toward 1, reaching a half at `half`."""
    return amount / (amount + half)


@compiled
def _focus(setup: Setup, state: State, side: int) -> int:
    """The row that matters most on a side: whoever is in the exchange or up next, else its leader or first."""
    if setup.n == 2:
        return side
    first = setup.rows[side]
    if state.phase in (CLICHE, BOOST):
        return int(state.who[state.role if side == state.side else 1 - state.role])
    if state.phase in (TURN, CONTRIBUTE) and side == state.side:
        return int(state.who[ATTACKER])
    left = standing(setup, state, side)
    return int(state.leader[side] if state.teamed[side] else first + (lowest_bit(left) if left else 0))


@compiled
def _write_fight(at: Record, setup: Setup, state: State, side: int, out: Array) -> None:
    choosing, later = state.phase < EXCHANGE, (state.role == DEFENDER) | (state.phase > BOOST)
    out[at.phase + choosing * (state.phase + 2 * later)] = choosing
    out[at.rules + f.PUMPS], out[at.rules + f.PAIRING] = setup.pumps, setup.pair_lowest
    out[at.rules + f.TRIPLES], out[at.rules + f.HIGHEST] = setup.all_out_triples, setup.highest_die
    if setup.ties != REROLL:
        out[at.rules + f.TIES + setup.ties - UNDERDOG] = 1
    out[at.fight + f.AGGRESSOR] = side == setup.aggressor
    if state.rounds_left:
        out[at.fight + f.URGENCY] = 2 / (state.rounds_left + 1)
    if state.phase == BOOST or (state.phase == CLICHE and state.role == DEFENDER):
        out[at.fight + f.ALL_OUT] = state.all_out
        out[at.fight + f.DECLARED_ODD] = inappropriate(setup, state, ATTACKER, state.cliche[ATTACKER])
        out[at.fight + f.DECLARED_LUCKY] = state.lucky[ATTACKER]
        if state.pump[ATTACKER]:
            out[at.fight + f.DECLARED_PUMP] = state.pump[ATTACKER] / at.dice
        out[at.pool + min(declared_pool(setup, state, ATTACKER)[0] - 1, at.dice)] = 1
    if at.gauntlet >= 0:
        out[at.gauntlet], out[at.gauntlet + 1] = _squash(setup.recover, 3.0), side == 0 and setup.waves > 1
        out[at.gauntlet + 2 + state.wave] = 1


@compiled
def _write_fighter(at: Record, setup: Setup, state: State, row: int, whose: int, out: Array) -> None:
    sheet, fighter = setup.fighters[row], state.fighters[row]
    out[at.fighter[whose] + f.LUCKY] = _squash(fighter.lucky, 2.0)
    if sheet.all_out != CHOSEN:
        out[at.fighter[whose] + f.NEVER_ALL_OUT + sheet.all_out - NEVER] = 1
    size = _CLICHE + at.dice
    for c in range(at.cliches):  # a missing cliché is all zeros, and a loop of fixed length is quicker
        start, cliche = at.cliche[whose] + c * size, sheet.cliches[c]
        out[start + f.ODD], out[start + f.DOUBLE_PUMP] = cliche.inappropriate, cliche.double_pump
        if cliche.sides * (cliche.sides - 6):
            out[start + f.FUNKY] = (cliche.sides - 6) / (cliche.sides + 6)
        out[start + f.DECLARED + fighter.dice[c]] = min(1, fighter.dice[c])  # its dice come after DECLARED
    role = ATTACKER if row == state.who[ATTACKER] else DEFENDER
    declared = (state.phase == BOOST) & (role <= state.role) | (state.phase == CLICHE) & (role < state.role)
    out[at.cliche[whose] + state.cliche[role] * size + f.DECLARED] = declared


@compiled
def _write_body(at: Record, setup: Setup, state: State, row: int, gap: int, whose: int, out: Array) -> None:
    sheet, fighter = setup.fighters[row], state.fighters[row]
    start, held = at.body[whose], sheet.gear[fighter.hand]
    out[start + f.HEALTH], out[start + f.MAX_HEALTH] = (
        fighter.health / at.health,
        sheet.max_health / at.health,
    )
    out[start + f.DODGING], out[start + f.ACTED] = fighter.dodging, fighter.acted
    out[start + f.DAMAGE], out[start + f.REACH] = _squash(held.mean, 4.0), min(1.0, held.reach / at.zones)
    out[start + f.LIMITED], out[start + f.IN_REACH] = held.uses > 0, held.reach >= gap
    if fighter.health:
        out[at.health_level[whose] + fighter.health - 1] = 1
    out[at.zone[whose] + (fighter.zone if sheet.side == setup.aggressor else setup.zones - 1 - fighter.zone)] = 1
    for slot in range(1, sheet.n_weapons):
        start, gear, uses = at.weapon[whose] + (slot - 1) * _WEAPON, sheet.gear[slot], fighter.uses[slot]
        if gear.uses == 0 or uses > 0:
            out[start + f.USABLE], out[start + f.IN_HAND] = 1, slot == fighter.hand
            out[start + f.WEAPON_DAMAGE] = _squash(gear.mean, 4.0)
            out[start + f.WEAPON_REACH] = min(1.0, gear.reach / at.zones)
            out[start + f.WEAPON_USES], out[start + f.WEAPON_IN_REACH] = (
                1 / uses if uses else 0.0,
                gear.reach >= gap,
            )
    for item in range(sheet.n_items):
        start, uses = at.item[whose] + item * _ITEM, fighter.uses[FIRST_ITEM + item]
        if uses:
            out[start + f.ITEM_USES] = _squash(uses, 1.0)
            out[start + f.HEALS] = _squash(sheet.gear[FIRST_ITEM + item].mean, 4.0)


@compiled
def _write_side(at: Record, setup: Setup, state: State, side: int, focus: int, whose: int, out: Array) -> None:
    summary, per_die, teamed = at.side[whose], 1 / at.dice, state.teamed[side]
    helping = 0
    for row in range(setup.rows[side], setup.rows[side + 1]):
        sheet, member = setup.fighters[row], state.fighters[row]
        if member.health == 0:
            continue
        start = at.member[whose] + (row - setup.rows[side]) * at.member_size
        out[start + f.UP], out[start + f.HAS_ACTED], out[start + f.IN_FOCUS] = 1, member.acted, row == focus
        if member.lucky:
            out[start + f.MEMBER_LUCKY] = _squash(member.lucky, 2.0)
        if member.doubled:
            out[summary + f.DOUBLED] = 1
        forming = side == state.side and CONTRIBUTE <= state.phase < BLOW and (state.phase > CONTRIBUTE or row < focus)
        if teamed or forming:
            leads = teamed and row == state.leader[side]
            out[start + f.LEADER], out[start + f.CONTRIBUTED] = (
                leads,
                member.dice[member.contributed] * per_die,
            )
            out[start + f.CONTRIBUTED_ODD] = sheet.cliches[member.contributed].inappropriate
            helping += 0 if leads else member.dice[member.contributed]
        for c in range(sheet.n_cliches):
            out[start + _MEMBER + 2 * c] = member.dice[c] * per_die
            out[start + _MEMBER + 2 * c + 1] = sheet.cliches[c].inappropriate
        if setup.advanced:
            start, held = start + _MEMBER + 2 * at.cliches, sheet.gear[member.hand]
            out[start + f.MEMBER_HEALTH], out[start + f.MEMBER_DODGING] = (
                member.health / at.health,
                member.dodging,
            )
            out[start + f.MEMBER_ZONE] = (
                member.zone if side == setup.aggressor else setup.zones - 1 - member.zone
            ) / at.zones
            out[start + f.MEMBER_DAMAGE] = _squash(held.mean, 4.0)
            out[start + f.MEMBER_REACH] = min(1.0, held.reach / at.zones)
            for place in range(setup.n - 1, -1, -1):
                if state.order[place] == row:
                    out[start + f.PLACE] = place / setup.n
    out[summary + f.STANDING] = count_bits(standing(setup, state, side)) / at.fighters
    out[summary + f.TEAMED], out[summary + f.HELPERS] = teamed, _squash(helping, 6.0)
    if state.legacy[side]:
        out[summary + f.DOUBLED] = 1
    if state.phase == BLOW:
        out[summary + f.HITS_DUE] = _squash(state.hits[state.role if side == state.side else 1 - state.role], 2.0)


@compiled
def observe(at: Record, setup: Setup, state: State, side: int, out: Array) -> None:
    """Write into `out`, which starts as all zeros."""
    _write_fight(at, setup, state, side, out)
    rows = _focus(setup, state, side), _focus(setup, state, 1 - side)
    gap = distance(state, rows[0], rows[1])
    if setup.advanced:
        out[at.system], out[at.system + 1], out[at.gap + gap] = 1, setup.zones / at.zones, 1
    if at.vengeance >= 0:
        out[at.vengeance] = setup.vengeance_at_once
    _write_fighter(at, setup, state, rows[0], 0, out)
    _write_fighter(at, setup, state, rows[1], 1, out)
    for whose in range(2):
        if setup.advanced:
            _write_body(at, setup, state, rows[whose], gap, whose, out)
        if at.vengeance >= 0:
            _write_side(at, setup, state, side ^ whose, rows[whose], whose, out)


@compiled
def observe_all(at: Record, setups: Array, which: Array, states: Array, sides: Array, out: Array) -> None:
    for i in range(len(states)):
        observe(at, setups[which[i]], states[i], sides[i], out[i])


@compiled
def mask_all(table: Record, setups: Array, which: Array, states: Array, masks: Array) -> None:
    for i in range(len(states)):
        write_mask(table, states[i].phase, legal(setups[which[i]], states[i]), masks[i])
