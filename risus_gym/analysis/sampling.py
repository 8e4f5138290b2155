"""Playing a scenario many times between any two agents. Scripted ones never leave the compiled engine."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from risus_gym.base.cancel import stop_if_cancelled
from risus_gym.base.records import Ints, RecordArray, joined, zeros
from risus_gym.game.agent import Agent, choices_of
from risus_gym.game.fight import Fight, fight_batch, setup_of
from risus_gym.game.players import Scripted
from risus_gym.rules.records import TALLY_BYTES, State, state_bytes
from risus_gym.rules.tables import scratch
from risus_gym.solver.size import rough_size
from risus_gym.tactics.games import ENDED, WAITING, Game, Styles, play_on
from risus_gym.tactics.styles import UNSCRIPTED

MANY_GAMES = 10_000  # enough to know any chance to a point
FEW_GAMES = 400  # and to five points
_SMALL_FIGHT = 300_000  # states. In such a fight even an agent that solves or looks ahead is quick
_SLICES = 10  # in which the games are played
_MOST_EXCHANGES = 2_000_000  # no further slice is begun after so many, which only a nearly endless fight reaches


class Played(NamedTuple):
    """Whole games of one scenario."""

    games: RecordArray  # of `Game`
    results: Ints  # by game: LOSS, BOTH_FALL or WIN
    last_fights: Ints  # by game: the fight of a gauntlet in which it ended


def usual_games(fight: Fight, agents: tuple[Agent, Agent]) -> int:
    """Return how many games these agents can play in a bearable time. It never depends on the machine."""
    all_scripted = all(isinstance(agent, Scripted) for agent in agents)
    return MANY_GAMES if all_scripted or rough_size(setup_of(fight)) <= _SMALL_FIGHT else FEW_GAMES


def play_games(
    fight: Fight, agents: tuple[Agent, Agent], games: int, seed: int, advance: Callable[[int], None]
) -> Played:
    """Play so many games, or fewer if they are very long. The same seed gives each game the same dice."""
    seeds = np.random.default_rng(seed).integers(2**63, size=(games, 2))
    rng = np.random.default_rng([seed, 1])  # for agents that play at random
    slices: list[Played] = []
    exchanges = 0
    for some_seeds in np.array_split(seeds, min(games, _SLICES)):
        if exchanges < _MOST_EXCHANGES:
            slices.append(_play_slice(fight, agents, some_seeds, rng))
            exchanges += int(slices[-1].games["fights"]["exchanges"].sum())
        advance(len(some_seeds))
    records, results, last_fights = zip(*slices, strict=True)
    return Played(joined(records), np.concatenate(results), np.concatenate(last_fights))


def _play_slice(fight: Fight, agents: tuple[Agent, Agent], seeds: Ints, rng: np.random.Generator) -> Played:
    styles = Styles(*(agent.style if isinstance(agent, Scripted) else UNSCRIPTED for agent in agents))
    states = zeros(State, len(seeds))
    games = zeros(Game, len(seeds))
    games["dice_seed"], games["other_seed"] = seeds.T
    while True:
        stop_if_cancelled()
        play_on(setup_of(fight), styles, states, games, scratch.roller, scratch.tables)
        if (games["stage"] == ENDED).all():
            return Played(games, states["result"].copy(), states["wave"].copy())
        for side, agent in enumerate(agents):
            rows = np.flatnonzero((games["stage"] == WAITING) & (states["side"] == side))
            if len(rows):
                games["choice"][rows] = _choices(agent, fight, states.take(rows), rng)


def _choices(agent: Agent, fight: Fight, states: RecordArray, rng: np.random.Generator) -> Ints:
    """An agent that always makes the same choice in a situation is asked about each just once."""
    if hasattr(agent, "probabilities") or not getattr(agent, "repeatable", False):
        return choices_of(agent, fight_batch(fight, states, rng))
    situations = states.view(np.uint8).reshape(len(states), -1)[:, TALLY_BYTES : state_bytes(setup_of(fight))]
    keys = np.column_stack([situations, states["quiet_rounds"].astype(np.uint8)])  # stalling has a price by that
    _, firsts, situation_of = np.unique(keys.view(f"V{keys.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return np.asarray(choices_of(agent, fight_batch(fight, states.take(firsts), rng))[situation_of])
