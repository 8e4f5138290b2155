"""Classic teams: forming, taking a loss, disbanding."""

from risus_gym.jit.kernel import out_of_line
from risus_gym.rules.choices import (
    DISBAND,
    FIGHT_APART,
    STAY_TOGETHER,
    TEAM_UP,
    all_below,
    dropped_by,
    dropping,
    only,
    only_if,
    placing,
    victim_of,
    volunteers,
)
from risus_gym.rules.fighters import count_standing, lose_dice, next_standing, rows_of, teaming_of
from risus_gym.rules.options import ALWAYS_TEAMS, NEVER_TEAMS
from risus_gym.rules.records import (
    ATTACKER,
    BETWEEN,
    BLOW,
    CONTRIBUTE,
    FORM,
    LANDING,
    LEAD,
    NOBODY,
    REGROUP,
    Setup,
    State,
    is_advanced,
)


def _contributed_dice(state: State, row: int) -> int:
    member = state.fighters[row]
    return member.dice[member.contributed] if member.health > 0 else 0


def _may_volunteer(setup: Setup, state: State, dice: int) -> bool:
    """Any member may, however few its dice. Of hits that spill over, only the member who pays the last may."""
    pays_the_last = not state.spilling or dice >= state.hits[state.role]
    return pays_the_last and count_standing(setup, state, state.side) > 1


def team_choices(setup: Setup, state: State) -> int:
    """The legal choices in the team phases."""
    if state.phase == FORM:
        return only(TEAM_UP) | only_if(teaming_of(setup, state.side, state.wave) != ALWAYS_TEAMS, FIGHT_APART)
    if state.phase == CONTRIBUTE:
        return all_below(setup.sheets[state.who[ATTACKER]].n_cliches)
    first, stop = rows_of(setup, state.side)
    choices = most = 0
    for slot in range(stop - first):
        dice = _contributed_dice(state, first + slot)
        if dice == 0:
            continue
        if state.phase == BLOW:
            choices |= only(placing(slot, False)) | only_if(_may_volunteer(setup, state, dice), placing(slot, True))
        elif state.phase == LEAD:
            if dice > most:
                choices = 0
                most = dice
            choices |= only_if(dice == most, slot)
        else:
            choices |= only(STAY_TOGETHER) | only(DISBAND) | only(dropping(slot))
    return choices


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


def open_teams(setup: Setup, state: State, side: int) -> None:
    """At the start of a fight: bring on a team that is formed already, or ask the side whether to form one."""
    state.due[side] = state.pending_double[side] = 0
    teaming = teaming_of(setup, side, state.wave)
    if is_advanced(setup) or teaming == NEVER_TEAMS:
        return
    under_way = state.wave == 0 and (setup.progress.under_way or setup.formed[0] or setup.formed[1])
    if under_way and setup.formed[side]:
        state.teamed[side] = 1
        state.leader[side] = setup.leader[side]
        for row in range(setup.rows[side], setup.rows[side + 1]):
            state.fighters[row].contributed = setup.sheets[row].contributes
    elif count_standing(setup, state, side) > 1 and (not under_way or teaming == ALWAYS_TEAMS):
        state.due[side] = FORM


def review_team(setup: Setup, state: State, side: int) -> None:
    """A team ends when its leader is out, which costs the rest a die, or is left alone, which is free."""
    leader_fell = state.fighters[state.leader[side]].health == 0
    if leader_fell or count_standing(setup, state, side) < 2:
        dissolve(setup, state, side, int(leader_fell))


def _ask_next_member(setup: Setup, state: State, start: int) -> None:
    """Each standing member names its cliché, and then the side picks a leader."""
    row = next_standing(setup, state, state.side, start)
    state.phase, state.who[ATTACKER] = (LEAD, 0) if row == NOBODY else (CONTRIBUTE, row)


def _take_the_blow(setup: Setup, state: State, row: int, volunteering: int) -> None:
    side = state.side
    hits = state.hits[state.role]
    unpaid = max(0, hits - _contributed_dice(state, row))
    lose_dice(state, row, state.fighters[row].contributed, 2 * hits if volunteering else hits)
    state.hits[state.role] = unpaid if state.spilling and count_standing(setup, state, side) else 0
    leader = state.fighters[state.leader[side]]
    if volunteering and leader.health > 0:
        leader.doubled = 1
    elif volunteering:
        state.pending_double[side] = 1
    state.phase = LANDING


@out_of_line
def decide_for_team(setup: Setup, state: State, choice: int) -> None:
    """Apply a choice in one of the team phases."""
    side, phase = state.side, state.phase
    first = setup.rows[side]
    state.phase = BETWEEN
    if phase == FORM and choice == TEAM_UP:
        _ask_next_member(setup, state, first)
    elif phase == FORM:
        state.pending_double[side] = 0
    elif phase == CONTRIBUTE:
        state.fighters[state.who[ATTACKER]].contributed = choice
        _ask_next_member(setup, state, state.who[ATTACKER] + 1)
    elif phase == LEAD:
        state.teamed[side] = 1
        state.leader[side] = first + choice
        state.fighters[first + choice].doubled = state.pending_double[side]
        state.pending_double[side] = 0
    elif phase == BLOW:
        _take_the_blow(setup, state, first + victim_of(choice), volunteers(choice))
    elif choice == DISBAND:
        dissolve(setup, state, side, 1)
    elif choice != STAY_TOGETHER:
        row = first + dropped_by(choice)
        lose_dice(state, row, state.fighters[row].contributed, _contributed_dice(state, row))
        state.due[side] = REGROUP


def has_contributed(state: State, row: int, side: int) -> bool:
    """Whether a fighter of this side has brought a cliché to its team, or to the one that is forming."""
    forming = side == state.side and (state.phase == LEAD or (state.phase == CONTRIBUTE and row < state.who[ATTACKER]))
    return state.fighters[row].health > 0 and (state.teamed[side] != 0 or forming)
