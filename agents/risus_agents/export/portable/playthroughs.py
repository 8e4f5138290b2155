"""Test vectors for the rules: whole fights, with every move and every die.

A playthrough has the `opening` that `start` takes, its `steps`, and the final `score`. Feed your port each move and
each roll, and compare the rest. It need not copy our random numbers.

A step has:
    question, side, legal, move: for a decision, what is asked and of whom, how many moves are legal, and the one that
        was made.
    roll, dice: for a roll, its kind, and the `faces`, `amount` or `order` that came up.
    left: only if it changed, each fighter's `dice` in each cliché, and in advanced combat its `health`. A foe who is
        waiting has no health yet.
"""

from random import Random

import numpy as np

from risus_agents.export.portable.plain import ROLLS, Plain, plain_move, plain_opening, plain_state
from risus_agents.networks.npc.moves import moves_in
from risus_agents.training.wide_fights import WideFights
from risus_gym.base.records import stack, view
from risus_gym.rules.faces import Faces, Roller, new_roller, roll
from risus_gym.rules.fighters import dice_in
from risus_gym.rules.records import EXCHANGE, INITIATIVE, OVER, WIN, Setup, Situations, State, is_advanced, is_roll
from risus_gym.rules.steps import apply_choice, apply_roll, begin
from risus_gym.rules.turns import proceed

_LONGEST = 120  # steps. A fight that takes more is passed over, so that the file stays small
_ATTACKING = 0.7  # how often an attack is made, if there is one, rather than any move


def _move(setup: Setup, state: State, rng: Random) -> tuple[State, Plain]:
    """Make a haphazard move. Returns the state that it leads to, and its record."""
    asked = plain_state(setup, state)
    listed = moves_in(Situations(stack([setup]), np.zeros(1, np.int64), stack([state])))
    lasts = [(view(State, listed.last_state, i), choice) for i, choice in enumerate(listed.last_choice.tolist())]
    moves = [plain_move(setup, *last) for last in lasts]
    attacks = [move for move in moves if move["action"] == "attack"]
    move = rng.choice(attacks if attacks and rng.random() < _ATTACKING else moves)
    after, choice = lasts[moves.index(move)]
    apply_choice(setup, after, choice)
    return after, {"question": asked["question"], "side": state.side, "legal": len(moves), "move": move}


def _as_given(pool: Faces) -> list[int]:
    """The fighter's own dice, then any that it threw again, and then its helpers' sixes."""
    faces = list(pool.faces)[: pool.size]
    return [*faces[: pool.own], *list(pool.again)[: pool.extra], *faces[pool.own :]]


def _roll(setup: Setup, state: State, roller: Roller) -> Plain:
    """Roll the dice that are next, and return their record."""
    first, second = roll(setup, state, roller)
    dice: Plain = {"amount": first}
    if state.phase == EXCHANGE:
        dice = {"faces": [_as_given(pool) for pool in roller.rolled]}
    if state.phase == INITIATIVE:
        dice = {"order": [row for row in list(state.order)[: setup.n] if state.fighters[row].health]}
    step = {"roll": ROLLS[state.phase], "dice": dice}
    apply_roll(setup, state, first, second)
    return step


def _left(setup: Setup, state: State) -> Plain:
    rows = range(setup.n)
    dice = [[dice_in(setup, state, row, c) for c in range(setup.sheets[row].n_cliches)] for row in rows]
    health = [state.fighters[row].health for row in rows]
    return {"dice": dice, "health": health} if is_advanced(setup) else {"dice": dice}


def _played(setup: Setup, seed: int) -> Plain | None:
    rng = Random(seed)
    roller = new_roller(seed)
    state = State()
    begin(setup, state)
    proceed(setup, state)
    opening = plain_opening(setup, state) | {"seed": seed}
    steps: list[Plain] = []
    while state.phase != OVER and len(steps) < _LONGEST:
        before = _left(setup, state)
        if is_roll(state):
            step = _roll(setup, state, roller)
        else:
            state, step = _move(setup, state, rng)
        proceed(setup, state)
        steps.append(step if _left(setup, state) == before else step | {"left": _left(setup, state)})
    return {"opening": opening, "steps": steps, "score": state.result / WIN} if state.phase == OVER else None


def playthroughs_of(system: str, count: int) -> list[Plain]:
    """Return so many whole fights of a combat system. They are the same every time."""
    draws = WideFights(system, 0, every_rule=True)
    found: list[Plain] = []
    while len(found) < count:
        if played := _played(draws.draw(), seed=len(found)):
            found.append(played)
    return found
