"""Following a card against the judge, in fights that are not solved.

The look-ahead values the position before and after each roll, and the difference is luck. A game's result less its luck
has the same mean as the result, however wrong those values are, but it varies far less.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from risus_agents.export.cards.lessons import Lesson, Lessons, gathered, losses_from
from risus_agents.export.cards.lines import Tactics, follow
from risus_agents.export.cards.vocabulary import Vocabulary
from risus_gym.base.limits import MAX_ZONES
from risus_gym.base.records import Floats, Ints, RecordArray, stack, view
from risus_gym.game.fight import Fight, chosen, position_at, setup_of, state_of
from risus_gym.game.judged import weigh
from risus_gym.game.sense import favourite, prospects_from
from risus_gym.game.temperaments import Temperament, preferences
from risus_gym.jit.hashing import Stream
from risus_gym.judge.lookahead import ChoiceValues, Look, Lookahead, choices_at
from risus_gym.judge.network import shipped_network
from risus_gym.judge.values import LEFT, SCORE, Players, descend, node_after, walks_from
from risus_gym.rules.records import OVER, Situations, State
from risus_gym.rules.steps import legal

_PLY_WORK = 30_000  # what a step of all the games costs besides its trees, in the look-ahead's units
_QUIET_ROUNDS = 2 * MAX_ZONES  # a game in which nobody is at risk for longer is cut off, as the aggressor's loss
_MARGIN_OF_VICTORY = 0.1  # in score, what all of a side's dice or health are worth once the result is settled


class Played(NamedTuple):
    """What a set of games showed."""

    scores: Floats  # by game, for the card's side
    lessons: Lessons
    work: float
    finished: bool  # otherwise the judge's values stand for the rest of the games


class Playouts:
    """Plays a number of `games`, cycling through the `fights`, which must share their rules and their aggressor.

    Without `tactics`, the judge plays the card's side. The foe is the judge at a level's `foe_temperature`, since a foe
    who always did the same would leave most of a card untried. The lessons price each choice by the `temperament`.
    """

    def __init__(
        self,
        fights: Sequence[Fight],
        vocabulary: Vocabulary,
        tactics: Tactics | None,
        temperament: Temperament | None,
        foe_temperature: float,
        games: int,
        rng: np.random.Generator,
    ) -> None:
        self._fights = fights
        self._vocabulary = vocabulary
        self._tactics = tactics
        self._temperament = temperament
        self._side = vocabulary.side
        self._rng = rng
        self._stream = Stream()
        self._stream.seed = int(rng.integers(2**63))
        self._players = Players()
        self._players.temperature = foe_temperature
        self._players.pauses = True
        self._players.paused_side = self._side

        # By game. The scores are those of side 0.
        self._which = np.arange(games) % len(fights)
        self._states = stack(state_of(fight.start) for fight in fights).take(self._which)
        self._latest_score = np.zeros(games)
        self._luck = np.zeros(games)
        self._met: list[tuple[int, Lesson]] = []

    def played(self, most_work: float) -> Played:
        """Play the games side by side, until they have all ended or have taken `most_work`."""
        setup = setup_of(self._fights[0])
        most_quiet = np.inf if setup.rules.round_limit else _QUIET_ROUNDS
        lookahead = Lookahead(shipped_network(self._fights[0].scenario.rules.system))
        going = np.arange(len(self._which))
        work = 0.0
        while len(going) and work < most_work:
            work += _PLY_WORK
            situations = Situations(self._vocabulary.setups, self._which[going], self._states.take(going))
            for look in lookahead.looks(situations):
                self._play_through(look, going[look.rows])
                work += look.work
            endless = self._states["quiet_rounds"] > most_quiet
            self._latest_score[endless] = 1.0 if setup.aggressor == 1 else 0.0  # the aggressor loses
            going = np.flatnonzero((self._states["phase"] != OVER) & ~endless)
        scores = self._latest_score - self._luck
        return Played(1 - scores if self._side else scores, gathered(self._met), work, finished=not len(going))

    def _play_through(self, look: Look, games: Ints) -> None:
        """Take each game as far as the look's tree goes, stopping to read the card at each of its choices."""
        nodes: Ints = look.roots
        while len(games):
            walks = walks_from(nodes)
            descend(look.tree, look.values, walks, self._players, self._stream)
            self._states[games] = np.asarray(look.tree.states).take(walks.nodes)
            self._latest_score[games] = look.values[walks.nodes, SCORE]
            self._luck[games] += walks.luck

            stops = np.asarray(look.tree.nodes)[walks.nodes]
            at_the_card = (stops["kind"] == self._side) & (stops["is_guessed"] == 0)
            if not at_the_card.any():
                return
            deciding = walks.nodes[at_the_card]
            choices = self._decide(games[at_the_card], choices_at(look, deciding))
            games, nodes = self._take(look, games[at_the_card], deciding, choices)

    def _take(self, look: Look, games: Ints, nodes: Ints, choices: Ints) -> tuple[Ints, Ints]:
        """Make the choices, and return the games that are still in the tree, with their nodes.

        A game that makes a choice which the tree has left out waits for a look of its own.
        """
        reached = {}
        for game, node, choice in zip(games.tolist(), nodes.tolist(), choices.tolist(), strict=True):
            after = node_after(look.tree, node, choice)
            if after is None:
                position = position_at(self._fights[self._which[game]], view(State, self._states[[game]]))
                position = chosen(position, choice)
                self._states[[game]] = stack([state_of(position)])
                if position.score is not None:
                    self._latest_score[game] = position.score
            else:
                reached[game] = after
        return np.array(list(reached), np.int64), np.array(list(reached.values()), np.int64)

    def _decide(self, games: Ints, looked: ChoiceValues) -> Ints:
        """Return the card's choices. What every choice would have cost is kept as a lesson."""
        which = self._which[games]
        states = self._states.take(games)
        setups = [setup_of(self._fights[place]) for place in which]
        open_to = np.array([legal(setup, view(State, states, row)) for row, setup in enumerate(setups)])
        losses = losses_from(self._worth(looked, states), open_to)
        choices = favourite(*weigh(looked, Situations(self._vocabulary.setups, which, states)))

        unforced = np.flatnonzero(np.bitwise_count(open_to) > 1)
        read = self._vocabulary.read(which[unforced], states.take(unforced), open_to[unforced])
        for occasion, places, readings in read:
            rows = unforced[places]
            visits = np.full(len(rows), 1 / len(self._which))
            self._met.append((occasion, Lesson(readings, visits, losses[rows])))
            if self._tactics:
                followed = follow(self._tactics[occasion], readings)
                errs = self._rng.random(len(rows)) < followed.chances
                choices[rows] = np.where(errs, followed.mistakes, followed.choices)
        return choices

    def _worth(self, looked: ChoiceValues, states: RecordArray) -> Floats:
        """Each choice's worth, with a bonus for the margin of victory that grows as the result becomes certain."""
        prospects = prospects_from(looked.values, states["side"])
        worth = preferences(prospects, self._temperament) if self._temperament else prospects.score
        best_score = prospects.score.max(axis=1, keepdims=True)
        settled = (2 * best_score - 1) ** 4
        ours_left = looked.values[:, :, LEFT + self._side]
        theirs_left = looked.values[:, :, LEFT + 1 - self._side]
        lead = np.nan_to_num(ours_left - theirs_left)
        return np.asarray(worth + _MARGIN_OF_VICTORY * settled * lead - looked.prices)
