"""How the exported NPC weighs the moves that its network has rated, and that NPC as an agent in Python.

`export/portable/js/weighing.mjs` weighs them in the same way.
"""

import numpy as np
from numpy.typing import NDArray

from risus_agents.networks.npc.facts import describe
from risus_agents.networks.npc.moves import Moves, moves_in
from risus_agents.networks.npc.network import NpcNetwork, shipped_npc
from risus_agents.networks.npc.purpose import marked_for
from risus_gym.base.records import Bools, Floats, Ints
from risus_gym.encoding.decisions import Decisions, rows_by_system
from risus_gym.game.agent import NetworkAgent
from risus_gym.game.sense import Prospects, Temperament, chances_of, drawn_by, weighed
from risus_gym.jit.kernel import EXPORTS, NPCS, kernel
from risus_gym.judge.stalling import price_of_stalling
from risus_gym.rules.records import Situations
from risus_gym.tactics.drastic import drastic_choices


@kernel(NPCS, EXPORTS)
def _price(decisions: Situations, moves: Moves, prices: NDArray[np.float64]) -> None:
    for move in range(len(prices)):
        decision = moves.decision[move]
        setup = decisions.setups[decisions.which[decision]]
        prices[move] = price_of_stalling(setup, decisions.states[decision], moves.first_choice[move])


def prices_of(decisions: Situations, moves: Moves) -> Floats:
    """Return what is taken off each move's score for stalling."""
    prices = np.zeros(len(moves.decision))
    _price(decisions, moves, prices)
    return prices


def drastic_moves(decisions: Situations, moves: Moves) -> Bools:
    """Return which moves are drastic."""
    return np.asarray(drastic_choices(decisions)[moves.decision, moves.first_choice])


def by_decision(moves: Moves, values: NDArray[np.generic], missing: float) -> Floats:
    """Values by move, laid out with a row for each decision. Short rows are filled with `missing`."""
    place = np.arange(len(values)) - moves.decision.searchsorted(moves.decision)
    table = np.full((moves.decision[-1] + 1, place.max() + 1), missing)
    table[moves.decision, place] = values
    return table


def weigh_moves(
    decisions: Situations, moves: Moves, rated: Prospects, temperament: Temperament, has_aim: bool = False
) -> tuple[Floats, Floats]:
    """By decision and move: how much it is wanted, on the scale of a score, and its `thrift`."""
    is_drastic = drastic_moves(decisions, moves)
    if has_aim:  # no aim is pursued by a drastic move, however much that would gain
        rated = rated._replace(score=np.where(is_drastic, -np.inf, rated.score))
    prospects = Prospects(
        by_decision(moves, rated.score, -np.inf), *(by_decision(moves, each, 0.0) for each in rated[1:])
    )
    prices = by_decision(moves, prices_of(decisions, moves), 0.0)
    return weighed(prospects, by_decision(moves, is_drastic, 0.0) > 0, prices, temperament)


EXPORTED = "exported"
_BATCH = 512  # decisions at a time, since each may have thousands of moves


class Exported(NetworkAgent[NpcNetwork]):
    """An agent that makes the move which an NPC's network scores highest, with a table's sense.

    By default it uses the shipped networks.
    """

    NOUN = "NPC"

    def __init__(self, network: NpcNetwork | None = None, temperature: float = 0.0) -> None:
        """With the `temperature` of a difficulty level it errs as `npc.mjs` does at that level."""
        super().__init__(network)
        self._temperature = temperature
        self.repeatable = temperature == 0
        self.goes_by_names = bool(network and network.purpose and network.purpose.names_anybody)

    def choose(self, decisions: Decisions) -> Ints:
        """Return the first of the engine's choices in each row's best move."""
        choices = np.empty(len(decisions), np.int64)
        for system, every_row in rows_by_system(decisions):
            network = self.network_for(system)
            for rows in np.split(every_row, range(_BATCH, len(every_row), _BATCH)):
                situations = marked_for(network.purpose, decisions[rows])
                moves = moves_in(situations)
                rated = network.prospects(describe(situations, moves))
                wanted, thrifty = weigh_moves(situations, moves, rated, Temperament(), network.purpose is not None)
                chances = chances_of(wanted, thrifty, self._temperature)
                places = chances.argmax(axis=1) if self.repeatable else drawn_by(chances, decisions.rng)
                choices[rows] = moves.first_choice[moves.decision.searchsorted(np.arange(len(rows))) + places]
        return choices

    def _shipped(self, system: str) -> NpcNetwork:
        return shipped_npc(system)
