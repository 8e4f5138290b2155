"""A tactics card: a few if-then lines for the NPCs of one side in one fight, and exactly what they give up."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from risus_agents.export.vocabulary import OCCASIONS, Deed, Sign, deeds, occasions, signs
from risus_agents.grading import POINTS
from risus_gym.analysis.solution import Solution, play_of
from risus_gym.base.errors import RisusError
from risus_gym.base.phrases import listed
from risus_gym.jit.records import Bools, Ints
from risus_gym.rules.choices import FIGHT_APART, MAX_CHOICES, only
from risus_gym.rules.records import BOOST, CLICHE, FORM, TURN
from risus_gym.rules.setup import fighter_rows
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.references import group_of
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


def _kinds(scenario: Scenario, side: int) -> dict[str, list[int]]:
    """A side's rows, by what to call them. Members of a group who are alike in every way share their lines."""
    found: dict[str, list[int]] = {}
    for row, place in enumerate(fighter_rows(scenario)):
        group = group_of(scenario, place)
        alike = len({str(scenario.fighters[each].to_dict() | {"name": None}) for each in group}) == 1
        name = listed([scenario.names[each] for each in group]) if alike else scenario.names[place]
        if scenario.sides[place] == side:
            found.setdefault(name, []).append(row)
    return found


def _shifted(numbers: tuple[int, ...], by: int) -> tuple[int, ...]:
    return tuple(number + by for number in numbers)


class _Writer:
    """Every decision that the NPCs can face, in the card's vocabulary. Several NPCs fight apart.

    Each kind of NPC has occasions of its own, numbered after those of the kind before it.
    """

    def __init__(self, solution: Solution, side: int) -> None:
        self._fight, self._graph, self._side = solution.fight, play_of(solution).graph, side
        links, kinds = self._graph.links, _kinds(self._fight.scenario, side)
        self._titles = [f"{name}. " * (len(kinds) > 1) + occasion for name in kinds for occasion in OCCASIONS]
        self._first_picks = links.first_move[:-1].copy()
        chunks = [self._own_decisions(nodes) for nodes in self._graph.owned_by(side)]
        if not sum(map(len, chunks)):
            raise RisusError(f"{self._fight.scenario.side_names[side]} never has a choice to make in this fight.")
        self._nodes = np.concatenate(chunks)
        self._moves, self._whose = spans(links.first_move, self._nodes)
        self._legal = np.zeros(len(self._nodes), np.int64)
        np.bitwise_or.at(self._legal, self._whose, only(links.choice[self._moves].astype(np.int64)))
        self._occasions = np.zeros(len(self._nodes), np.int8)
        self._signs: list[Sign] = []
        self._deeds: list[Deed] = []
        for number, rows in enumerate(kinds.values()):
            self._learn_kind(rows, number * len(OCCASIONS), chunks)

    def _own_decisions(self, nodes: Ints) -> Ints:
        """The nodes at which one NPC decides for itself. Where the side could team up, it is set to fight apart."""
        links, states = self._graph.links, self._graph.states(nodes)
        forming = nodes[states["phase"] == FORM]
        moves, whose = spans(links.first_move, forming)
        apart = links.choice[moves] == FIGHT_APART
        self._first_picks[forming[whose[apart]]] = moves[apart]
        alone: Bools = np.isin(states["phase"], (TURN, CLICHE, BOOST)) & (states["teamed"][:, self._side] == 0)
        return nodes[alone]

    def _learn_kind(self, rows: list[int], first: int, chunks: list[Ints]) -> None:
        """Add the signs and deeds of one kind of NPC, whose occasions start at `first`."""
        seen: dict[int, Sign] = {}
        done: dict[int, Deed] = {}
        for nodes, row in product(chunks, rows):
            states = self._graph.states(nodes)
            deciding = states["who"][np.arange(len(states)), states["role"]] == row
            states, at = states[deciding], np.searchsorted(self._nodes, nodes[deciding])
            if not len(at):
                continue
            self._occasions[at] = first + occasions(states)
            for i, sign in enumerate(signs(self._fight, row, states, self._legal[at])):
                blank = Sign(sign.phrases, _shifted(sign.occasions, first), np.zeros(len(self._nodes), np.int16))
                seen.setdefault(i, blank).values[at] = sign.values
            for i, deed in enumerate(deeds(self._fight, row, states, self._legal[at])):
                unset = deed._replace(occasions=_shifted(deed.occasions, first), choices=np.zeros_like(self._occasions))
                done.setdefault(i, unset).choices[at] = deed.choices
        self._signs += seen.values()
        self._deeds += done.values()

    def own(self, score: float) -> float:
        return 1 - score if self._side else score

    def last_resorts(self) -> list[Line]:
        return [Line(when, (), d) for d, deed in enumerate(self._deeds) if deed.last_resort for when in deed.occasions]

    def against_best_reply(self, lines: list[Line]) -> Play:
        return self.played(lines, None)

    def played(self, lines: list[Line], foe: Strategy | None) -> Play:
        links, choices = self._graph.links, self._follow(lines)[0]
        pick = self._first_picks.copy()
        pick[self._nodes] = self._moves[links.choice[self._moves] == choices[self._whose]]
        return Play(self._graph, (foe, Strategy(pick=pick)) if self._side else (Strategy(pick=pick), foe))

    def promising(self, play: Play) -> list[Line]:
        """The new top lines that would gain most in the states that play meets, other things being equal."""
        links, picks = self._graph.links, play.picks
        met = visited(
            self._graph, np.zeros(_WALKS, np.int64), lambda m, n: 99.0 * (picks[n] == m), np.random.default_rng(0)
        )
        nodes, visits = np.unique(met.nodes[np.isin(met.nodes, self._nodes)], return_counts=True)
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
        sections: dict[str, list[str]] = {title: [] for title in self._titles}
        kept = [line for number, line in enumerate(lines) if number in used]
        last = {line.occasion: line for line in kept}
        for line in kept:
            said, deed = sections[self._titles[line.occasion]], self._deeds[line.deed].phrase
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
