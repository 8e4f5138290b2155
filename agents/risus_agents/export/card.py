"""A tactics card: a few if-then lines for one NPC in one fight, and exactly what they give up."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from risus_agents.export.vocabulary import OCCASIONS, Deed, Sign, deeds, occasions, signs
from risus_agents.grading import POINTS
from risus_gym.analysis.solution import Solution, play_of
from risus_gym.base.errors import RisusError
from risus_gym.game.fight import setup_of
from risus_gym.jit.records import Bools, Ints
from risus_gym.rules.choices import MAX_CHOICES, only
from risus_gym.rules.fighters import rows_of
from risus_gym.solver.links import spans
from risus_gym.solver.play import Play, Strategy
from risus_gym.solver.walks import visited

_WALKS = 3000
_TRIES = 4  # of the most promising new lines, each graded exactly
_WORTH_A_LINE = 0.001  # in score
_SECOND_CONDITION = 0.9  # a line with two conditions must promise this much more


class Condition(NamedTuple):
    phrase: str
    sign: int
    least: int
    most: int


class Line(NamedTuple):
    occasion: int
    conditions: tuple[Condition, ...]
    deed: int


@dataclass(frozen=True)
class Card:
    npc: str
    sections: dict[str, list[str]]  # by occasion, in order of precedence
    best_score: float
    regret: float  # points
    exploitability: float


def make_card(solution: Solution, side: int, most_lines: int) -> Card:
    """Lines are added one at a time, each the one that helps most against a foe who has read the card."""
    writer = _Writer(solution, side)
    lines = writer.last_resorts()
    play = writer.against_best_reply(lines)
    for _ in range(most_lines):
        trials = [[line, *lines] for line in writer.promising(play)]
        graded = [(writer.against_best_reply(trial), trial) for trial in trials]
        better, longer = max(graded, key=lambda pair: writer.own(pair[0].score()), default=(play, lines))
        if writer.own(better.score()) < writer.own(play.score()) + _WORTH_A_LINE:
            break
        play, lines = better, longer
    best = writer.own(solution.score())
    against_optimal = writer.own(writer.played(lines, Strategy(pick=play_of(solution).picks)).score())
    lost = (max(0.0, POINTS * (best - score)) for score in (against_optimal, writer.own(play.score())))
    return Card(solution.fight.scenario.side_names[side], writer.sections(lines), best, *lost)


class _Writer:
    """Every decision that the NPC can face, in the card's vocabulary."""

    def __init__(self, solution: Solution, side: int) -> None:
        fight, self._graph, self._side = solution.fight, play_of(solution).graph, side
        links, (row, stop) = self._graph.links, rows_of(setup_of(fight), side)
        if stop - row > 1:
            raise RisusError(f"A card is for one NPC, and {fight.scenario.side_names[side]} is {stop - row} fighters.")
        if not (chunks := self._graph.owned_by(side)):
            raise RisusError(f"{fight.scenario.side_names[side]} never has a choice to make in this fight.")
        self._nodes = np.concatenate(chunks)
        self._moves, self._whose = spans(links.first_move, self._nodes)
        self._legal = np.zeros(len(self._nodes), np.int64)
        np.bitwise_or.at(self._legal, self._whose, only(links.choice[self._moves].astype(np.int64)))

        seen, done, when = [], [], []
        for nodes in chunks:
            states, legal = self._graph.states(nodes), self._legal[np.searchsorted(self._nodes, nodes)]
            seen.append(
                [sign._replace(values=sign.values.astype(np.int16)) for sign in signs(fight, row, states, legal)]
            )
            done.append(
                [deed._replace(choices=deed.choices.astype(np.int8)) for deed in deeds(fight, row, states, legal)]
            )
            when.append(occasions(states))
        self._occasions = np.concatenate(when)
        self._signs: list[Sign] = [
            p[0]._replace(values=np.concatenate([s.values for s in p])) for p in zip(*seen, strict=True)
        ]
        self._deeds: list[Deed] = [
            p[0]._replace(choices=np.concatenate([d.choices for d in p])) for p in zip(*done, strict=True)
        ]

    def own(self, score: float) -> float:
        return 1 - score if self._side else score

    def last_resorts(self) -> list[Line]:
        return [Line(when, (), d) for d, deed in enumerate(self._deeds) if deed.last_resort for when in deed.occasions]

    def against_best_reply(self, lines: list[Line]) -> Play:
        return self.played(lines, None)

    def played(self, lines: list[Line], foe: Strategy | None) -> Play:
        links, choices = self._graph.links, self._follow(lines)[0]
        pick = links.first_move[:-1].copy()
        pick[self._nodes] = self._moves[links.choice[self._moves] == choices[self._whose]]
        return Play(self._graph, (foe, Strategy(pick=pick)) if self._side else (Strategy(pick=pick), foe))

    def promising(self, play: Play) -> list[Line]:
        """The new top lines that would gain most in the states that play meets, other things being equal."""
        links, picks = self._graph.links, play.picks
        met = visited(
            self._graph, np.zeros(_WALKS, np.int64), lambda m, n: 99.0 * (picks[n] == m), np.random.default_rng(0)
        )
        nodes, visits = np.unique(met.nodes[links.owner[met.nodes] == self._side], return_counts=True)
        rows, (moves, whose) = np.searchsorted(self._nodes, nodes), spans(links.first_move, nodes)
        gains = np.zeros((len(nodes), MAX_CHOICES))
        better = (play.move_scores(moves) - play.scores(nodes)[whose]) * (-1 if self._side else 1)
        gains[whose, links.choice[moves]] = better * visits[whose]
        found = []
        for when in np.unique(self._occasions[rows]).tolist():
            here = np.flatnonzero(self._occasions[rows] == when)
            conditions = [None, *self._conditions(when, rows[here])]
            holds = np.array([self._holds((c,) if c else (), rows[here]) for c in conditions], float)
            for d, deed in enumerate(self._deeds):
                if when in deed.occasions:
                    total = np.triu((holds * gains[here, deed.choices[rows[here]]]) @ holds.T)
                    total[1:] *= _SECOND_CONDITION
                    pair = np.unravel_index(total.argmax(), total.shape)
                    found.append((float(total.max()), Line(when, tuple(c for i in pair if (c := conditions[i])), d)))
        return [line for gain, line in sorted(found, key=lambda entry: -entry[0])[:_TRIES] if gain > 0]

    def sections(self, lines: list[Line]) -> dict[str, list[str]]:
        """The lines in words, without those that can never apply."""
        used = set(self._follow(lines)[1].tolist())
        sections: dict[str, list[str]] = {occasion: [] for occasion in OCCASIONS}
        kept = [line for number, line in enumerate(lines) if number in used]
        last = {line.occasion: line for line in kept}
        for line in kept:
            said, deed = sections[OCCASIONS[line.occasion]], self._deeds[line.deed].phrase
            if line is last[line.occasion] and not line.conditions:
                said.append(f"Otherwise {deed}." if said else f"{deed[0].upper()}{deed[1:]}.")
            else:
                said.append(f"If {' and '.join(c.phrase for c in line.conditions) or 'you can'}, {deed}.")
        return {occasion: said for occasion, said in sections.items() if said}

    def _follow(self, lines: list[Line]) -> tuple[Ints, Ints]:
        """By decision: the choice of the first line that fits and is possible, and that line's number."""
        choices, by_line = np.zeros(len(self._nodes), np.int8), np.zeros(len(self._nodes), int)
        for number, line in reversed(list(enumerate(lines))):
            rows, wanted = np.flatnonzero(self._occasions == line.occasion), self._deeds[line.deed].choices
            rows = rows[
                self._holds(line.conditions, rows) & (self._legal[rows] & only(wanted[rows].astype(np.int64)) > 0)
            ]
            choices[rows], by_line[rows] = wanted[rows], number
        return choices, by_line

    def _holds(self, conditions: tuple[Condition, ...], rows: Ints) -> Bools:
        holds = np.ones(len(rows), bool)
        for condition in conditions:
            values = self._signs[condition.sign].values[rows]
            holds &= (condition.least <= values) & (values <= condition.most)
        return holds

    def _conditions(self, when: int, rows: Ints) -> Iterator[Condition]:
        for number, sign in enumerate(self._signs):
            values = np.unique(sign.values[rows]).tolist() if when in sign.occasions else []
            for low, high in pairwise(values):
                if len(sign.phrases) == 2:
                    yield from (Condition(phrase, number, k, k) for k, phrase in enumerate(sign.phrases))
                else:
                    yield Condition(f"{sign.phrases[0]} {low} or less", number, -1, low)
                    yield Condition(f"{sign.phrases[0]} {high} or more", number, high, 1 << 14)
