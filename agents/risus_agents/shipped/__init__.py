"""The trained policies in this package: one for each environment, made by the recipe of the same name."""

from functools import cache
from pathlib import Path

from risus_agents.policy import Policy
from risus_gym.encoding.decisions import Decisions
from risus_gym.encoding.envelope import needed_by
from risus_gym.game.agent import EngineAgent
from risus_gym.jit.records import Ints, RecordArray

TRAINED = "trained"


@cache
def _policy(kind: str) -> Policy:
    return Policy.load(Path(__file__).with_name(f"{kind}.npz"))


class Shipped(EngineAgent):
    """Whichever shipped policy suits the fight."""

    def policy_for(self, setups: RecordArray) -> Policy:
        return _policy("party" if (setups["n"] > 2).any() else "advanced" if needed_by(setups).health else "duel")

    def choose(self, batch: Decisions) -> Ints:
        return self.policy_for(batch.setups[batch.which[:1]]).choose(batch)
