"""How the baselines declare a roll: the cliché, all-out or not, and any pump or Lucky Shot."""

from risus_gym.jit.kernel import in_line
from risus_gym.rules.choices import (
    boosting,
    cliche_of,
    first_of,
    is_all_out,
    naming,
    offers,
    pump_of,
    rest_of,
    spends_lucky_shot,
)
from risus_gym.rules.harm import can_hurt
from risus_gym.rules.pools import Pool, declared_pool, hit_value, is_inappropriate, own_dice, pool_with
from risus_gym.rules.records import ATTACKER, BOOST, CLICHE, DEFENDER, Setup, State, is_advanced
from risus_gym.rules.tables import TOO_COSTLY, Tables, exchange_table
from risus_gym.tactics.styles import BERSERKER, BULLY, TRICKSTER, UNDERDOG


def best_cliche(setup: Setup, state: State, row: int) -> int:
    """Return a fighter's cliché with the highest mean; of equals, an inappropriate one. In a team, the one that it
    brought.
    """
    sheet = setup.sheets[row]
    if state.teamed[sheet.side]:
        return state.fighters[row].contributed
    best = top = 0
    for c in range(setup.most_cliches):
        worth = (
            2 * own_dice(setup, state, row, c, False) * (sheet.cliches[c].sides + 1) + sheet.cliches[c].inappropriate
        )
        if worth > top:
            best, top = c, worth
    return best


def _tricky_cliche(setup: Setup, state: State, row: int) -> int:
    """The best inappropriate cliché that is within two dice of the best of all and can survive a hit."""
    sheet = setup.sheets[row]
    best = best_cliche(setup, state, row)
    least = own_dice(setup, state, row, best, False) - 2
    for c in range(0 if state.teamed[sheet.side] else sheet.n_cliches):
        dice = own_dice(setup, state, row, c, False)
        if sheet.cliches[c].inappropriate and dice >= least and state.fighters[row].dice[c] > 1:
            best = c
            least = dice + 1
    return best


def without_helpers(pool: Pool) -> Pool:
    """Much the same total from one fighter: a helper's die is worth 1 on average, and a d6 is worth 3.5."""
    return Pool(pool.dice + (2 * pool.helpers + 3) // 7, pool.sides, 0)


def declare_by_rule(style: int, setup: Setup, state: State, choices: int) -> int:
    """Return the cliché or the boost that any baseline but `greedy`, `random` and `typical` declares."""
    if state.phase == BOOST:
        return boosting(0, offers(choices, boosting(0, True)))
    row = state.who[state.role]
    cliche = _tricky_cliche(setup, state, row) if style == TRICKSTER else best_cliche(setup, state, row)
    all_out = style == BERSERKER
    if state.role == ATTACKER and style in (BULLY, UNDERDOG):
        answer = best_cliche(setup, state, state.who[DEFENDER])
        lead = without_helpers(pool_with(setup, state, ATTACKER, cliche, 0, 0)).dice
        lead -= without_helpers(pool_with(setup, state, DEFENDER, answer, 0, 0)).dice
        all_out = lead >= 2 if style == BULLY else lead < 0
    return naming(cliche, all_out if offers(choices, naming(cliche, all_out)) else not all_out)


_QUICK_TABLE = 1e6  # the most work that it spends on one outcome table


def _scaled_down(attack: Pool, defence: Pool) -> tuple[Pool, Pool]:
    """A model of an exchange that is quicker to count."""
    if attack.helpers or defence.helpers:
        return without_helpers(attack), without_helpers(defence)
    if max(attack.sides, defence.sides) > 12:
        return Pool(attack.dice, max(2, attack.sides // 2), 0), Pool(defence.dice, max(2, defence.sides // 2), 0)
    return Pool((2 * attack.dice + 2) // 3, attack.sides, 0), Pool((2 * defence.dice + 2) // 3, defence.sides, 0)


@in_line
def _rough_table(setup: Setup, state: State, tables: Tables, attack: Pool, defence: Pool, all_out: int) -> int:
    if attack.helpers and defence.helpers:
        attack, defence = _scaled_down(attack, defence)
    while True:
        slot = exchange_table(setup, state, tables, attack, defence, all_out, _QUICK_TABLE)
        if slot != TOO_COSTLY:
            return slot
        attack, defence = _scaled_down(attack, defence)


def _stakes(setup: Setup, state: State, role: int) -> tuple[float, float, float]:
    """What a hit dealt, a hit taken and a pumped die weigh. In advanced combat a hit weighs its mean damage."""
    if not is_advanced(setup):
        return 1.0, 1.0, 1.0
    me = state.who[role]
    them = state.who[1 - role]
    mine = setup.sheets[me].gear[state.fighters[me].hand].mean
    theirs = setup.sheets[them].gear[state.fighters[them].hand].mean
    return mine * can_hurt(setup, state, role), theirs * can_hurt(setup, state, 1 - role), 1.0 + theirs


@in_line
def _greediest(setup: Setup, state: State, choices: int, tables: Tables, phase: int, role: int) -> int:
    """An attacker expects the defender's best cliché."""
    other = 1 - role
    if role == ATTACKER:
        answer = best_cliche(setup, state, state.who[DEFENDER])
        theirs = pool_with(setup, state, DEFENDER, answer, 0, 0)
    else:
        answer = state.cliche[ATTACKER]
        theirs = declared_pool(setup, state, ATTACKER)
    they_are_inappropriate = is_inappropriate(setup, state, state.who[other], answer)
    dealing, taking, pumping = _stakes(setup, state, role)

    best = 0
    top = -1e300
    while choices:
        choice, choices = first_of(choices), rest_of(choices)
        if phase == CLICHE:
            cliche = cliche_of(choice)
            all_out = state.all_out | is_all_out(choice)
            pump = 0
            lucky = 0
        else:
            cliche = state.cliche[role]
            all_out = state.all_out
            pump = pump_of(choice)
            lucky = spends_lucky_shot(choice)
        mine = pool_with(setup, state, role, cliche, pump, lucky)
        attack, defence = (mine, theirs) if role == ATTACKER else (theirs, mine)
        table = tables.slots[_rough_table(setup, state, tables, attack, defence, all_out)]
        inappropriate = is_inappropriate(setup, state, state.who[role], cliche)
        worth = dealing * hit_value(setup, all_out, inappropriate, they_are_inappropriate) * table.mean[other]
        worth -= taking * hit_value(setup, all_out, they_are_inappropriate, inappropriate) * table.mean[role]
        if is_advanced(setup) or setup.rules.pumps:  # otherwise a tie costs both the same, and nobody pumps
            worth += (dealing - taking) * table.tie - pumping * pump
        if worth > top + 1e-9:
            best, top = choice, worth
    return best


@in_line
def declare_greedily(setup: Setup, state: State, choices: int, tables: Tables) -> int:
    """Return the cliché or the boost with the most hits dealt less hits taken, in this exchange alone.

    The usual cases are named, so that each is compiled for its own phase and role.
    """
    if state.phase == BOOST:
        return _greediest(setup, state, choices, tables, BOOST, state.role)
    if state.role == ATTACKER:
        return _greediest(setup, state, choices, tables, CLICHE, ATTACKER)
    return _greediest(setup, state, choices, tables, CLICHE, DEFENDER)
