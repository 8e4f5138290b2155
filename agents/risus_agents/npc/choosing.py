"""How the exported NPC weighs its moves, once its network has rated them. `npc.mjs` does the same."""

import numpy as np
from numpy.typing import NDArray

from risus_agents.npc.moves import NPCS, Moves
from risus_agents.npc.rolls import strongest_of
from risus_gym.game.sense import Prospects, drastic_choices, thrift, unless_needless
from risus_gym.game.temperaments import Temperament, preferences
from risus_gym.jit.kernel import kernel
from risus_gym.jit.records import Floats
from risus_gym.judge.stalling import REPEATING_PRICE, is_repeating, is_stalling, is_untimed_turn
from risus_gym.rules.records import ATTACKER, Situations

STALLING_PRICE = 0.04  # more than the judge's, since its scores are rougher and it is not told of earlier rounds


@kernel(NPCS)
def _price(decisions: Situations, moves: Moves, prices: NDArray[np.float64]) -> None:
    for move in range(len(prices)):
        decision = moves.decision[move]
        setup, state = decisions.setups[decisions.which[decision]], decisions.states[decision]
        choice = moves.first_choice[move]
        if is_untimed_turn(setup, state) and is_stalling(setup, state, choice):
            is_strongest = state.who[ATTACKER] == strongest_of(setup, state, state.side)
            price = REPEATING_PRICE if is_repeating(setup, state, choice) else STALLING_PRICE
            prices[move] = price if is_strongest else 0.0


def prices_of(decisions: Situations, moves: Moves) -> Floats:
    """By move, what is taken off its score for stalling."""
    prices = np.zeros(len(moves.decision))
    _price(decisions, moves, prices)
    return prices


def by_decision(moves: Moves, values: NDArray[np.generic], missing: float) -> Floats:
    """Values by move, laid out with a row for each decision. Short rows are filled with `missing`."""
    place = np.arange(len(values)) - moves.decision.searchsorted(moves.decision)
    table = np.full((moves.decision[-1] + 1, place.max() + 1), missing)
    table[moves.decision, place] = values
    return table


def weigh_moves(
    decisions: Situations, moves: Moves, rated: Prospects, temperament: Temperament
) -> tuple[Floats, Floats]:
    """By decision and move: how much it is wanted, on the scale of a score, and its `thrift`."""
    phases = np.asarray(decisions.states)["phase"][moves.decision]
    is_drastic = drastic_choices(phases)[np.arange(len(phases)), moves.first_choice]
    prospects = Prospects(
        by_decision(moves, rated.score, -np.inf), *(by_decision(moves, each, 0.0) for each in rated[1:])
    )
    sensible = unless_needless(prospects.score, by_decision(moves, is_drastic, 0.0) > 0)
    wanted = preferences(prospects._replace(score=sensible), temperament)
    return wanted - by_decision(moves, prices_of(decisions, moves), 0.0), thrift(prospects)
