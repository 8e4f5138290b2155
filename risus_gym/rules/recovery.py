"""What lasts from one fight to the next: recovery, and brevet dice, which are lent for one fight only."""

from risus_gym.rules.records import FighterSetup, FighterState, Setup, State, is_advanced
from risus_gym.scenario.rules import BREVET_DICE


def lend_brevet_dice(setup: Setup) -> None:
    """Add brevet dice to a setup whose sheets are filled in. A cliché on loan comes here with a rating of 0."""
    if not setup.rules.brevet:
        return
    for row in range(setup.n):
        sheet = setup.sheets[row]
        for c in range(sheet.n_cliches):
            sheet.cliches[c].rating += BREVET_DICE
            sheet.cliches[c].dice += BREVET_DICE - sheet.cliches[c].brevet_lost


def dice_after_rest(setup: Setup, sheet: FighterSetup, fighter: FighterState, cliche: int, wave: int) -> int:
    """What a cliché would have in the next fight of a gauntlet, if fight number `wave` ended now."""
    rating = sheet.cliches[cliche].rating
    if not setup.rules.brevet:
        return min(fighter.dice[cliche] + setup.rules.recover[wave], rating)
    kept = min(fighter.dice[cliche], fighter.before_brevet[cliche])  # brevet dice are the first to be lost
    rested = kept + setup.rules.recover[wave]
    on_loan = rating == BREVET_DICE  # it had no dice of its own to lose, so it is always lent afresh
    return min(rested + BREVET_DICE, rating) if rested > 0 or on_loan else 0


def rest(setup: Setup, sheet: FighterSetup, fighter: FighterState, wave: int) -> None:
    """Recover after fight number `wave` of a gauntlet. In classic combat, whoever has dice in every cliché stands."""
    standing = True
    for c in range(sheet.n_cliches):
        fighter.dice[c] = dice_after_rest(setup, sheet, fighter, c, wave)
        standing = standing and fighter.dice[c] > 0
    if is_advanced(setup):
        fighter.health = min(fighter.health + setup.rules.recover[wave], sheet.max_health)
    else:
        fighter.health = 1 if standing else 0


def note_own_dice(setup: Setup, state: State, row: int) -> None:
    """At the start of a fight, note how many of a fighter's dice are its own.

    In the last fight that no longer matters, and 0 keeps the solver from counting one situation as several.
    """
    sheet, fighter = setup.sheets[row], state.fighters[row]
    if setup.rules.brevet and sheet.side == 0:
        fights_on = state.wave + 1 < setup.waves
        for c in range(sheet.n_cliches):
            lent = BREVET_DICE - (sheet.cliches[c].brevet_lost if state.wave == 0 else 0)
            fighter.before_brevet[c] = max(0, fighter.dice[c] - lent) if fights_on else 0
