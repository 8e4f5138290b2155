"""An agent's regret in a fight that is too large to solve, from whole games against the judge."""

import math
from typing import NamedTuple

import numpy as np

from risus_agents.grading.parts import PARTS
from risus_agents.grading.regret import POINTS, Regret
from risus_gym.analysis.estimate import Estimate
from risus_gym.base.intervals import Z_95
from risus_gym.base.records import Floats, Ints, RecordArray, distinct_rows, joined, stack
from risus_gym.encoding.decisions import choices_for
from risus_gym.game.agent import Agent, choices_of
from risus_gym.game.fight import Fight, fight_batch, setup_of, state_of
from risus_gym.game.judged import Judged
from risus_gym.game.sense import prospects_from
from risus_gym.judge.lookahead import ChoiceValues, Lookahead, forget_tables
from risus_gym.judge.memo import Memo
from risus_gym.judge.network import shipped_network
from risus_gym.judge.playouts import Guest, plies, scores_in
from risus_gym.judge.tree import DAMAGE_AT_LEAVES
from risus_gym.rules.records import Situations, without_tallies

GAMES = 1000
_MOST_WORK = 3e8  # in the look-ahead's units: about half a minute
_LOOK_BUDGET = 600  # for each step of each game, as in an estimate


class Choices(NamedTuple):
    """An agent's different choices in some games, a row for each."""

    states: RecordArray
    choices: Ints
    visits: Floats  # in a game, on average
    costs: Floats  # in score, by one look ahead


def estimated_regret(
    estimate: Estimate, fight: Fight, agent: Agent, side: int, games: int, seed: int
) -> tuple[Regret, Choices | None]:
    """Return by how much an agent scores less against the judge than the judge itself does, and any choices it made.

    The margin has the games' own error, and the range of the estimate that they are compared with.
    """
    rng = np.random.default_rng(seed)
    met: list[tuple[RecordArray, Ints]] = []

    def decide(decisions: Situations, _: ChoiceValues) -> Ints:
        batch = fight_batch(fight, np.asarray(decisions.states), rng)
        choices = choices_for(batch, np.zeros(len(batch), np.int64))  # an action that is not legal becomes the first
        if len(unforced := np.flatnonzero(batch.mask.sum(axis=1) > 1)):
            choices[unforced] = choices_of(agent, batch[unforced])
            met.append((batch.states.take(unforced), choices[unforced]))
        return choices

    odds = estimate.opening_odds(fight.start)
    low, high = odds.interval or (odds.score, odds.score)
    forget_tables()
    lookahead = Lookahead(
        shipped_network(fight.scenario.rules.system), DAMAGE_AT_LEAVES, budget=_LOOK_BUDGET, memo=Memo()
    )
    start = Situations(
        stack([setup_of(fight)]), np.zeros(games, np.int64), stack([state_of(fight.start)]).repeat(games)
    )
    scores, _, finished = scores_in(plies(lookahead, start, rng, guest=Guest(side, decide)), games, _MOST_WORK)

    given_up = scores.mean() - odds.score if side else odds.score - scores.mean()
    error = Z_95 * scores.std(ddof=1) / math.sqrt(games)
    margin = math.hypot(error, max(high - odds.score, odds.score - low)) if finished else 1.0
    regret = Regret(POINTS * max(0.0, given_up), (POINTS * margin / Z_95) ** 2, np.zeros(len(PARTS)), is_estimated=True)
    return regret, _priced(fight, met, games) if met else None


def _priced(fight: Fight, met: list[tuple[RecordArray, Ints]], games: int) -> Choices:
    states, choices = joined(states for states, _ in met), np.concatenate([choices for _, choices in met])
    situations = without_tallies(states, setup_of(fight).n)
    firsts, like = distinct_rows(np.column_stack([situations, choices.astype(np.int16)]))
    states, choices = states.take(firsts), choices[firsts]
    looked = Judged().look(fight_batch(fight, states, np.random.default_rng(0)))
    scores = prospects_from(looked.values, states["side"]).score
    costs = scores.max(axis=1) - scores[np.arange(len(choices)), choices]
    return Choices(states, choices, np.bincount(like) / games, np.nan_to_num(costs, posinf=0.0))
