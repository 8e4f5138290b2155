"""A fighter's turn: the basic actions that are open to it, and what each does."""

from risus_gym.rules.choices import (
    ADVANCE,
    DODGE,
    RETREAT,
    WAIT,
    attacking,
    gear_of,
    is_attack,
    is_draw,
    is_use,
    only,
    only_if,
    taking_up,
    target_of,
)
from risus_gym.rules.fighters import distance, forward, reaches, rows_of
from risus_gym.rules.records import ATTACKER, BETWEEN, CLICHE, DEFENDER, FIRST_ITEM, HEAL, Setup, State, is_advanced


def basic_actions(setup: Setup, state: State) -> int:
    row, enemy = state.who[ATTACKER], 1 - state.side
    first, stop = rows_of(setup, enemy)
    if state.teamed[enemy]:
        return only(attacking(state.leader[enemy] - first))
    choices, face_to_face = 0, False
    for other in range(first, stop):
        if state.fighters[other].health > 0:
            choices |= only_if(not is_advanced(setup) or reaches(setup, state, row, other), attacking(other - first))
            face_to_face |= distance(state, row, other) == 0
    if not is_advanced(setup):
        return choices

    # These use `&` and not `and`, since a branch that can't be predicted costs more than the test it would skip.
    sheet, fighter = setup.sheets[row], state.fighters[row]
    for weapon in range(setup.most_weapons):
        usable = (weapon < sheet.n_weapons) & ((sheet.gear[weapon].uses == 0) | (fighter.uses[weapon] > 0))
        choices |= only_if(usable & (weapon != fighter.hand), taking_up(weapon))
    for item in range(FIRST_ITEM, FIRST_ITEM + setup.most_items):
        choices |= only_if((fighter.uses[item] > 0) & (fighter.health < sheet.max_health), taking_up(item))
    choices |= only_if(not face_to_face, ADVANCE)
    choices |= only_if(0 <= fighter.zone - forward(setup, state.side) < setup.rules.zones, RETREAT)
    return choices | only(DODGE) | only(WAIT)


def take_basic_action(setup: Setup, state: State, choice: int) -> None:
    fighter = state.fighters[state.who[ATTACKER]]
    state.phase = BETWEEN
    if is_attack(choice):
        state.who[DEFENDER] = rows_of(setup, 1 - state.side)[0] + target_of(choice)
        state.phase = CLICHE
    elif is_draw(choice):
        fighter.hand = gear_of(choice)
    elif is_use(choice):
        fighter.uses[gear_of(choice)] -= 1
        state.phase, state.item = HEAL, gear_of(choice) - FIRST_ITEM
    elif choice == ADVANCE:
        fighter.zone += forward(setup, state.side)
    elif choice == RETREAT:
        fighter.zone -= forward(setup, state.side)
    elif choice == DODGE:
        fighter.dodging = 1
    elif choice != WAIT:
        raise NotImplementedError("rules/actions.py must say what this action does.")
