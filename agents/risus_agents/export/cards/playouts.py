"""Following a card against the judge, in fights that are not solved.

The look-ahead values the position before and after each roll, and the difference is luck. A game's result less its luck
has the same mean as the result, however wrong those values are, but it varies far less.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_agents.export.cards.lessons import Lesson, Lessons, gathered, losses_from
from risus_agents.export.cards.lines import Tactics, follow
from risus_agents.export.cards.vocabulary import Vocabulary
from risus_gym.base.limits import MAX_ZONES
from risus_gym.base.records import Floats, Ints, RecordArray, stack, view
from risus_gym.game.fight import Fight, chosen, position_at, setup_of, state_of
from risus_gym.game.sense import prospects_from
from risus_gym.game.temperaments import Temperament, preferences
from risus_gym.judge.lookahead import Look, Lookahead
from risus_gym.judge.network import shipped_network
from risus_gym.judge.tree import LEAF, ROLL
from risus_gym.judge.values import COLUMNS, LEFT, SCORE
from risus_gym.rules.choices import MAX_CHOICES
from risus_gym.rules.records import OVER, WIN, Situations, State
from risus_gym.rules.steps import legal

_PLY_WORK = 30_000  # what a step of all the games costs besides its trees, in the look-ahead's units
_QUIET_ROUNDS = 2 * MAX_ZONES  # without a roll, after which a fight is taken never to end
_MARGIN_OF_VICTORY = 0.1  # in score, what all of a side's dice or health are then worth
_TIE = 5  # decimal places


class Played(NamedTuple):
    scores: Floats  # by game, for the card's side
    lessons: Lessons
    work: float
    finished: bool  # otherwise the judge's values stand for the rest of the games


class Playouts:
    """So many games, which take the fights in turn. Without tactics, the judge plays the card's side.

    The foe is the judge with a level's noise. A foe who always did the same would leave most of a card untried.
    """

    def __init__(
        self,
        fights: Sequence[Fight],
        vocabulary: Vocabulary,
        tactics: Tactics | None,
        temperament: Temperament | None,
        foe_noise: float,
        games: int,
        rng: np.random.Generator,
    ) -> None:
        self._fights, self._vocabulary, self._tactics, self._temperament = fights, vocabulary, tactics, temperament
        self._side, self._rng, self._which = vocabulary.side, rng, np.arange(games) % len(fights)
        self._foe_noise = foe_noise
        self._states = stack(state_of(fight.start) for fight in fights).take(self._which)
        self._reached, self._luck = np.zeros((2, games))  # for side 0
        self._quiet = np.zeros(games, np.int64)  # turns since a roll
        self._met: list[tuple[int, Lesson]] = []

    def played(self, most_work: float) -> Played:
        setup, setups = setup_of(self._fights[0]), self._vocabulary.setups
        lookahead = Lookahead(shipped_network(self._fights[0].scenario.rules.system))
        most_quiet = math.inf if setup.rules.round_limit else _QUIET_ROUNDS * setup.n
        going, work = np.arange(len(self._which)), 0.0
        while len(going) and work < most_work:
            work += _PLY_WORK
            self._quiet[going] += 1
            for look in lookahead.looks(Situations(setups, self._which[going], self._states.take(going))):
                self._descend(look, going[look.rows])
                work += look.work
            going = np.flatnonzero((self._states["phase"] != OVER) & (self._quiet <= most_quiet))
        results = np.where(self._states["phase"] == OVER, self._states["result"] / WIN, self._reached)
        scores = np.where(self._quiet > most_quiet, setup.aggressor, results) - self._luck
        return Played(1 - scores if self._side else scores, gathered(self._met), work, not len(going))

    def _descend(self, look: Look, games: Ints) -> None:
        """Take each game from its root to a leaf, or until the card makes a choice that the tree lacks."""
        nodes, edges, states = (np.asarray(part) for part in (look.tree.nodes, look.tree.edges, look.tree.states))
        at, scores = look.roots, look.values[:, SCORE]
        while True:
            self._states[games], self._reached[games] = states.take(at), scores[at]
            inner = nodes["kind"][at] < LEAF
            if not inner.any():
                return
            games, at = games[inner], at[inner]
            kinds, first, last = nodes["kind"][at], nodes["first_edge"][at], nodes["stop_edge"][at] - 1
            places = first[:, None] + np.arange((last - first).max() + 1)
            offered = edges[np.minimum(places, last[:, None])]  # a short row repeats its last edge
            rolling, each = kinds == ROLL, np.arange(len(at))
            by_dice = (offered["chance"].cumsum(axis=1) < self._rng.random((len(at), 1))).sum(axis=1)
            noise = self._foe_noise * (kinds[:, None] != self._side) * self._rng.gumbel(size=offered.shape)
            liked = abs(kinds[:, None] - scores[offered["target"]]).round(_TIE) - offered["price"] + noise
            by_judge = np.where(places <= last[:, None], liked, -np.inf).argmax(axis=1)
            taken = np.where(rolling, np.minimum(by_dice, last - first), by_judge)
            wanted = offered["choice"][each, taken]
            if len(ours := np.flatnonzero(kinds == self._side)):
                wanted[ours] = self._decide(games[ours], offered[ours], look, wanted[ours])
                taken[ours] = (offered["choice"][ours] == wanted[ours, None]).argmax(axis=1)
            edge = offered[each, taken]
            self._luck[games] += rolling * (scores[edge["target"]] - scores[at])
            self._quiet[games[rolling]] = 0
            lacking = edge["choice"] != wanted
            for game, choice in zip(games[lacking].tolist(), wanted[lacking].tolist(), strict=True):
                position = position_at(self._fights[self._which[game]], view(State, self._states[[game]]))
                self._states[[game]] = stack([state_of(chosen(position, choice))])
            games, at = games[~lacking], edge["target"][~lacking]

    def _decide(self, games: Ints, offered: RecordArray, look: Look, judged: Ints) -> Ints:
        """The card's choices. What every choice would have cost is kept as a lesson."""
        which, states, choices = self._which[games], self._states.take(games), judged.copy()
        open_to = np.array(
            [legal(setup_of(self._fights[place]), view(State, states, i)) for i, place in enumerate(which)]
        )
        values = np.full((len(games), MAX_CHOICES, COLUMNS), np.nan, np.float32)
        values[np.arange(len(games))[:, None], offered["choice"]] = look.values[offered["target"]]
        worth = self._worth(values, states["side"])
        worth[np.arange(len(games))[:, None], offered["choice"]] -= offered["price"]
        losses = losses_from(worth, open_to)
        real = np.flatnonzero(np.bitwise_count(open_to) > 1)
        for occasion, rows, readings in self._vocabulary.read(which[real], states.take(real), open_to[real]):
            visits = np.full(len(rows), 1 / len(self._which))
            self._met.append((occasion, Lesson(readings, visits, losses[real[rows]])))
            if self._tactics:
                usual, slips, chances = follow(self._tactics[occasion], readings)
                choices[real[rows]] = np.where(self._rng.random(len(rows)) < chances, slips, usual)
        return choices

    def _worth(self, values: NDArray[np.float32], sides: NDArray[np.int16]) -> Floats:
        """By decision and choice. Once the result is all but settled, an NPC should still fight as if it mattered."""
        prospects = prospects_from(values, sides)
        worth = preferences(prospects, self._temperament) if self._temperament else prospects.score
        settled = (2 * prospects.score.max(axis=1, keepdims=True) - 1) ** 4
        lead = np.nan_to_num(values[:, :, LEFT + self._side] - values[:, :, LEFT + 1 - self._side])
        return np.asarray(worth + _MARGIN_OF_VICTORY * settled * lead)
