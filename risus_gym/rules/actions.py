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


def _attacks(setup: Setup, state: State) -> int:
    """A team is attacked as one, through its leader. In advanced combat a foe must be within reach."""
    enemy = 1 - state.side
    first, stop = rows_of(setup, enemy)
    if state.teamed[enemy]:
        return only(attacking(state.leader[enemy] - first))
    choices = 0
    for foe in range(first, stop):
        if state.fighters[foe].health > 0:
            in_reach = not is_advanced(setup) or reaches(setup, state, state.who[ATTACKER], foe)
            choices |= only_if(in_reach, attacking(foe - first))
    return choices


def _uses_of_gear(setup: Setup, state: State) -> int:
    """A fighter may draw any other weapon that is not spent, and use a healing item if it is hurt."""
    sheet = setup.sheets[state.who[ATTACKER]]
    fighter = state.fighters[state.who[ATTACKER]]
    choices = 0
    for weapon in range(sheet.n_weapons):
        is_spent = sheet.gear[weapon].uses > 0 and fighter.uses[weapon] == 0
        choices |= only_if(not is_spent and weapon != fighter.hand, taking_up(weapon))
    if fighter.health < sheet.max_health:
        for item in range(FIRST_ITEM, FIRST_ITEM + setup.most_items):
            choices |= only_if(fighter.uses[item] > 0, taking_up(item))
    return choices


def _movements(setup: Setup, state: State) -> int:
    """A fighter may advance until it meets a foe, and retreat as far as the edge of the ground."""
    row = state.who[ATTACKER]
    first, stop = rows_of(setup, 1 - state.side)
    face_to_face = False
    for foe in range(first, stop):
        if state.fighters[foe].health > 0 and distance(state, row, foe) == 0:
            face_to_face = True
    zone_behind = state.fighters[row].zone - forward(setup, state.side)
    has_room_behind = 0 <= zone_behind < setup.rules.zones
    return only_if(not face_to_face, ADVANCE) | only_if(has_room_behind, RETREAT)


def basic_actions(setup: Setup, state: State) -> int:
    """Return the set of choices open to the fighter whose turn it is. In classic combat it can only attack."""
    attacks = _attacks(setup, state)
    if not is_advanced(setup):
        return attacks
    return attacks | _uses_of_gear(setup, state) | _movements(setup, state) | only(DODGE) | only(WAIT)


def take_basic_action(setup: Setup, state: State, choice: int) -> None:
    """Apply a legal choice of the fighter whose turn it is."""
    fighter = state.fighters[state.who[ATTACKER]]
    state.phase = BETWEEN
    if is_attack(choice):
        state.who[DEFENDER] = rows_of(setup, 1 - state.side)[0] + target_of(choice)
        state.phase = CLICHE
    elif is_draw(choice):
        fighter.hand = gear_of(choice)
    elif is_use(choice):
        fighter.uses[gear_of(choice)] -= 1
        state.phase = HEAL
        state.item = gear_of(choice) - FIRST_ITEM
    elif choice == ADVANCE:
        fighter.zone += forward(setup, state.side)
    elif choice == RETREAT:
        fighter.zone -= forward(setup, state.side)
    elif choice == DODGE:
        fighter.dodging = 1
    elif choice != WAIT:
        raise NotImplementedError("rules/actions.py must say what this action does.")
