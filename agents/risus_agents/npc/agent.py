"""The exported NPC, playing in Python, so that it can be graded like any other agent."""

import numpy as np

from risus_agents.npc.facts import describe
from risus_agents.npc.moves import moves_in
from risus_agents.npc.network import NpcNetwork, shipped_npc
from risus_gym.encoding.decisions import Decisions, rows_by_system, situations_of
from risus_gym.game.network_agent import NetworkAgent
from risus_gym.jit.records import Floats, Ints
from risus_gym.rules.choices import MAX_CHOICES

EXPORTED = "exported"
_BATCH = 512  # decisions at a time, since each may have thousands of moves


class Exported(NetworkAgent[NpcNetwork]):
    """It makes the move that its network scores highest. By default it uses the shipped networks."""

    NOUN = "NPC"

    def scores(self, decisions: Decisions) -> Floats:
        """By row and choice: the score of the best move that begins so, or minus infinity if there is none."""
        scores = np.full((len(decisions), MAX_CHOICES), -np.inf)
        for system, every_row in rows_by_system(decisions):
            for rows in np.split(every_row, range(_BATCH, len(every_row), _BATCH)):
                situations = situations_of(decisions[rows])
                moves = moves_in(situations)
                rated = self.network_for(system).prospects(describe(situations, moves)).score
                np.maximum.at(scores, (rows[moves.decision], moves.first_choice), rated)
        return scores

    def choose(self, decisions: Decisions) -> Ints:
        return np.asarray(self.scores(decisions).argmax(axis=1))

    def _shipped(self, system: str) -> NpcNetwork:
        return shipped_npc(system)
