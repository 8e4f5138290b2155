"""The exported NPC, playing in Python, so that it can be graded like any other agent."""

import numpy as np

from risus_agents.npc.choosing import weigh_moves
from risus_agents.npc.facts import describe
from risus_agents.npc.moves import moves_in
from risus_agents.npc.network import NpcNetwork, shipped_npc
from risus_gym.encoding.decisions import Decisions, rows_by_system, situations_of
from risus_gym.game.network_agent import NetworkAgent
from risus_gym.game.sense import chances_of, drawn_by
from risus_gym.game.temperaments import Temperament
from risus_gym.jit.records import Ints

EXPORTED = "exported"
_BATCH = 512  # decisions at a time, since each may have thousands of moves


class Exported(NetworkAgent[NpcNetwork]):
    """It makes the move that its network scores highest, with a table's sense. By default it uses the shipped ones."""

    NOUN = "NPC"

    def __init__(self, network: NpcNetwork | None = None, temperature: float = 0.0) -> None:
        """With the `temperature` of a difficulty level it slips as `npc.mjs` does at that level."""
        super().__init__(network)
        self._temperature, self.repeatable = temperature, temperature == 0

    def choose(self, decisions: Decisions) -> Ints:
        choices = np.empty(len(decisions), np.int64)
        for system, every_row in rows_by_system(decisions):
            for rows in np.split(every_row, range(_BATCH, len(every_row), _BATCH)):
                situations = situations_of(decisions[rows])
                moves = moves_in(situations)
                rated = self.network_for(system).prospects(describe(situations, moves))
                chances = chances_of(*weigh_moves(situations, moves, rated, Temperament()), self._temperature)
                places = chances.argmax(axis=1) if self.repeatable else drawn_by(chances, decisions.rng)
                choices[rows] = moves.first_choice[moves.decision.searchsorted(np.arange(len(rows))) + places]
        return choices

    def _shipped(self, system: str) -> NpcNetwork:
        return shipped_npc(system)
