"""Playing a fight on, with real dice and a baseline for the opponent, as far as the agent's next choice."""

from risus_gym.compiler.intrinsics import lowest_bit
from risus_gym.jit import compiled, in_line
from risus_gym.rules.faces import roll
from risus_gym.rules.records import ATTACKER, BOOST, CLICHE, DEFENDER, EXCHANGE, OVER, TURN, Array, Record, Setup, State
from risus_gym.rules.steps import apply_choice, apply_roll, legal
from risus_gym.rules.turns import proceed
from risus_gym.tactics.choose import choose
from risus_gym.tactics.styles import UNSCRIPTED


@compiled
def _note(journal: Array, choice: int) -> None:
    if journal[0] + 1 < len(journal):
        journal[0] += 1
        journal[journal[0]] = choice


@compiled
@in_line
def _settle(phase: int, role: int, play: tuple[Setup, State, int, int, Record, Record, Array]) -> int:
    """If this choice is due, make it, unless it is left to the caller: then return what is legal."""
    setup, state, seat, style, tray, tables, journal = play
    if state.phase != phase or state.role != role:
        return 0
    choices = legal(setup, state)
    choice = lowest_bit(choices)
    if choices & (choices - 1):
        if state.side == seat or style == UNSCRIPTED:
            return choices
        choice = choose(style, setup, state, choices, tray, tables)
        _note(journal, choice)
    apply_choice(setup, state, phase, role, choice)
    return 0


@compiled
def play_on(
    setup: Setup, state: State, choice: int, seat: int, style: int, tray: Record, tables: Record, journal: Array
) -> int:
    """Make this choice if one is due, then roll dice, and play the side that isn't in the `seat` in this style.

    Stops at the end, or at a choice that is left to the caller, and returns the legal choices. Each choice
    that had an alternative is added to `journal` while there is room; its first entry is the count.
    """
    if state.phase < EXCHANGE:
        _note(journal, choice)
        apply_choice(setup, state, state.phase, state.role, choice)
    play = setup, state, seat, style, tray, tables, journal
    while True:
        proceed(setup, state)
        if state.phase == OVER:
            return 0
        # The usual choices are named one by one, so that each is compiled for its own phase and role.
        choices = _settle(TURN, ATTACKER, play)
        choices = choices or _settle(CLICHE, ATTACKER, play)
        choices = choices or _settle(BOOST, ATTACKER, play)
        choices = choices or _settle(CLICHE, DEFENDER, play)
        choices = choices or _settle(BOOST, DEFENDER, play)
        if not choices and setup.n > 2 and BOOST < state.phase < EXCHANGE:  # a team's choice
            choices = _settle(state.phase, state.role, play)
        if choices:
            return choices
        if EXCHANGE <= state.phase < OVER:
            first, second = roll(setup, state, tray)
            apply_roll(setup, state, first, second)
