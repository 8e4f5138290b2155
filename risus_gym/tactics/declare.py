"""How the baselines declare a roll: which cliché, whether all-out, and any pump or Lucky Shot."""

from risus_gym.compiler.intrinsics import lowest_bit
from risus_gym.jit import compiled, in_line, rarely
from risus_gym.rules.harm import can_hurt
from risus_gym.rules.pools import Pool, declared_pool, inappropriate, multipliers, pool_with
from risus_gym.rules.records import ATTACKER, CLICHE, DEFENDER, Record, Setup, State
from risus_gym.rules.tables import TOO_COSTLY, UNKNOWN, find_table, helper_dice, known_table
from risus_gym.tactics.styles import BERSERKER, BULLY, TRICKSTER, UNDERDOG

_QUICK_TABLE = 1e6  # the most work that a baseline spends on one outcome table


@compiled
def best_cliche(setup: Setup, state: State, row: int) -> int:
    """The one with the highest mean; of equals, an inappropriate one. In a team, the one contributed."""
    sheet, fighter = setup.fighters[row], state.fighters[row]
    if state.teamed[sheet.side]:
        return int(fighter.contributed)
    best = top = 0
    for c in range(setup.most_cliches):
        worth = 2 * fighter.dice[c] * (sheet.cliches[c].sides + 1) + sheet.cliches[c].inappropriate
        if worth > top:
            best, top = c, worth
    return best


@compiled
def _tricky_cliche(setup: Setup, state: State, row: int) -> int:
    """The best inappropriate cliché that is within two dice of the best of all and can survive a hit."""
    sheet, fighter = setup.fighters[row], state.fighters[row]
    best = best_cliche(setup, state, row)
    least = max(2, fighter.dice[best] - 2)
    for c in range(0 if state.teamed[sheet.side] else sheet.n_cliches):
        if sheet.cliches[c].inappropriate and fighter.dice[c] >= least:
            best, least = c, fighter.dice[c] + 1
    return best


@compiled
def _without_helpers(pool: Pool) -> Pool:
    """Much the same total from one fighter: a helper's die is worth 1 on average, and a d6 is worth 3.5."""
    return pool[0] + (2 * helper_dice(pool[2]) + 3) // 7, pool[1], 0


@compiled
def declare_by_rule(style: int, setup: Setup, state: State, choices: int) -> int:
    if state.phase != CLICHE:
        return (choices >> 1) & 1  # a Lucky Shot if there is one, and no pump
    row = state.who[state.role]
    cliche = _tricky_cliche(setup, state, row) if style == TRICKSTER else best_cliche(setup, state, row)
    all_out = style == BERSERKER
    if state.role == ATTACKER and style in (BULLY, UNDERDOG):
        answer = best_cliche(setup, state, state.who[DEFENDER])
        lead = _without_helpers(pool_with(setup, state, ATTACKER, cliche, 0, 0))[0]
        lead -= _without_helpers(pool_with(setup, state, DEFENDER, answer, 0, 0))[0]
        all_out = lead >= 2 if style == BULLY else lead < 0
    wanted = 2 * cliche + all_out
    return wanted if choices >> wanted & 1 else wanted ^ 1


@compiled
@rarely
def _quick_table(setup: Setup, tables: Record, attack: Pool, defence: Pool, all_out: int) -> int:
    """The table of this exchange or, if that would be slow to work out, of a scale model of it."""
    while True:
        slot = find_table(setup, tables, attack, defence, all_out, _QUICK_TABLE)
        if slot != TOO_COSTLY:
            return slot
        if attack[2] or defence[2]:
            attack, defence = _without_helpers(attack), _without_helpers(defence)
        elif max(attack[1], defence[1]) > 12:
            attack, defence = (attack[0], max(2, attack[1] // 2), 0), (defence[0], max(2, defence[1] // 2), 0)
        else:
            attack, defence = (
                ((2 * attack[0] + 2) // 3, attack[1], 0),
                ((2 * defence[0] + 2) // 3, defence[1], 0),
            )


@compiled
@in_line
def _rough_table(setup: Setup, tables: Record, attack: Pool, defence: Pool, all_out: int) -> int:
    if attack[2] and defence[2]:
        attack, defence = _without_helpers(attack), _without_helpers(defence)
    slot = known_table(setup, tables, attack, defence, all_out)
    return _quick_table(setup, tables, attack, defence, all_out) if slot == UNKNOWN else slot


@compiled
@in_line
def _greediest(setup: Setup, state: State, choices: int, tables: Record, role: int, naming: bool) -> int:
    """The most hits dealt less hits taken, in this exchange alone.

    An attacker expects the defender's best cliché. A pumped die counts as a hit taken. In advanced combat
    each hit weighs as much as its mean damage.
    """
    other = 1 - role
    if role == ATTACKER:
        answer = best_cliche(setup, state, state.who[DEFENDER])
        theirs = pool_with(setup, state, DEFENDER, answer, 0, 0)
    else:
        answer, theirs = state.cliche[ATTACKER], declared_pool(setup, state, ATTACKER)
    they_are_odd = inappropriate(setup, state, other, answer)
    dealing = taking = pumping = 1.0
    if setup.advanced:
        me, them = state.who[role], state.who[other]
        dealing = setup.fighters[me].gear[state.fighters[me].hand].mean * can_hurt(setup, state, role)
        pumping = 1.0 + setup.fighters[them].gear[state.fighters[them].hand].mean
        taking = (pumping - 1.0) * can_hurt(setup, state, other)

    best, top = 0, -1e300
    named, declared_all_out = state.cliche[role] + 0, state.all_out + 0
    while choices:
        pair = lowest_bit(choices) >> 1  # a cliché, held back or all-out; or a pump, without or with a Lucky Shot
        cliche, pump = (pair, 0) if naming else (named, pair)
        odd = inappropriate(setup, state, role, cliche)
        for half in range(1 if naming and role == DEFENDER else 2):
            if not choices >> (2 * pair + half) & 1:
                continue
            all_out, lucky = (half if role == ATTACKER else declared_all_out, 0) if naming else (declared_all_out, half)
            mine = pool_with(setup, state, role, cliche, pump, lucky)
            attack, defence = (mine, theirs) if role == ATTACKER else (theirs, mine)
            table = tables.slots[_rough_table(setup, tables, attack, defence, all_out)]
            on_me, on_them = multipliers(setup, all_out, odd, they_are_odd)
            worth = dealing * on_them * table.mean[other] - taking * on_me * table.mean[role]
            if setup.advanced or setup.pumps:  # otherwise a tie costs both the same, and nobody pumps
                worth += (dealing - taking) * table.tie - pumping * pump
            if worth > top + 1e-9:
                best, top = 2 * pair + half, worth
        choices &= ~(0b11 << 2 * pair)
    return best


@compiled
@in_line
def declare_greedily(setup: Setup, state: State, choices: int, tables: Record) -> int:
    if state.phase != CLICHE:
        return _greediest(setup, state, choices, tables, state.role, False)
    if state.role == ATTACKER:
        return _greediest(setup, state, choices, tables, ATTACKER, True)
    return _greediest(setup, state, choices, tables, DEFENDER, True)
