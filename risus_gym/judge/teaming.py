"""Describing to the network the teams that a side could form."""

from risus_gym.judge.records import TrickFacts
from risus_gym.judge.strength import Strength, chance_to_hit, strength_of, strongest_cliche
from risus_gym.rules.fighters import rows_of, teaming_of
from risus_gym.rules.options import NEVER_TEAMS
from risus_gym.rules.pools import rolled_dice
from risus_gym.rules.records import Setup, State, is_advanced
from risus_gym.rules.teams import has_contributed


def _offer(setup: Setup, state: State, row: int, side: int) -> tuple[int, int]:
    """The cliché that a fighter would bring to a new team, and its dice once any present team has disbanded."""
    fighter = state.fighters[row]
    if not state.teamed[side]:
        cliche = fighter.contributed if has_contributed(state, row, side) else strongest_cliche(setup, state, row)
        return cliche, fighter.dice[cliche] if fighter.health > 0 else 0
    best = fighter.contributed
    most = fighter.dice[fighter.contributed] - 1
    if fighter.health == 0 or most == 0:
        return 0, 0
    for cliche in range(setup.sheets[row].n_cliches):
        if cliche != fighter.contributed and fighter.dice[cliche] > most:
            best = cliche
            most = fighter.dice[cliche]
    return best, most


def highest_ally(setup: Setup, state: State, row: int, side: int) -> int:
    """The most dice that another fighter of the side has brought to its team, or would. The highest rated leads."""
    first, stop = rows_of(setup, side)
    most = 0
    for other in range(first, stop):
        fighter = state.fighters[other]
        if other != row and has_contributed(state, other, side):
            most = max(most, fighter.dice[fighter.contributed])
        elif other != row and fighter.health > 0:
            most = max(most, fighter.dice[strongest_cliche(setup, state, other)])
    return most


def new_team_strength(setup: Setup, state: State, side: int) -> Strength:
    """Return the strength of the team that a side is forming, or could form if any present one disbanded."""
    first, stop = rows_of(setup, side)
    rating = 0
    pool = 0
    sides = 6
    total = 0
    inappropriate = True
    for row in range(first, stop):
        cliche, dice = _offer(setup, state, row, side)
        rated = setup.sheets[row].cliches[cliche]
        if dice > 0:
            rolled = rolled_dice(rated, dice, False)
            total = total + rolled
            inappropriate = inappropriate and rated.inappropriate != 0
            if dice > rating or (dice == rating and rolled * rated.sides > pool * sides):
                rating = dice
                pool = rolled
                sides = rated.sides
    return strength_of(setup, pool, sides, total - pool, inappropriate)


def _best_trick(setup: Setup, state: State, row: int) -> int:
    """The most dice that a fighter would roll with an inappropriate cliché; 0 if it has none."""
    sheet = setup.sheets[row]
    most = 0
    for cliche in range(sheet.n_cliches):
        if sheet.cliches[cliche].inappropriate:
            most = max(most, rolled_dice(sheet.cliches[cliche], state.fighters[row].dice[cliche], False))
    return most


def write_tricks(setup: Setup, state: State, side: int, foe: Strength, out: TrickFacts) -> None:
    """Describe the team that a side could form from inappropriate clichés alone.

    It counts every die as six-sided, which is near enough for a team that may never be formed.
    """
    first, stop = rows_of(setup, side)
    standing = able = highest = total = 0
    for row in range(first, stop):
        if state.fighters[row].health > 0:
            dice = _best_trick(setup, state, row)
            standing = standing + 1
            able = able + (dice > 0)
            highest = max(highest, dice)
            total = total + dice
    if standing < 2 or is_advanced(setup) or teaming_of(setup, side, state.wave) == NEVER_TEAMS:
        return
    out.able = able / standing
    if able == standing:
        out.all_able = 1.0
        out.dice = min(total / 12, 2.0)
        out.chance_to_hit = chance_to_hit(strength_of(setup, highest, 6, total - highest, True), foe)
        out.chance_if_doubled = chance_to_hit(strength_of(setup, 2 * highest, 6, total - highest, True), foe)
