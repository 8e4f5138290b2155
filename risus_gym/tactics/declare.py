"""How the baselines other than `greedy` declare a roll: the cliché, all-out or not, and any Lucky Shot."""

from risus_gym.rules.choices import boosting, naming, offers
from risus_gym.rules.pools import Pool, own_dice, pool_with
from risus_gym.rules.records import ATTACKER, BOOST, DEFENDER, Setup, State
from risus_gym.tactics.styles import BERSERKER, BULLY, TRICKSTER, UNDERDOG


def best_cliche(setup: Setup, state: State, row: int) -> int:
    """The one with the highest mean; of equals, an inappropriate one. In a team, the one contributed."""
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
    sheet, best = setup.sheets[row], best_cliche(setup, state, row)
    least = own_dice(setup, state, row, best, False) - 2
    for c in range(0 if state.teamed[sheet.side] else sheet.n_cliches):
        dice = own_dice(setup, state, row, c, False)
        if sheet.cliches[c].inappropriate and dice >= least and state.fighters[row].dice[c] > 1:
            best, least = c, dice + 1
    return best


def without_helpers(pool: Pool) -> Pool:
    """Much the same total from one fighter: a helper's die is worth 1 on average, and a d6 is worth 3.5."""
    return Pool(pool.dice + (2 * pool.helpers + 3) // 7, pool.sides, 0)


def declare_by_rule(style: int, setup: Setup, state: State, choices: int) -> int:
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
