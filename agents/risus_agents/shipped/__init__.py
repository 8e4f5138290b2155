"""The trained policies in this package: one for each environment, made by the recipe of the same name."""

from functools import cache
from pathlib import Path

from risus_agents.policy import Policy
from risus_gym.game.agent import Batch, EngineAgent
from risus_gym.rules.records import Array

TRAINED = "trained"


@cache
def _policy(kind: str) -> Policy:
    return Policy.load(Path(__file__).with_name(f"{kind}.npz"))


class Shipped(EngineAgent):
    """Whichever shipped policy suits the fight."""

    def policy_for(self, setups: Array) -> Policy:
        return _policy("party" if (setups["n"] > 2).any() else "advanced" if setups["advanced"].any() else "duel")

    def _choose(self, batch: Batch) -> Array:
        return self.policy_for(batch._setups[batch._which[:1]])._choose(batch)
