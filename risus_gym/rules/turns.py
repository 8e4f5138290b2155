"""The course of a fight: its opening, whose turn it is, its end, and the next fight of a gauntlet."""

from risus_gym.compiler.intrinsics import count_bits
from risus_gym.jit import compiled
from risus_gym.rules.harm import land_hits
from risus_gym.rules.records import (
    ATTACKER,
    BARE_HANDS,
    BETWEEN,
    DRAWN,
    FIRST_ITEM,
    FORM,
    INITIATIVE,
    LANDING,
    LOSS,
    NOBODY,
    OPENING,
    OVER,
    TURN,
    WIN,
    Setup,
    State,
)
from risus_gym.rules.roster import side_of, standing
from risus_gym.rules.teams import dissolve, review_team

PATIENCE = 100  # in play, a fight in which nobody is hurt for this many rounds is one that never ends


@compiled
def takes_part(setup: Setup, row: int, wave: int) -> bool:
    return bool(row < setup.rows[1] or setup.fighters[row].wave == wave)


@compiled
def _line_up(setup: Setup, state: State) -> int:
    """The order without initiative: the sides alternate, the aggressor first. Returns how many take part."""
    placed = 0
    side = setup.aggressor + 0
    mine, theirs = setup.rows[side] + 0, setup.rows[1 - side] + 0
    while mine < setup.rows[side + 1] or theirs < setup.rows[2 - side]:
        while mine < setup.rows[side + 1] and not takes_part(setup, mine, state.wave):
            mine += 1
        if mine < setup.rows[side + 1]:
            state.order[placed] = mine
            placed += 1
            mine += 1
        side, mine, theirs = 1 - side, theirs, mine
    for place in range(placed, setup.n):
        state.order[place] = state.order[0]  # spare places repeat someone, who can't act twice
    return placed


@compiled
def _open_fight(setup: Setup, state: State) -> None:
    """Bring on this wave's foes, let the other side recover, and settle the order."""
    for row in range(setup.n):
        sheet, fighter = setup.fighters[row], state.fighters[row]
        present = takes_part(setup, row, state.wave)
        returning = state.wave > 0 and sheet.side == 0
        if returning:
            fighter.health = min(fighter.health + setup.recover, sheet.max_health)
        else:
            fighter.health, fighter.lucky = sheet.health * present, sheet.lucky * present
        for c in range(setup.most_cliches):
            rested = min(fighter.dice[c] + setup.recover, sheet.cliches[c].rating)
            fighter.dice[c] = rested if returning else sheet.cliches[c].dice * present
        if setup.advanced:
            for slot in range(0 if returning else setup.most_weapons):
                fighter.uses[slot] = sheet.gear[slot].uses * present
            for slot in range(FIRST_ITEM, FIRST_ITEM + (0 if returning else setup.most_items)):
                fighter.uses[slot] = sheet.gear[slot].uses * present
            spent = sheet.gear[sheet.hand].uses > 0 and fighter.uses[sheet.hand] == 0
            fighter.hand = BARE_HANDS if spent or not present else sheet.hand
            fighter.zone = sheet.zone * present
        fighter.acted = fighter.dodging = fighter.doubled = 0
    state.rounds_left, state.quiet_rounds, state.round = setup.round_limit, 0, 0
    for side in range(2):
        state.due[side], state.legacy[side] = 0 if setup.advanced else FORM, 0
    placed = _line_up(setup, state)
    if state.wave == 0 and setup.ordered:
        for place in range(setup.n):
            state.order[place] = setup.order[place]
    while state.wave == 0 and setup.first != NOBODY and state.order[0] != setup.first:
        for place in range(placed - 1):
            state.order[place], state.order[place + 1] = state.order[place + 1], state.order[place]
    known = state.wave == 0 and (setup.ordered or setup.first != NOBODY)
    state.phase = INITIATIVE if setup.advanced and not known else BETWEEN


@compiled
def _end_fight(setup: Setup, state: State, result: int) -> None:
    """A gauntlet goes on after a win, and is lost by anything less."""
    for side in range(2):
        if state.teamed[side]:
            dissolve(setup, state, side, 0)
        state.due[side] = 0
    if result == WIN and state.wave + 1 < setup.waves:
        state.wave += 1
        state.phase = OPENING
    else:
        state.result = LOSS if result == DRAWN and setup.waves > 1 else result
        state.phase = OVER
        for row in range(setup.n):
            state.fighters[row].acted = 0


@compiled
def _next_turn(setup: Setup, state: State) -> bool:
    """Give the turn to the first in the order who hasn't acted this round, if anyone."""
    for place in range(setup.n):
        row = state.order[place]
        fighter, side = state.fighters[row], side_of(setup, row)
        if fighter.acted or fighter.health == 0:
            continue
        if state.teamed[side]:
            rested = row == state.leader[side]
            for member in range(setup.rows[side], setup.rows[side + 1]):
                rested = rested and not state.fighters[member].acted
            if not rested:
                continue
            for member in range(setup.rows[side], setup.rows[side + 1]):
                state.fighters[member].acted = state.fighters[member].health > 0
        fighter.acted, fighter.dodging = 1, 0
        state.phase, state.side, state.who[ATTACKER] = TURN, side, row
        return True
    return False


@compiled
def _between_rolls(setup: Setup, state: State) -> None:
    """See who fell and whether the fight is over; then offer team choices; then move the turn on."""
    state.side = state.role = 0
    for i in range(2):
        state.who[i] = state.cliche[i] = 0
        if state.teamed[i]:
            review_team(setup, state, i)
    left = standing(setup, state, 0), standing(setup, state, 1)
    if left[0] == 0 or left[1] == 0:
        _end_fight(setup, state, WIN if left[0] else LOSS if left[1] else DRAWN)
        return
    if setup.n > 2:
        for row in range(setup.n):
            fallen = state.fighters[row]
            if fallen.health == 0:
                fallen.acted = fallen.dodging = fallen.doubled = fallen.contributed = 0
    for i in range(2):
        side = i ^ setup.aggressor
        due, state.due[side] = state.due[side], 0
        if due and count_bits(left[side]) > 1:
            state.phase, state.side = due, side
            return
        state.legacy[side] = 0
    while not _next_turn(setup, state):
        for row in range(setup.n):
            state.fighters[row].acted = 0
        state.round += 1
        state.quiet_rounds += setup.advanced
        state.rounds_left -= setup.round_limit > 0
        if state.rounds_left == 0 if setup.round_limit else state.quiet_rounds >= PATIENCE:
            _end_fight(setup, state, WIN if setup.aggressor == 1 else LOSS)
            return


@compiled
def proceed(setup: Setup, state: State) -> None:
    """Work through the passing phases, up to the next choice, roll or the end."""
    while state.phase > OVER:
        if state.phase == LANDING:
            land_hits(setup, state)
        elif state.phase == BETWEEN:
            _between_rolls(setup, state)
        else:
            _open_fight(setup, state)
