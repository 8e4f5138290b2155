"""Playing fights out by the look-ahead, with the luck of the dice taken out of the result.

At each step the look-ahead values a position, and play moves on to one of its leaves. The next step values that leaf
again, one step further on, and the difference is a *surprise*. The first value plus all the surprises has the same mean
as the game's result, but varies far less. `rollouts.py` averages that for an estimate, and the network learns from it.

That holds only if the look-ahead makes every choice. With a `Guest`, `scores_in` takes each roll's luck off the result.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Floats, Ints, Matrix, RecordArray, Row, view
from risus_gym.jit.hashing import Stream, stir
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.judge.budget import GUEST_WORK
from risus_gym.judge.lookahead import ChoiceValues, Look, Lookahead, choices_at
from risus_gym.judge.values import COLUMNS, SCORE, Choosing, Walks, descend, node_after, walks_from
from risus_gym.rules.records import NOBODY, OVER, WIN, Setup, Situations, State, situation_digest
from risus_gym.rules.steps import apply_choice
from risus_gym.rules.turns import proceed


class Ply(NamedTuple):
    """One step of each game that is still going."""

    games: NDArray[np.int64]  # their places among those that were started
    states: RecordArray
    values: Matrix[np.float32]  # of those states, by looking ahead
    reached: Matrix[np.float32]  # the values of the leaves that play moved on to
    stalled: NDArray[np.bool_]  # whether the best choice in the state has a price for stalling
    given_up: NDArray[np.float64]  # by sloppy choices on the way
    luck: NDArray[np.float64]  # what the rolls on the way added to the score of side 0
    going_on: NDArray[np.bool_]  # false where the game has now ended
    work: float


class Guest(NamedTuple):
    """A side that is not played by the look-ahead. A game's score is then what it reaches, less all its luck."""

    side: int
    decide: Callable[[Situations, ChoiceValues], Ints]  # given some of its decisions, and what each choice leads to


@kernel(ADVICE)
def _write_keys(situations: Situations, keys: NDArray[np.int64]) -> None:
    """Games that have the same key are in the same position."""
    for i in range(len(keys)):
        which, state = situations.which[i], situations.states[i]
        keys[i] = stir(stir(situation_digest(situations.setups[which], state), which), state.quiet_rounds)


def plies(
    lookahead: Lookahead,
    start: Situations,
    rng: np.random.Generator,
    sloppiness: float = 0.0,
    temperature: float = 0.0,
    guest: Guest | None = None,
) -> Iterator[Ply]:
    """Play a game from each situation to its end, all side by side. `values.Choosing` explains how they may err.

    Games that are in the same position share one look, and pool their budgets for it. So the look-ahead goes deepest
    where a mistake would be met most often.
    """
    games = np.arange(len(start.which))
    states = np.asarray(start.states)
    stream = Stream()
    stream.seed = int(rng.integers(2**63))
    choosing = Choosing()
    choosing.sloppiness = sloppiness
    choosing.temperature = temperature
    choosing.paused_side = guest.side if guest else NOBODY
    while len(games):
        keys = np.empty(len(games), np.int64)
        _write_keys(Situations(start.setups, start.which[games], states), keys)
        # Games are numbered here by their place in `games`, and positions by their place in `firsts`.
        _, firsts, position_of, visits = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        positions = Situations(start.setups, start.which[games[firsts]], states.take(firsts))

        values, reached = np.empty((2, len(games), COLUMNS), np.float32)
        following = np.empty_like(states)
        given_up, luck = np.zeros((2, len(games)))
        work = 0.0
        stalled = np.zeros(len(games), bool)
        for look in lookahead.looks(positions, visits.astype(float)):
            root_of = np.full(len(firsts), -1)  # by position. A look may cover only some of them
            root_of[look.rows] = look.roots
            rows = np.flatnonzero(root_of[position_of] >= 0)  # the games in those, each of which takes one walk
            walks = walks_from(root_of[position_of[rows]])
            values[rows] = look.values[walks.nodes]
            stalled[rows] = np.asarray(look.tree.nodes)["price"][walks.nodes] > 0
            descend(look.tree, look.values, walks, choosing, stream)
            off_the_tree = _walk_with(guest, look, start.setups, walks, choosing, stream) if guest else {}
            reached[rows] = look.values[walks.nodes]
            given_up[rows], luck[rows] = walks.given_up, walks.luck
            following.put(rows, np.asarray(look.tree.states).take(walks.nodes))
            for place, choice in off_the_tree.items():
                state = view(State, following, rows[place])
                setup = view(Setup, start.setups, start.which[games[rows[place]]])
                apply_choice(setup, state, choice)
                proceed(setup, state)
                if state.phase == OVER:
                    reached[rows[place], SCORE] = state.result / WIN
            work += look.work

        going_on = following["phase"] != OVER
        yield Ply(games, states, values, reached, stalled, given_up, luck, going_on, work)
        games = games[going_on]
        states = following.take(np.flatnonzero(going_on))


def _walk_with(
    guest: Guest, look: Look, setups: Row[Setup], walks: Walks, choosing: Choosing, stream: Stream
) -> dict[int, int]:
    """Take the walks on through each choice of the guest's.

    Returns any choice that the tree has left out, by the place of its walk, which then goes no further.
    """
    off_the_tree: dict[int, int] = {}
    while True:
        stops = np.asarray(look.tree.nodes)[walks.nodes]
        is_asked = (stops["kind"] == guest.side) & (stops["is_guessed"] == 0)  # a decision's kind is its side
        is_asked[list(off_the_tree)] = False
        if not len(asked := np.flatnonzero(is_asked)):
            return off_the_tree
        nodes = walks.nodes[asked]
        decisions = Situations(setups, look.tree.which[nodes], np.asarray(look.tree.states).take(nodes))
        choices = guest.decide(decisions, choices_at(look, nodes))
        for place, node, choice in zip(asked.tolist(), nodes.tolist(), choices.tolist(), strict=True):
            if (after := node_after(look.tree, node, choice)) is None:
                off_the_tree[place] = choice
            else:
                walks.nodes[place] = after
        descend(look.tree, look.values, walks, choosing, stream)


class GuestGames(NamedTuple):
    """What the games of a guest showed."""

    scores: Floats  # by game, for side 0, less the luck
    work: float
    finished: bool  # otherwise the judge's values stand for the rest of the games


def scores_in(played: Iterator[Ply], games: int, most_work: float) -> GuestGames:
    """Return the scores of so many games, once they have all ended or have taken `most_work`."""
    latest, luck = np.zeros((2, games))
    work = 0.0
    for ply in played:
        latest[ply.games] = ply.reached[:, SCORE]
        luck[ply.games] += ply.luck
        work += ply.work + GUEST_WORK
        if work > most_work and ply.going_on.any():
            return GuestGames(latest - luck, work, finished=False)
    return GuestGames(latest - luck, work, finished=True)
