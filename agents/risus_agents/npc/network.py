"""The NPC's network. Like the judge's, it shares its weights over clichés and over fighters, and then over moves.

A fighter's clichés are added up, and so are the fighters of each group. Those sums and the fight's facts give a
summary of the decision, which is added to each move's first layer. `onnx_model.py` and `npc.mjs` do the same.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from risus_agents.npc.facts import Inputs
from risus_agents.npc.records import GROUPS, ClicheFacts, FighterFacts, FightFacts, MoveFacts
from risus_gym.game.sense import Prospects
from risus_gym.jit.records import column_names
from risus_gym.judge.weights import Weights

LAYERS = ("cliche", "fighter", "group", "fight", "summary", "context", "move", "deeper", "prospects")
TABLES = {"fight": FightFacts, "fighters": FighterFacts, "cliches": ClicheFacts, "moves": MoveFacts}
WIDTHS = 7  # in a recipe: one for each layer but "context", which is as wide as "move", and the last


def forward(library: Any, add_up: Callable[[Any, Any, int], Any], layers: Sequence[Any], inputs: Sequence[Any]) -> Any:
    """With NumPy or with torch. By move: the logit of its score, and then the rest of its `Prospects`.

    `add_up(rows, owners, count)` gives the sum of each owner's rows.
    """

    def through(name: str, rows: Any) -> Any:
        weights, biases = layers[LAYERS.index(name)]
        return rows @ weights + biases

    def rectified(rows: Any) -> Any:
        return rows.clip(0)

    fights, fighters, cliches, moves = map(library.arcsinh, inputs[:4])  # so that a large count stays in bounds
    group_of, fighter_of, decision_of = inputs[4:]
    sheets = add_up(rectified(through("cliche", cliches)), fighter_of, len(fighters))
    each = rectified(through("fighter", library.hstack([fighters, sheets])))
    groups = add_up(rectified(through("group", each)), group_of, GROUPS * len(fights)).reshape(len(fights), -1)
    summary = rectified(through("summary", rectified(through("fight", library.hstack([fights, groups])))))
    weighed = rectified(through("move", moves) + through("context", summary)[decision_of])
    return through("prospects", rectified(through("deeper", weighed)))


def _add_up(rows: Any, owners: Any, count: int) -> Any:
    sums = np.zeros((count, rows.shape[1]), rows.dtype)
    np.add.at(sums, owners, rows)
    return sums


class NpcNetwork(Weights):
    FORMAT, VERSION = "risus-gym-npc", 1
    READERS = tuple(map(LAYERS.index, ("fight", "fighter", "cliche", "move")))

    @staticmethod
    def fact_names(system: str) -> list[list[str]]:
        return [column_names(kind) for kind in TABLES.values()]

    @classmethod
    def shapes(cls, system: str, widths: Sequence[int]) -> list[tuple[int, int]]:
        fight, fighter, cliche, move = map(len, cls.fact_names(system))
        sheet, each, group, first, summary, _, weighed, deeper = widths
        inputs = cliche, fighter + sheet, each, fight + GROUPS * group, first, summary, move, weighed, deeper
        outputs = sheet, each, group, first, summary, weighed, weighed, deeper, len(Prospects._fields)
        return list(zip(inputs, outputs, strict=True))

    def prospects(self, inputs: Inputs) -> Prospects:
        """By move. Apart from the score, only their differences within a decision mean anything."""
        logit, *rest = forward(np, _add_up, self.layers, inputs).T.astype(float)
        return Prospects(0.5 + 0.5 * np.tanh(logit / 2), *rest)


@cache
def shipped_npc(system: str) -> NpcNetwork:
    return NpcNetwork.from_package("risus_agents.shipped", f"npc-{system}.npz")
