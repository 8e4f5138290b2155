"""Fights between a recipe's monsters and characters that they have never met."""

from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from risus_gym.base.errors import at
from risus_gym.envs.spec import Spec
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.load import load_scenario
from risus_gym.scenario.model import Scenario

_FIGHTS, _SEED, _SIDE = 500, 3, "Monsters"


def against_strangers(monsters: Sequence[Fighter], default: Spec) -> list[Scenario]:
    """Each monster in turn is side 0, against the first side of one of the environment's default fights."""
    rng, fights = np.random.default_rng(_SEED), []
    for monster in islice(cycle(monsters), _FIGHTS):
        drawn = default.drawn(rng).scenario
        strangers = [fighter.to_dict() for fighter in drawn.fighters[: drawn.sides.count(0)]]
        fighters = [monster.to_dict() | {"side": _SIDE}, *strangers]
        aggressor = _SIDE if drawn.aggressor else drawn.side_names[0]
        with at("monsters"):
            fights.append(
                load_scenario({"aggressor": aggressor, "rules": drawn.rules.model_dump(), "fighters": fighters})
            )
    return fights
