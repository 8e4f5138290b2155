"""Classic teams: forming, taking a loss, disbanding."""

from risus_gym.compiler.intrinsics import count_bits, lowest_bit
from risus_gym.jit import compiled
from risus_gym.rules.records import (
    APART,
    ATTACKER,
    BETWEEN,
    BLOW,
    CONTRIBUTE,
    DISBAND,
    DROP_OUT,
    FORM,
    LANDING,
    LEAD,
    STAY,
    Setup,
    State,
)
from risus_gym.rules.roster import lose_dice, standing


@compiled
def team_choices(setup: Setup, state: State) -> int:
    """The legal choices in the team phases."""
    if state.phase == FORM:
        return 0b11
    if state.phase == CONTRIBUTE:
        return int((1 << setup.fighters[state.who[ATTACKER]].n_cliches) - 1)
    first = setup.rows[state.side]
    choices = most = 0
    for slot in range(setup.rows[state.side + 1] - first):
        member = state.fighters[first + slot]
        dice = member.dice[member.contributed]
        if member.health == 0:
            continue
        if state.phase == BLOW:
            can_volunteer = dice >= 2 * state.hits[state.role]
            choices |= (1 + 2 * can_volunteer) << (2 * slot)
        elif state.phase == LEAD:
            if dice > most:
                choices, most = 0, dice
            choices |= (dice == most) << slot
        else:
            choices |= 1 << STAY | 1 << DISBAND | 1 << (DROP_OUT + slot)
    return choices


@compiled
def dissolve(setup: Setup, state: State, side: int, cost: int) -> None:
    """End a team, at a cost in dice to each member who still stands."""
    for row in range(setup.rows[side], setup.rows[side + 1]):
        member = state.fighters[row]
        if member.health > 0:
            lose_dice(state, row, member.contributed, cost)
        if cost > 0:
            member.doubled = 0
        member.contributed = 0
    state.teamed[side] = state.leader[side] = 0
    state.due[side] = FORM


@compiled
def review_team(setup: Setup, state: State, side: int) -> None:
    """A team ends when its leader is out, which costs the rest a die, or is left alone, which is free."""
    leader_fell = state.fighters[state.leader[side]].health == 0
    if leader_fell or count_bits(standing(setup, state, side)) < 2:
        dissolve(setup, state, side, int(leader_fell))


@compiled
def decide_for_team(setup: Setup, state: State, choice: int) -> None:
    """Apply a choice in one of the team phases."""
    side, phase = state.side, state.phase
    first = setup.rows[side]
    state.phase = BETWEEN
    if phase == FORM and choice == APART:
        state.legacy[side] = 0
    elif phase in (FORM, CONTRIBUTE):
        asked = 0
        if phase == CONTRIBUTE:
            state.fighters[state.who[ATTACKER]].contributed = choice
            asked = state.who[ATTACKER] - first + 1
        waiting = standing(setup, state, side) >> asked << asked
        state.phase = CONTRIBUTE if waiting else LEAD
        state.who[ATTACKER] = first + lowest_bit(waiting) if waiting else 0
    elif phase == LEAD:
        state.teamed[side], state.leader[side] = 1, first + choice
        state.fighters[first + choice].doubled, state.legacy[side] = state.legacy[side], 0
    elif phase == BLOW:
        row, volunteers = first + (choice >> 1), choice & 1
        lose_dice(state, row, state.fighters[row].contributed, state.hits[state.role] << volunteers)
        leader = state.fighters[state.leader[side]]
        if volunteers and leader.health > 0:
            leader.doubled = 1
        elif volunteers:
            state.legacy[side] = 1
        state.hits[state.role] = 0
        state.phase = LANDING
    elif choice == DISBAND:
        dissolve(setup, state, side, 1)
    elif choice >= DROP_OUT:
        row = first + choice - DROP_OUT
        member = state.fighters[row]
        lose_dice(state, row, member.contributed, member.dice[member.contributed])
        state.due[side] = phase
