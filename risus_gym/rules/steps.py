"""Stepping a fight: what is legal, what a choice does, and what a roll does.

The solver, the environments, search and narration all go through these functions.
"""

from risus_gym.compiler.intrinsics import lowest_bit, words
from risus_gym.jit import compiled, in_line
from risus_gym.rules.harm import heal, take_damage, take_hits
from risus_gym.rules.records import (
    ADVANCE,
    ALWAYS,
    ATTACK,
    ATTACKER,
    BETWEEN,
    BOOST,
    CLICHE,
    DAMAGE,
    DEFENDER,
    DODGE,
    DRAW,
    EXCHANGE,
    FIRST_ITEM,
    HEAD_BYTES,
    HEAL,
    NEVER,
    OPENING,
    RETREAT,
    ROW_BYTES,
    TURN,
    USE,
    WAIT,
    Setup,
    State,
)
from risus_gym.rules.roster import distance, forward, reaches, rows_of, standing
from risus_gym.rules.teams import decide_for_team, team_choices
from risus_gym.rules.turns import proceed

EVEN = 0x1555_5555_5555_5555  # the choices without their odd half: not all-out, or no Lucky Shot


@compiled
def _basic_actions(setup: Setup, state: State) -> int:
    row, enemy = state.who[ATTACKER], 1 - state.side
    first, stop = rows_of(setup, enemy)
    if not setup.advanced:
        if state.teamed[enemy]:
            return int(1 << (ATTACK + state.leader[enemy] - first))
        return standing(setup, state, enemy) << ATTACK
    sheet, fighter = setup.fighters[row], state.fighters[row]
    choices = 1 << DODGE | 1 << WAIT | 1 << ADVANCE
    for other in range(first, stop):
        if state.fighters[other].health > 0:
            choices |= reaches(setup, state, row, other) << (ATTACK + other - first)
            if distance(state, row, other) == 0:
                choices &= ~(1 << ADVANCE)
    choices |= (0 <= fighter.zone - forward(setup, state.side) < setup.zones) << RETREAT
    for weapon in range(setup.most_weapons):
        usable = (weapon < sheet.n_weapons) & ((sheet.gear[weapon].uses == 0) | (fighter.uses[weapon] > 0))
        choices |= (usable & (weapon != fighter.hand)) << (DRAW + weapon)
    for item in range(setup.most_items):
        choices |= ((fighter.uses[FIRST_ITEM + item] > 0) & (fighter.health < sheet.max_health)) << (USE + item)
    return int(choices)


@compiled
@in_line
def legal(setup: Setup, state: State) -> int:
    """The choices open to `state.side`, as bits. None if the dice are next or the fight is over."""
    if state.phase >= EXCHANGE:
        return 0
    if state.phase == TURN:
        return _basic_actions(setup, state)
    if state.phase > BOOST:
        return team_choices(setup, state)
    row = state.who[state.role]
    sheet, fighter = setup.fighters[row], state.fighters[row]
    if state.phase == BOOST:
        pumps = fighter.dice[state.cliche[state.role]] if setup.pumps else 1
        choices = (1 << 2 * pumps) - 1
        return int(choices if fighter.lucky > 0 else choices & EVEN)
    choices = 0b11 << 2 * fighter.contributed if state.teamed[state.side] else (1 << 2 * sheet.n_cliches) - 1
    if state.role == DEFENDER or sheet.all_out == NEVER:
        return int(choices & EVEN)
    return int(choices & ~EVEN if sheet.all_out == ALWAYS else choices)


@compiled
def _take_basic_action(setup: Setup, state: State, choice: int) -> None:
    fighter = state.fighters[state.who[ATTACKER]]
    state.phase = BETWEEN
    if choice < DRAW:
        state.who[DEFENDER] = rows_of(setup, 1 - state.side)[0] + choice - ATTACK
        state.phase = CLICHE
    elif choice < USE:
        fighter.hand = choice - DRAW
    elif choice < ADVANCE:
        state.item = choice - USE
        fighter.uses[FIRST_ITEM + state.item] -= 1
        state.phase = HEAL
    elif choice == ADVANCE:
        fighter.zone += forward(setup, state.side)
    elif choice == RETREAT:
        fighter.zone -= forward(setup, state.side)
    elif choice == DODGE:
        fighter.dodging = 1


@compiled
@in_line
def apply_choice(setup: Setup, state: State, phase: int, role: int, choice: int) -> None:
    """`phase` and `role` are the state's, which a caller may know in advance."""
    if phase == CLICHE:
        state.cliche[role] = choice >> 1
        state.all_out |= choice & 1
        state.phase = BOOST
    elif phase == BOOST:
        state.pump[role], state.lucky[role] = choice >> 1, choice & 1
        state.phase = CLICHE if role == ATTACKER else EXCHANGE
        state.role, state.side = 1 - role, 1 - state.side
    elif phase == TURN:
        _take_basic_action(setup, state, choice)
    else:
        decide_for_team(setup, state, choice)


@compiled
def apply_roll(setup: Setup, state: State, first: int, second: int) -> None:
    if state.phase == EXCHANGE:
        take_hits(setup, state, first, second)
    elif state.phase == DAMAGE:
        take_damage(state, first)
    elif state.phase == HEAL:
        heal(setup, state, first)
    else:
        state.phase = BETWEEN


@compiled
def step(setup: Setup, state: State, first: int, second: int, skip_forced: bool) -> int:
    """Apply one choice or roll, and return the choices that are then legal.

    `first` and `second` mean, by phase: a legal choice; the hits on the attacker and on the defender;
    the damage or healing rolled; or nothing, for initiative, whose result is written to `state.order`.
    With `skip_forced`, choices with no alternative are made too.
    """
    if EXCHANGE <= state.phase < OPENING:
        apply_roll(setup, state, first, second)
    while True:
        if state.phase < EXCHANGE:
            apply_choice(setup, state, state.phase, state.role, first)
        proceed(setup, state)
        choices = legal(setup, state)
        if not skip_forced or choices == 0 or choices & (choices - 1):
            return choices
        first = lowest_bit(choices)


@compiled
def reset(setup: Setup, state: State) -> None:
    """Make a state ready for its first `step`, which takes no choice and opens the fight."""
    flat = words(state)
    for i in range((HEAD_BYTES + setup.n * ROW_BYTES) // 2):
        flat[i] = 0
    state.phase = OPENING
