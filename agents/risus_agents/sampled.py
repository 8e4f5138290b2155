"""Sample plays of a solved fight against optimal play, with the solver pricing each choice.

The luck of the dice drops out, so a few plays say as much as thousands of wins and losses would.
"""

from typing import NamedTuple

import numpy as np

from risus_gym.analysis.solution import Solution, play_of
from risus_gym.encoding.actions import checked_actions
from risus_gym.encoding.decisions import choices_for
from risus_gym.game.agent import Agent
from risus_gym.game.fight import fight_batch
from risus_gym.jit.records import Floats
from risus_gym.solver.links import NO_ONE, spans
from risus_gym.solver.walks import followed

_ENDLESS = 2000  # choices and rolls, after which a play counts as one that never ends


class Plays(NamedTuple):
    given_up: Floats  # by play, of score
    decisions: int
    illegal: int  # of those decisions


def sample_plays(
    solution: Solution, agent: Agent, side: int, plays: int, rng: np.random.Generator, steps: int = _ENDLESS
) -> Plays:
    best = play_of(solution)
    graph, links = best.graph, best.graph.links
    nodes, given_up, decisions, illegal = np.zeros(plays, np.int64), np.zeros(plays), 0, 0
    for _ in range(steps):
        if not len(going := np.flatnonzero(links.owner[nodes] != NO_ONE)):
            break
        moves = best.picks[nodes[going]]
        if (ours := links.owner[nodes[going]] == side).any():
            here = nodes[going[ours]]
            batch = fight_batch(solution.fight, graph.states(here), rng)
            actions = checked_actions(agent.act(batch), len(batch), len(batch.action_names))
            offered, rows = spans(links.first_move, here)
            moves[ours] = offered[links.choice[offered] == choices_for(batch, actions)[rows]]
            given_up[going[ours]] += best.scores(here) - best.move_scores(moves[ours])
            decisions += len(batch)
            illegal += int((~batch.mask[np.arange(len(batch)), actions]).sum())
        nodes[going] = followed(links, moves, rng)
    endless = links.owner[nodes] != NO_ONE
    given_up[endless] += best.scores(nodes[endless]) - graph.setup.aggressor  # the aggressor loses these
    return Plays(-given_up if side else given_up, decisions, illegal)


def sampled_regret(solution: Solution, agent: Agent, plays: int, seed: int) -> Floats:
    """The score given up in each of so many plays, as the mean of both seats."""
    rng = np.random.default_rng(seed)
    first, second = (sample_plays(solution, agent, side, plays, rng).given_up for side in range(2))
    return (first + second) / 2
