"""Following a card in a fight that is solved: its exact score, and where it loses."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from risus_agents.export.cards.lessons import Lesson, Lessons, gathered, losses_from
from risus_agents.export.cards.lines import FACES, Followed, Lines, Tactics, follow
from risus_agents.export.cards.vocabulary import Readings, Vocabulary, joined
from risus_gym.analysis.solution import Solution, play_of
from risus_gym.base.cancel import stop_if_cancelled
from risus_gym.base.records import Floats, Ints
from risus_gym.encoding.decisions import situations_of
from risus_gym.game.fight import fight_batch
from risus_gym.game.judged import Judged
from risus_gym.game.sense import Temperament, prospects_from, weighed
from risus_gym.rules.choices import MAX_CHOICES, only
from risus_gym.solver.links import NO_ONE, edges_of, spans
from risus_gym.solver.play import Play, Strategy
from risus_gym.tactics.drastic import drastic_choices

_MOST_JUDGED = 1000  # of the decisions met: the likeliest
_LONGEST = 300  # choices and rolls that a fight is followed for
_NEGLIGIBLE = 2e-5  # a way through the fight that is less likely is not followed


class SolvedFight:
    """A solved fight, with every decision of the card's side put into the card's terms."""

    def __init__(self, solution: Solution, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.best = play_of(solution)
        self._fight = solution.fight
        self._side = vocabulary.side
        self._graph = self.best.graph
        parts: dict[int, list[tuple[Ints, Readings]]] = {}
        for nodes in self._graph.owned_by(self._side):
            stop_if_cancelled()
            for occasion, rows, readings in self._read(nodes):
                parts.setdefault(occasion, []).append((nodes[rows], readings))
        self._nodes = {occasion: np.concatenate([nodes for nodes, _ in found]) for occasion, found in parts.items()}
        self._readings = {occasion: joined([readings for _, readings in found]) for occasion, found in parts.items()}
        self._moves = lru_cache(maxsize=3 * len(parts))(self._moves_of)

    def score(self, play: Play) -> float:
        """Return the score of a way of playing, for the card's side."""
        return abs(self._side - play.score())

    def against_best_play(self, tactics: Tactics) -> Play:
        """Return the play in which the card meets the solution's foe, who plays optimally unless it is an agent."""
        return self._played(tactics, self.best.strategies[1 - self._side] or Strategy(pick=self.best.picks))

    def against_a_reader(self, tactics: Tactics) -> Play:
        """Return the play in which the foe makes the best reply to this very card."""
        return self._played(tactics, None)

    def lessons(
        self, play: Play, valued: Play, temperament: Temperament | None = None, foe_noise: float = 0.0
    ) -> Lessons:
        """The decisions that one way of playing meets, with the values that another gives them."""
        links, (nodes, visits) = self._graph.links, decisions_met(play, self._side, foe_noise)
        if temperament:
            likeliest = np.argsort(-visits, kind="stable")[:_MOST_JUDGED]
            nodes, visits = nodes[likeliest], visits[likeliest]
        if not len(nodes):
            return {}
        moves, whose = spans(links.first_move, nodes)
        worth = np.full((len(nodes), MAX_CHOICES), -np.inf)
        worth[whose, links.choice[moves]] = abs(self._side - valued.move_scores(moves))
        if valued.stakes:  # no aim is pursued by a drastic move
            is_drastic = links.drastic[moves] > 0
            worth[whose[is_drastic], links.choice[moves[is_drastic]]] = -np.inf
        if temperament:
            batch = fight_batch(self._fight, self._graph.states(nodes), np.random.default_rng(0))
            values, prices = Judged().look(batch)
            prospects = prospects_from(values, batch.states["side"])._replace(score=worth)
            worth, _ = weighed(prospects, drastic_choices(situations_of(batch)), prices, temperament)
        losses = losses_from(worth, self._legal(nodes))
        return gathered(
            (occasion, Lesson(readings, visits[rows], losses[rows])) for occasion, rows, readings in self._read(nodes)
        )

    def _legal(self, nodes: Ints) -> Ints:
        links = self._graph.links
        moves, whose = spans(links.first_move, nodes)
        firsts = whose.searchsorted(np.arange(len(nodes)))
        return np.asarray(np.bitwise_or.reduceat(only(links.choice[moves].astype(np.int64)), firsts))

    def _read(self, nodes: Ints) -> Iterator[tuple[int, Ints, Readings]]:
        return self.vocabulary.read(np.zeros(len(nodes), np.int64), self._graph.states(nodes), self._legal(nodes))

    def _moves_of(self, occasion: int, lines: Lines) -> Followed:
        """With the graph's moves in place of choices."""
        links = self._graph.links
        followed = follow(lines, self._readings[occasion])
        moves, whose = spans(links.first_move, self._nodes[occasion])
        usual, mistakes = (moves[links.choice[moves] == choices[whose]] for choices in followed[:2])
        return Followed(usual, mistakes, followed.chances)

    def _played(self, tactics: Tactics, foe: Strategy | None) -> Play:
        links = self._graph.links
        if any(lines[0].faces < FACES for lines in tactics):
            weight = np.zeros(len(links.choice))
            for usual, mistakes, chances in (self._moves(occasion, tactics[occasion]) for occasion in self._nodes):
                weight[usual] += 1 - chances
                weight[mistakes] += chances
            own = Strategy(weight=weight)
        else:
            pick = links.first_move[:-1].copy()
            for occasion, nodes in self._nodes.items():
                pick[nodes] = self._moves(occasion, tactics[occasion]).choices
            own = Strategy(pick=pick)
        return Play(self._graph, (foe, own) if self._side else (own, foe), stakes=self.best.stakes)


def decisions_met(play: Play, side: int, foe_noise: float) -> tuple[Ints, Floats]:
    """Return the nodes at which a side decides in this play, and the mean number of visits to each.

    With noise, the foe also tries moves that are nearly its best: e times less often for each `foe_noise` lost.
    """
    links = play.graph.links
    nodes = np.zeros(1, np.int64)
    chances = np.ones(1)
    visits = np.zeros(len(play.graph))
    for _ in range(_LONGEST):
        going = (links.owner[nodes] != NO_ONE) & (chances > _NEGLIGIBLE)
        nodes, chances = nodes[going], chances[going]
        if not len(nodes):
            break
        visits[nodes] += chances
        moves, whose = spans(links.first_move, nodes)
        weights = (play.picks[nodes][whose] == moves).astype(float)
        foes = links.owner[nodes][whose] == 1 - side
        if theirs := play.strategies[1 - side]:
            weights[foes] = theirs.chances(moves[foes], nodes[whose[foes]])
        elif foe_noise and foes.any():
            lost = abs(play.move_scores(moves[foes]) - play.scores(nodes[whose[foes]]))
            weights[foes] = np.exp(-lost / foe_noise)
        flow = weights * (chances / np.bincount(whose, weights))[whose]
        taken = flow > _NEGLIGIBLE
        targets, shares, of_move = edges_of(links, moves[taken])
        nodes, of_edge = np.unique(targets, return_inverse=True)
        chances = np.bincount(of_edge, shares * flow[taken][of_move], len(nodes)).astype(float)
    met = np.flatnonzero((visits > 0) & (links.owner == side))
    return met, visits[met]
