"""Training the exported NPC for one aim in one fight, by reinforcement.

It starts from the shipped network, whose score is a move's chance to win, and teaches it the move's worth under the aim
instead. That is Q(lambda): the NPC plays its best moves but now and then tries another, and each move that it made
learns from the end of its game, as far as the moves after it were the NPC's own.

The network is told whom the aim names. Each of six stages is tried in 2,500 other games, and the best is kept. An
opponent that would look far ahead, such as `best` in a large fight, looks just once in all of these games. In exact
figures, a fight that never ends is worth nothing to the side with the aim, unless that side only has to hold its ground
and wants only to win or to protect.
"""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from risus_agents.networks.npc.agent import Exported, by_decision, weigh_moves
from risus_agents.networks.npc.facts import describe
from risus_agents.networks.npc.moves import Moves, make_moves, moves_in, some_of
from risus_agents.networks.npc.network import NpcNetwork, forward, shipped_npc
from risus_agents.networks.npc.purpose import marked_for, purpose_of
from risus_agents.training.fitting import TORCH, Fitting, falling_pace
from risus_agents.training.learner import METHODS
from risus_agents.training.npc_examples import Examples, ranks_of
from risus_agents.training.npc_lessons import Lesson, lessons_from, other_prospects_loss
from risus_agents.training.recipe import Recipe
from risus_gym.base.records import Floats, Ints
from risus_gym.game.aims import MOST_WORTH, worth
from risus_gym.game.games import Games
from risus_gym.game.sense import Temperament, chances_of, drawn_by
from risus_gym.judge.layers import NUMPY
from risus_gym.rules.records import OVER, Situations

_GAMES = 384  # between lessons
_MOST_DECISIONS = 200  # that are learned from in one game. Only one that may never end has more
_TEMPERATURE = 0.012  # the loss of worth that makes a move e times rarer
_TRYING_AT_FIRST, _TRYING_AT_LAST = 0.3, 0.1  # the share of moves that are picked at random
_MOVES_KEPT = 3  # of a decision: the one that was made, and others by which to keep the temperaments working
_KEEPING = 0.1  # the weight of that in the loss
_MOVES_IN_A_STEP = 30  # a decision with so many moves counts as two steps, so that a run with pumps takes no longer


class _Made(NamedTuple):
    """One move in each of some games."""

    games: Ints
    decisions: Situations
    kept: Moves
    places: Ints  # by decision, the place of its move in `kept`
    expected: Floats  # of the decision, by the NPC's own way of playing
    expected_of_move: Floats
    own_share: Floats  # how far the move was the NPC's own, and not a try


def _examples(history: list[_Made], worths: Floats, trust: float) -> list[Examples]:
    """Work back from the worth of each game's end, or NaN if it has none, to what each move should have been rated.

    That is what the next decision expected, and `trust` times any surprise that followed from the NPC's own next move.
    """
    following = worths.copy()  # by game: the target for its latest move that has none yet
    examples = []
    for made in reversed(history):
        targets = np.where(np.isnan(following[made.games]), made.expected_of_move, following[made.games])
        by_move = np.full((len(made.kept.decision), 1), np.nan, np.float32)  # a move that was not made has no target
        by_move[made.places, 0] = targets
        examples.append(Examples(made.decisions, made.kept, by_move))
        following[made.games] = made.expected + trust * made.own_share * (targets - made.expected_of_move)
    return examples


class AimLearner:
    """Trains an NPC for an aim. A step is about one decision."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._challenge = recipe.challenge()
        fight, side, _, aim = self._challenge
        self._purpose = purpose_of(aim, fight, side)
        self._shipped = shipped_npc(fight.scenario.rules.system)
        self._fitting = Fitting(recipe, [weights.shape for weights, _ in self._shipped.layers], averaging=0.98)
        self._fitting.start_from(self._shipped.layers)
        self._steps = 0

    def learn(self, stage: int, advance: Callable[[int], None], logs: Path) -> int:
        """Do one stage, and return the steps taken so far."""
        recipe = self._recipe
        rng = np.random.default_rng([recipe.seed, stage])
        while self._steps < recipe.steps * (stage + 1) // recipe.stages:
            examples, steps = self._play(rng)
            for lesson in lessons_from(examples, recipe.batch_size, rng) if examples else ():
                self._learn_from(lesson)
            self._steps += steps
            advance(steps)
        return self._steps

    def _play(self, rng: np.random.Generator) -> tuple[list[Examples], int]:
        """Play some games, and return what each move that was made should have been rated, and the steps taken."""
        fight, side, opponent, aim = self._challenge
        network = self._network()
        games = Games.of(fight, _GAMES, rng)
        history = []
        steps = _GAMES
        for rows in islice(games.decisions_of(side, opponent), _MOST_DECISIONS):
            decisions = marked_for(self._purpose, games.now[rows])
            moves = moves_in(decisions)
            made = self._choose(network, rows, decisions, moves, rng)
            make_moves(games, rows, some_of(made.kept, made.places))
            history.append(made)
            steps += len(rows) + len(moves.decision) // _MOVES_IN_A_STEP

        worths = np.where(games.states["phase"] == OVER, worth(aim, side, games.now) / MOST_WORTH, np.nan)
        return _examples(history, worths, self._recipe.gae_lambda), steps

    def _choose(
        self, network: NpcNetwork, rows: Ints, decisions: Situations, moves: Moves, rng: np.random.Generator
    ) -> _Made:
        rated = network.prospects(describe(decisions, moves))
        wanted, thrifty = weigh_moves(decisions, moves, rated, Temperament(), has_aim=True)
        own = chances_of(wanted, thrifty, _TEMPERATURE)
        is_open = np.isfinite(wanted)
        trying = np.interp(self._steps, [0, self._recipe.steps], [_TRYING_AT_FIRST, _TRYING_AT_LAST])
        chances = (1 - trying) * own + trying * is_open / is_open.sum(axis=1, keepdims=True)
        each, places = np.arange(len(rows)), drawn_by(chances, rng)
        made = moves.decision.searchsorted(each) + places

        priority = rng.random(len(moves.decision))  # the move that was made comes first, and the rest at random
        priority[made] += 1
        kept = np.flatnonzero(ranks_of(moves, priority) < _MOVES_KEPT)
        return _Made(
            games=rows,
            decisions=decisions,
            kept=some_of(moves, kept),
            places=kept.searchsorted(made),
            expected=(own * by_decision(moves, rated.score, 0.0)).sum(axis=1),
            expected_of_move=rated.score[made],
            own_share=np.minimum(1, own[each, places] / chances[each, places]),
        )

    def _learn_from(self, lesson: Lesson) -> None:
        """The score learns the worth. The other prospects are held to what the shipped network says."""
        inputs = [torch.from_numpy(part) for part in lesson.inputs]
        outputs = forward(TORCH, self._fitting.layers(), inputs)
        worths = torch.from_numpy(lesson.prospects[:, 0])
        is_made = ~worths.isnan()
        loss = binary_cross_entropy_with_logits(outputs[is_made, 0], worths[is_made].clamp(0, 1))
        as_shipped = torch.from_numpy(forward(NUMPY, self._shipped.layers, lesson.inputs))
        decision_of = torch.from_numpy(lesson.inputs.decision_of)
        loss += _KEEPING * other_prospects_loss(outputs, as_shipped, decision_of, len(lesson.inputs.fights))
        self._fitting.step(loss, falling_pace(self._recipe, self._steps))

    def _network(self) -> NpcNetwork:
        about = {"method": METHODS["aim"], "recipe": self._recipe.to_dict(), "purpose": self._purpose._asdict()}
        return NpcNetwork(self._shipped.system, self._fitting.averaged(), about)

    def policy(self) -> Exported:
        """Return the agent as it is now."""
        return Exported(self._network())

    def state(self) -> dict[str, Any]:
        """Return what a checkpoint must hold."""
        return {"parts": self._fitting.state(), "steps": self._steps}

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from a checkpoint."""
        self._fitting.restore(state["parts"])
        self._steps = state["steps"]
