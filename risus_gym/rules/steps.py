"""Stepping a fight: what is legal, what a choice does, and what a roll does.

The solver, the environments, the judge and narration all go through these functions.
"""

from risus_gym.jit.kernel import in_line
from risus_gym.rules.actions import basic_actions, take_basic_action
from risus_gym.rules.choices import (
    boosts,
    cliche_of,
    first_of,
    is_all_out,
    namings,
    pump_of,
    rest_of,
    spends_lucky_shot,
)
from risus_gym.rules.harm import heal, take_damage, take_hits
from risus_gym.rules.options import ALWAYS_ALL_OUT, NEVER_ALL_OUT
from risus_gym.rules.records import (
    ATTACKER,
    BETWEEN,
    BOOST,
    CLICHE,
    DAMAGE,
    DEFENDER,
    EXCHANGE,
    HEAL,
    OPENING,
    TURN,
    Setup,
    State,
    clear_state,
    is_choice,
)
from risus_gym.rules.teams import decide_for_team, team_choices
from risus_gym.rules.turns import proceed


@in_line
def _cliches(setup: Setup, state: State) -> int:
    row = state.who[state.role]
    sheet = setup.sheets[row]
    contributed = state.fighters[row].contributed
    start, stop = (contributed, contributed + 1) if state.teamed[state.side] else (0, sheet.n_cliches)
    if state.role == DEFENDER:
        return namings(start, stop, True, False)
    return namings(start, stop, sheet.all_out != ALWAYS_ALL_OUT, sheet.all_out != NEVER_ALL_OUT)


@in_line
def _boosts(setup: Setup, state: State) -> int:
    fighter = state.fighters[state.who[state.role]]
    return boosts(fighter.dice[state.cliche[state.role]] - 1 if setup.rules.pumps else 0, fighter.lucky > 0)


@in_line
def legal(setup: Setup, state: State) -> int:
    """The set of choices open to `state.side`. It is empty if the dice are next or the fight is over."""
    if state.phase == TURN:
        return basic_actions(setup, state)
    if state.phase == CLICHE:
        return _cliches(setup, state)
    if state.phase == BOOST:
        return _boosts(setup, state)
    return team_choices(setup, state) if is_choice(state) else 0


@in_line
def apply_choice(setup: Setup, state: State, choice: int) -> None:
    """Make a legal choice. Follow this with `proceed` or `settle`."""
    role = state.role
    if state.phase == TURN:
        take_basic_action(setup, state, choice)
    elif state.phase == CLICHE:
        state.cliche[role] = cliche_of(choice)
        state.all_out |= is_all_out(choice)
        state.phase = BOOST
    elif state.phase == BOOST:
        state.pump[role], state.lucky[role] = pump_of(choice), spends_lucky_shot(choice)
        state.phase = CLICHE if role == ATTACKER else EXCHANGE
        state.role = 1 - role
        state.side = 1 - state.side
    else:
        decide_for_team(setup, state, choice)


def apply_roll(setup: Setup, state: State, first: int, second: int) -> None:
    """Take the result of a roll. Follow this with `proceed` or `settle`.

    For an exchange the two numbers are the hits on the attacker and on the defender. For damage or healing the
    first is the amount. The result of initiative must be in `state.order` already.
    """
    if state.phase == EXCHANGE:
        take_hits(setup, state, first, second)
    elif state.phase == DAMAGE:
        take_damage(state, first)
    elif state.phase == HEAL:
        heal(setup, state, first)
    else:
        state.phase = BETWEEN


def settle(setup: Setup, state: State) -> int:
    """Proceed, making any choices that have no alternative, and return the choices that are then legal."""
    while True:
        proceed(setup, state)
        choices = legal(setup, state)
        if choices == 0 or rest_of(choices):
            return choices
        apply_choice(setup, state, first_of(choices))


def begin(setup: Setup, state: State) -> None:
    """Start the fight. Follow this with `proceed` or `settle`."""
    clear_state(setup, state)
    state.phase = OPENING
