"""The order of turns."""

from risus_gym.rules.fighters import side_of, takes_part
from risus_gym.rules.options import ALTERNATING
from risus_gym.rules.records import ATTACKER, NOBODY, TURN, Setup, State, is_advanced


def _interleave(setup: Setup, state: State) -> int:
    """Line the sides up by turns, the aggressor first. Returns how many take part."""
    placed = 0
    side = setup.aggressor
    mine = int(setup.rows[side])
    theirs = int(setup.rows[1 - side])
    while mine < setup.rows[side + 1] or theirs < setup.rows[2 - side]:
        while mine < setup.rows[side + 1] and not takes_part(setup, mine, state.wave):
            mine += 1
        if mine < setup.rows[side + 1]:
            state.order[placed] = mine
            placed += 1
            mine += 1
        side = 1 - side
        mine, theirs = theirs, mine
    for place in range(placed, setup.n):
        state.order[place] = state.order[0]  # spare places repeat someone, who can't act twice
    return placed


def rolls_initiative(setup: Setup, wave: int) -> bool:
    """Whether this fight of a gauntlet opens with initiative. A scenario's `first` or `order` settles the first."""
    return is_advanced(setup) and (wave > 0 or (setup.first == NOBODY and not setup.ordered))


def sides_alternate(setup: Setup, state: State) -> bool:
    """Whether the sides take turns. Otherwise the order is fixed, as it is by initiative or a scenario's `order`.

    To a duel it is all the same.
    """
    given = setup.ordered != 0 and state.wave == 0
    return setup.rules.turn_order == ALTERNATING and setup.n > 2 and not (given or is_advanced(setup))


def _swap_with_previous(state: State, place: int) -> None:
    state.order[place - 1], state.order[place] = state.order[place], state.order[place - 1]


def line_up(setup: Setup, state: State) -> None:
    """Set the order that holds unless initiative is rolled."""
    placed = _interleave(setup, state)
    if state.wave == 0 and setup.ordered:
        for place in range(setup.n):
            state.order[place] = setup.order[place]
    if state.wave > 0 or setup.first == NOBODY:
        return
    if sides_alternate(setup, state):  # the first fighter moves to the front
        for place in range(placed - 1, 0, -1):
            if state.order[place] == setup.first:
                _swap_with_previous(state, place)
    while state.order[0] != setup.first:  # a fixed order turns round until it begins there
        for place in range(1, placed):
            _swap_with_previous(state, place)


def _may_act(setup: Setup, state: State, row: int) -> bool:
    """A team acts through its leader."""
    fighter = state.fighters[row]
    side = side_of(setup, row)
    return fighter.health > 0 and not fighter.acted and (not state.teamed[side] or row == state.leader[side])


def next_to_act(setup: Setup, state: State) -> int:
    """The row whose turn comes next in this round, or NOBODY."""
    if sides_alternate(setup, state):
        opening = side_of(setup, state.order[0])
        side = 1 - opening if state.replying else opening
        for place in range(setup.n):
            if side_of(setup, state.order[place]) == side and _may_act(setup, state, state.order[place]):
                return state.order[place]
    for place in range(setup.n):
        if _may_act(setup, state, state.order[place]):
            return state.order[place]
    return NOBODY


def give_turn(setup: Setup, state: State, row: int) -> None:
    """Start the turn of the fighter in this row. A team's members all count as having acted."""
    side = side_of(setup, row)
    if state.teamed[side]:
        for member in range(setup.rows[side], setup.rows[side + 1]):
            state.fighters[member].acted = state.fighters[member].health > 0
    state.replying = sides_alternate(setup, state) and side == side_of(setup, state.order[0])
    state.fighters[row].acted, state.fighters[row].dodging = 1, 0
    state.phase = TURN
    state.side = side
    state.who[ATTACKER] = row
