"""Following a card in fights that are not solved, with the judge or a trained NPC to price its choices."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from risus_agents.export.cards.lessons import Lesson, Lessons, gathered, losses_from
from risus_agents.export.cards.lines import Tactics, follow
from risus_agents.export.cards.vocabulary import Vocabulary
from risus_agents.grading.trials import Challenge
from risus_agents.networks.npc.agent import Exported, weigh_moves
from risus_agents.networks.npc.facts import describe
from risus_agents.networks.npc.moves import moves_in
from risus_agents.networks.npc.purpose import marked_for
from risus_gym.base.records import Floats, Ints, stack, view
from risus_gym.encoding.decisions import situations_of
from risus_gym.game.aims import MOST_WORTH, worth
from risus_gym.game.fight import Fight, state_of
from risus_gym.game.games import Games
from risus_gym.game.judged import weigh
from risus_gym.game.sense import Temperament, favourite, prospects_from
from risus_gym.judge.lookahead import ChoiceValues, Lookahead
from risus_gym.judge.network import shipped_network
from risus_gym.judge.playouts import Guest, plies, scores_in
from risus_gym.judge.values import LEFT
from risus_gym.rules.choices import MAX_CHOICES
from risus_gym.rules.records import Setup, Situations, State
from risus_gym.rules.steps import legal
from risus_gym.tactics.styles import UNSCRIPTED

_MARGIN_OF_VICTORY = 0.1  # in score, what all of a side's dice or health are worth once the result is settled


class Played(NamedTuple):
    """What a set of games showed."""

    scores: Floats  # by game, for the card's side
    lessons: Lessons
    work: float
    finished: bool  # otherwise the judge's values stand for the rest of the games


class Foe(NamedTuple):
    """A foe that the judge can stand in for: a baseline, or itself with the noise of a level."""

    style: int = UNSCRIPTED
    temperature: float = 0.0


class Reader:
    """Makes a card's choices in so many games, and keeps a lesson of each. With no `tactics`, it follows a teacher."""

    def __init__(self, vocabulary: Vocabulary, tactics: Tactics | None, games: int, rng: np.random.Generator) -> None:
        self._vocabulary = vocabulary
        self._tactics = tactics
        self._games = games
        self._rng = rng
        self._met: list[tuple[int, Lesson]] = []

    def choices(self, decisions: Situations, wanted: Floats, teachers_choices: Ints) -> Ints:
        """Return the card's choices, given how much each choice is wanted."""
        setups, which, states = decisions.setups, decisions.which, np.asarray(decisions.states)
        open_to = np.array([legal(view(Setup, setups, i), view(State, states, row)) for row, i in enumerate(which)])
        losses = losses_from(wanted, open_to)
        choices = teachers_choices.copy()
        unforced = np.flatnonzero(np.bitwise_count(open_to) > 1)
        read = self._vocabulary.read(which[unforced], states.take(unforced), open_to[unforced])
        for occasion, places, readings in read:
            rows = unforced[places]
            self._met.append((occasion, Lesson(readings, np.full(len(rows), 1 / self._games), losses[rows])))
            if self._tactics:
                followed = follow(self._tactics[occasion], readings)
                errs = self._rng.random(len(rows)) < followed.chances
                choices[rows] = np.where(errs, followed.mistakes, followed.choices)
        return choices

    def lessons(self) -> Lessons:
        """Return what every choice would have cost, in each decision so far."""
        return gathered(self._met)


def against_the_judge(
    fights: Sequence[Fight],
    vocabulary: Vocabulary,
    tactics: Tactics | None,
    temperament: Temperament | None,
    foe: Foe,
    games: int,
    most_work: float,
    rng: np.random.Generator,
) -> Played:
    """Play so many games, cycling through the `fights`, until they have all ended or have taken `most_work`.

    Without `tactics`, the judge plays the card's side. The lessons price each choice by the `temperament`.
    """
    side = vocabulary.side
    reader = Reader(vocabulary, tactics, games, rng)

    def decide(decisions: Situations, looked: ChoiceValues) -> Ints:
        wanted = weigh(looked, decisions, temperament)[0] + _margin_of_victory(looked, side)
        return reader.choices(decisions, wanted, favourite(*weigh(looked, decisions)))

    which = np.arange(games) % len(fights)
    start = Situations(vocabulary.setups, which, stack(state_of(fight.start) for fight in fights).take(which))
    styles = (foe.style, UNSCRIPTED) if side else (UNSCRIPTED, foe.style)
    lookahead = Lookahead(shipped_network(fights[0].scenario.rules.system), styles=styles)
    played = plies(lookahead, start, rng, temperature=foe.temperature, guest=Guest(side, decide))
    scores, work, finished = scores_in(played, games, most_work)
    return Played(1 - scores if side else scores, reader.lessons(), work, finished)


def _margin_of_victory(looked: ChoiceValues, side: int) -> Floats:
    """A bonus that grows as the result becomes certain, so that a card has tactics even for a hopeless fight."""
    scores = prospects_from(looked.values, np.full(len(looked.values), side)).score
    settled = (2 * scores.max(axis=1, keepdims=True) - 1) ** 4
    lead = np.nan_to_num(looked.values[:, :, LEFT + side] - looked.values[:, :, LEFT + 1 - side])
    return np.asarray(_MARGIN_OF_VICTORY * settled * lead)


def against_an_agent(
    challenge: Challenge,
    npc: Exported,
    vocabulary: Vocabulary,
    tactics: Tactics | None,
    temperament: Temperament | None,
    count: int,
    seed: int,
) -> tuple[Floats, Lessons]:
    """Play so many games with real dice. Returns the worth of each, scaled to run from 0 to 1, and their lessons.

    Without `tactics`, the NPC plays the card's side.
    """
    fight, side, opponent, aim = challenge
    rng = np.random.default_rng(seed)
    games = Games.of(fight, count, rng)
    reader = Reader(vocabulary, tactics, count, rng)
    network = npc.network_for(fight.scenario.rules.system)
    for rows in games.decisions_of(side, opponent):
        batch = games.now[rows]
        marked = marked_for(network.purpose, batch)
        moves = moves_in(marked)
        rated = network.prospects(describe(marked, moves))
        by_move, _ = weigh_moves(marked, moves, rated, temperament or Temperament(), has_aim=True)
        wanted = np.full((len(rows), MAX_CHOICES), -np.inf)  # a choice is worth the best move that it begins
        places = np.arange(len(moves.decision)) - moves.decision.searchsorted(moves.decision)
        np.maximum.at(wanted, (moves.decision, moves.first_choice), by_move[moves.decision, places])
        games.choose(rows, reader.choices(situations_of(batch), wanted, wanted.argmax(axis=1)))
    return worth(aim, side, games.now) / MOST_WORTH, reader.lessons()
