"""Taking up a fight that was under way, once it has been opened as any other is."""

from risus_gym.jit.kernel import out_of_line
from risus_gym.rules.fighters import count_standing, side_of, teaming_of
from risus_gym.rules.options import NEVER_TEAMS
from risus_gym.rules.order import sides_alternate
from risus_gym.rules.records import FORM, NOBODY, REGROUP, Setup, State, is_advanced


def _resume_fighter(setup: Setup, state: State, row: int) -> None:
    now = setup.sheets[row].now
    fighter = state.fighters[row]
    side = side_of(setup, row)
    fighter.acted = now.acted
    if is_advanced(setup):
        fighter.dodging = now.dodging
        fighter.zone = now.zone
        fighter.hand = now.hand
    elif now.doubled and state.due[side] == FORM and count_standing(setup, state, side) > 1:
        state.pending_double[side] = 1
    elif now.doubled:
        holder = state.leader[side] if state.teamed[side] else row
        state.fighters[holder].doubled = 1


@out_of_line
def resume(setup: Setup, state: State) -> None:
    """Put back what had happened so far: the rounds, the turns, any team choice that is due, and where all stand."""
    progress = setup.progress
    if setup.rules.round_limit:
        state.rounds_left -= progress.rounds_played
    if sides_alternate(setup, state) and progress.next_side != NOBODY:
        state.replying = progress.next_side != side_of(setup, state.order[0])
    for side in range(2):
        if progress.to_decide[side] and not is_advanced(setup) and teaming_of(setup, side, 0) != NEVER_TEAMS:
            state.due[side] = REGROUP if state.teamed[side] else FORM
    for row in range(setup.n):
        if setup.sheets[row].wave == 0:
            _resume_fighter(setup, state, row)
