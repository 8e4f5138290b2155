"""Examples for the exported NPC: decisions, with what the judge or the solver expects of each move."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_agents.networks.npc.moves import Moves, make_moves, moves_in, some_of
from risus_agents.training.solved_fights import true_scores, walked
from risus_gym.base.records import Floats, view
from risus_gym.encoding.decisions import Decisions, situations_of
from risus_gym.encoding.envelope import Envelope
from risus_gym.game.games import Games
from risus_gym.game.sense import prospects_from
from risus_gym.jit.kernel import NPCS, kernel
from risus_gym.judge.lookahead import Lookahead
from risus_gym.rules.records import Setup, Situations
from risus_gym.rules.steps import apply_choice

_MOST_DECISIONS = 100  # that one fight gives examples of
_SLOPPINESS = 0.005
_DECIDED, _LEFT_OFF = 0.02, 0.12  # a fight whose score is so near to 0 or 1 has this chance of being left off
_BEST_KEPT, _MOST_KEPT = 4, 12  # of one decision's moves; the rest of those kept are taken at random


class Examples(NamedTuple):
    """Some decisions, with what the teacher expects of their moves."""

    decisions: Situations
    moves: Moves
    prospects: Floats  # by move, a row of `Prospects`. The solver gives only the score, and the rest is NaN


@kernel(NPCS)
def _make(situations: Situations, choices: NDArray[np.int64]) -> None:
    for i in range(len(choices)):
        apply_choice(situations.setups[situations.which[i]], situations.states[i], choices[i])


def _after(decisions: Situations, moves: Moves) -> Situations:
    after = Situations(decisions.setups, decisions.which[moves.decision], np.array(moves.last_state))
    _make(after, moves.last_choice)
    return after


def ranks_of(moves: Moves, appeal: Floats) -> NDArray[np.int64]:
    """Of each move within its decision: 0 for the most appealing."""
    ranks = np.empty(len(appeal), np.int64)
    ranks[np.lexsort((-appeal, moves.decision))] = np.arange(len(appeal)) - moves.decision.searchsorted(moves.decision)
    return ranks


def _trimmed(decisions: Situations, moves: Moves, prospects: Floats, rng: np.random.Generator) -> Examples:
    """With pumps there may be hundreds of moves, and a sample teaches as much."""
    scores = np.nan_to_num(prospects[:, 0], nan=-np.inf, neginf=-np.inf)
    appeal = (ranks_of(moves, scores) < _BEST_KEPT) + rng.random(len(scores))
    kept = np.flatnonzero((ranks_of(moves, appeal) < _MOST_KEPT) & np.isfinite(scores))
    return Examples(decisions, some_of(moves, kept), prospects[kept].astype(np.float32))


def judged_examples(lookahead: Lookahead, start: Situations, rng: np.random.Generator) -> Iterator[Examples]:
    """Yield examples from playing each fight out a little sloppily, one decision of each fight at a time."""
    games = Games.begun(Decisions(rng, Envelope(), np.asarray(start.setups), start.which, np.array(start.states)), rng)
    for rows in islice(games.decisions(), _MOST_DECISIONS):
        now = situations_of(games.now[rows])
        moves = moves_in(now)
        sides = games.states["side"][rows]
        looked = lookahead.by_choice(Situations(now.setups, now.which[moves.decision], moves.last_state))
        each = np.arange(len(moves.decision))
        prospects = np.hstack(prospects_from(looked.values[each, moves.last_choice, None], sides[moves.decision]))
        yield _trimmed(now, moves, prospects, rng)

        liking = prospects[:, 0] - looked.prices[each, moves.last_choice] + _SLOPPINESS / rng.random(len(prospects))
        made = np.flatnonzero(ranks_of(moves, liking) == 0)
        make_moves(games, rows, some_of(moves, made))
        is_decided = abs(prospects[made, 0] - 0.5) >= 0.5 - _DECIDED
        games.leave_off(rows[is_decided & (rng.random(len(made)) <= _LEFT_OFF)])


def solved_examples(start: Situations, rng: np.random.Generator) -> Iterator[Examples]:
    """Yield examples from each of the fights that is small enough to solve."""
    for which in start.which:
        if (found := walked(view(Setup, start.setups, which), rng)) and len(found[1]):
            play, met = found
            decisions = Situations(start.setups, np.full(len(met), which), play.graph.states(met))
            moves = moves_in(decisions)
            scores = true_scores(play, np.asarray(_after(decisions, moves).states))
            prospects = np.full((len(scores), 4), np.nan)
            prospects[:, 0] = abs(np.asarray(decisions.states)["side"][moves.decision] - scores)
            yield _trimmed(decisions, moves, prospects, rng)
