"""The NPC's network. Like the judge's, it shares its weights over clichés and over fighters, and then over moves.

A fighter's clichés are added up, and so are the fighters of each group. Those sums and the fight's facts give a
summary of the decision, which is added to each move's first layer. `onnx_model.py` and `npc.mjs` do the same.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from risus_agents.networks.npc.facts import Inputs
from risus_agents.networks.npc.purpose import Purpose
from risus_agents.networks.npc.records import GROUPS, ClicheFacts, FighterFacts, FightFacts, MoveFacts
from risus_gym.base.records import column_names
from risus_gym.game.sense import Prospects
from risus_gym.judge.layers import NUMPY, Layer, Maths, through, through_all, through_hidden
from risus_gym.judge.weights import Weights

LAYERS = ("cliche", "fighter", "group", "fight", "summary", "context", "move", "deeper", "prospects")
FACT_RECORDS = {"fight": FightFacts, "fighters": FighterFacts, "cliches": ClicheFacts, "moves": MoveFacts}
WIDTHS = 7  # in a recipe: one for each layer but "context", which is as wide as "move", and the last


def forward(maths: Maths, layers: Sequence[Layer], inputs: Sequence[Any]) -> Any:
    """Return a row for each move of some `Inputs`: the logit of its score, and then the rest of its `Prospects`."""
    layer = dict(zip(LAYERS, layers, strict=True))
    side_by_side = maths.library.hstack
    fights, fighters, cliches, moves = map(maths.library.arcsinh, inputs[:4])  # so that a large count stays in bounds
    group_of, fighter_of, decision_of = inputs[4:]

    sheets = maths.pooled(cliches, layer["cliche"], fighter_of, len(fighters))
    members = through_hidden(maths, side_by_side([fighters, sheets]), [layer["fighter"]])
    groups = maths.pooled(members, layer["group"], group_of, GROUPS * len(fights))
    whole = side_by_side([fights, groups.reshape(len(fights), -1)])
    summary = through_hidden(maths, whole, [layer["fight"], layer["summary"]])

    context = through(summary, layer["context"])[decision_of]
    in_context = maths.rectified(through(moves, layer["move"]) + context)
    return through_all(maths, in_context, [layer["deeper"], layer["prospects"]])


class NpcNetwork(Weights):
    """The NPC's network, which rates every whole move of a decision."""

    FORMAT, VERSION = "risus-gym-npc", 1
    READERS = tuple(map(LAYERS.index, ("fight", "fighter", "cliche", "move")))

    @staticmethod
    def fact_names(system: str) -> list[list[str]]:
        """Return the names of the facts about a fight, a fighter, a cliché and a move."""
        return [column_names(kind) for kind in FACT_RECORDS.values()]

    @classmethod
    def shapes(cls, system: str, widths: Sequence[int]) -> list[tuple[int, int]]:
        """Return each layer's shape, given the widths of all but the last of `LAYERS`."""
        fight, fighter, cliche, move = map(len, cls.fact_names(system))
        sheet, each, group, first, summary, _, weighed, deeper = widths
        inputs = cliche, fighter + sheet, each, fight + GROUPS * group, first, summary, move, weighed, deeper
        outputs = sheet, each, group, first, summary, weighed, weighed, deeper, len(Prospects._fields)
        return list(zip(inputs, outputs, strict=True))

    @cached_property
    def purpose(self) -> Purpose | None:
        """What it was trained for, unless it only plays to win any fight. Its score is then that aim's worth."""
        return Purpose(**self.about["purpose"]) if "purpose" in self.about else None

    def prospects(self, inputs: Inputs) -> Prospects:
        """Rate each move. Apart from the score, only the differences within a decision mean anything."""
        logit, *rest = forward(NUMPY, self.layers, inputs).T.astype(float)
        return Prospects(0.5 + 0.5 * np.tanh(logit / 2), *rest)


@cache
def shipped_npc(system: str) -> NpcNetwork:
    """Return the shipped NPC's network for "classic" or "advanced" combat."""
    return NpcNetwork.from_package("risus_agents.shipped", f"npc-{system}.npz")
