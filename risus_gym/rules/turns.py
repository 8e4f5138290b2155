"""The course of a fight: its opening, its rounds, its end, and the next fight of a gauntlet."""

from risus_gym.jit.kernel import in_line
from risus_gym.rules.fighters import count_standing, takes_part
from risus_gym.rules.harm import land_hits
from risus_gym.rules.order import give_turn, line_up, next_to_act, rolls_initiative
from risus_gym.rules.records import (
    BARE_HANDS,
    BETWEEN,
    BOTH_FALL,
    FIRST_ITEM,
    INITIATIVE,
    LANDING,
    LOSS,
    NOBODY,
    OPENING,
    OVER,
    WIN,
    FighterSetup,
    FighterState,
    Setup,
    State,
    is_advanced,
)
from risus_gym.rules.recovery import note_own_dice, rest
from risus_gym.rules.resuming import resume
from risus_gym.rules.teams import dissolve, open_teams, review_team

PATIENCE = 100  # in play, a fight never ends if nobody could have been hurt for this many rounds in a row
MOST_ROUNDS = 10_000  # play gives up on a fight of fruitless attacks after so many


def _enter(setup: Setup, sheet: FighterSetup, fighter: FighterState, present: bool) -> None:
    """A fighter as its sheet has it, or all zeros if it takes no part."""
    fighter.health, fighter.lucky = sheet.health * present, sheet.lucky * present
    for c in range(setup.most_cliches):
        fighter.dice[c] = sheet.cliches[c].dice * present
    for slot in range(setup.most_weapons):
        fighter.uses[slot] = (sheet.gear[slot].uses - sheet.gear[slot].spent) * present
    for slot in range(FIRST_ITEM, FIRST_ITEM + setup.most_items):
        fighter.uses[slot] = (sheet.gear[slot].uses - sheet.gear[slot].spent) * present


def _open_fight(setup: Setup, state: State) -> None:
    """Bring on this wave's foes, let the other side recover, and settle the order."""
    for row in range(setup.n):
        sheet, fighter = setup.sheets[row], state.fighters[row]
        present = takes_part(setup, row, state.wave)
        if state.wave > 0 and sheet.side == 0:
            rest(setup, sheet, fighter, state.wave - 1)
        else:
            _enter(setup, sheet, fighter, present)
        note_own_dice(setup, state, row)
        if is_advanced(setup):
            spent = sheet.gear[sheet.hand].uses > 0 and fighter.uses[sheet.hand] == 0
            fighter.hand = BARE_HANDS if spent or not present else sheet.hand
            fighter.zone = sheet.zone * present
        fighter.acted = fighter.dodging = fighter.doubled = 0
    state.rounds_left = setup.rules.round_limit
    state.quiet_rounds = 0
    state.round = 0
    for side in range(2):
        open_teams(setup, state, side)
    line_up(setup, state)
    if setup.progress.under_way and state.wave == 0:
        resume(setup, state)
    state.phase = INITIATIVE if rolls_initiative(setup, state.wave) else BETWEEN


def _end_fight(setup: Setup, state: State, result: int) -> None:
    """A gauntlet goes on after a win, and is lost by anything less."""
    for side in range(2):
        if state.teamed[side]:
            dissolve(setup, state, side, 0)
        state.due[side] = 0
    state.replying = 0
    if result == WIN and state.wave + 1 < setup.waves:
        state.wave += 1
        state.phase = OPENING
    else:
        is_gauntlet = setup.waves + setup.progress.fights_won > 1
        state.result = LOSS if result == BOTH_FALL and is_gauntlet else result
        state.phase = OVER
        for row in range(setup.n):
            state.fighters[row].acted = 0


def hold_ground(setup: Setup, state: State) -> None:
    """End a fight in which the aggressor has run out of time: the other side has held its ground, and wins."""
    _end_fight(setup, state, WIN if setup.aggressor == 1 else LOSS)


def _end_round(setup: Setup, state: State) -> None:
    for row in range(setup.n):
        state.fighters[row].acted = 0
    state.replying = 0
    state.round += 1
    state.quiet_rounds += is_advanced(setup)
    state.rounds_left -= setup.rules.round_limit > 0
    out_of_time = state.rounds_left == 0 if setup.rules.round_limit else state.quiet_rounds >= PATIENCE
    if out_of_time:
        hold_ground(setup, state)


def _forget_the_fallen(setup: Setup, state: State) -> None:
    for row in range(setup.n):
        fallen = state.fighters[row]
        if fallen.health == 0:
            fallen.acted = fallen.dodging = fallen.doubled = fallen.contributed = 0


def _between_rolls(setup: Setup, state: State) -> None:
    """See who fell and whether the fight is over; then offer team choices; then move the turn on."""
    state.side = state.role = 0
    for each in range(2):
        state.who[each] = state.cliche[each] = 0
        if state.teamed[each]:
            review_team(setup, state, each)
    standing = count_standing(setup, state, 0), count_standing(setup, state, 1)
    if standing[0] == 0 or standing[1] == 0:
        nobody_stands = standing[0] == standing[1]
        winner = WIN if standing[0] else LOSS
        _end_fight(setup, state, BOTH_FALL if nobody_stands else winner)
        return
    if setup.n > 2:
        _forget_the_fallen(setup, state)
    for side in (setup.aggressor, 1 - setup.aggressor):
        due = state.due[side]
        state.due[side] = 0
        if due and setup.n > 2 and standing[side] > 1:
            state.phase, state.side = due, side
            return
        state.pending_double[side] = 0
    while state.phase == BETWEEN:
        row = next_to_act(setup, state)
        if row == NOBODY:
            _end_round(setup, state)
        else:
            give_turn(setup, state, row)


@in_line
def pass_phase(setup: Setup, state: State) -> None:
    """Work through one passing phase."""
    if state.phase == LANDING:
        land_hits(setup, state)
    elif state.phase == BETWEEN:
        _between_rolls(setup, state)
    else:
        _open_fight(setup, state)


def proceed(setup: Setup, state: State) -> None:
    """Work through the passing phases, up to the next choice, roll or the end."""
    while state.phase > OVER:
        pass_phase(setup, state)
