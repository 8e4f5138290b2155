"""Training an NPC for an aim from start to end, with the trial that decides whether it is kept."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from risus_agents.grading.trials import FRESH_DICE, FRESH_GAMES, Challenge, Trial, has_gained, trial_of
from risus_agents.networks.npc.agent import Exported
from risus_agents.networks.npc.network import NpcNetwork, shipped_npc
from risus_agents.training.recipe import Recipe
from risus_agents.training.run_folder import RunFolder
from risus_agents.training.train import train


class Outcome(NamedTuple):
    """The shipped NPC and the trained one, on the same fresh dice."""

    challenge: Challenge
    before: Trial
    after: Trial
    is_kept: bool  # otherwise the run holds the shipped weights
    npc: Exported  # the one that the run holds


def train_for_an_aim(recipe: Recipe, path: Path, advance: Callable[[int], None] = lambda _: None) -> Outcome:
    """Run a recipe whose method is "aim", or go on with it. The run keeps the shipped weights unless it has gained."""
    challenge = recipe.challenge()
    train(recipe, path, advance)
    shipped = Exported(shipped_npc(challenge.fight.scenario.rules.system))
    trained = Exported(NpcNetwork.load(RunFolder(path).policy))
    with threadpool_limits(1):  # with matrices this small, more threads only spin
        before, after = (trial_of(npc, challenge, FRESH_GAMES, FRESH_DICE) for npc in (shipped, trained))
    if has_gained(before, after):
        return Outcome(challenge, before, after, is_kept=True, npc=trained)
    shipped.save(RunFolder(path).policy)
    return Outcome(challenge, before, after, is_kept=False, npc=shipped)
