"""Spending a budget on playouts: how many games each of a decision's options gets, and how well they are played."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from risus_gym.jit.records import Floats, Ints
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.playouts import Ply, hindsight, plies
from risus_gym.judge.values import SCORE
from risus_gym.rules.records import Situations

_FIRST_GAMES = 2  # from each option
_ENOUGH_GAMES, _MOST_GAMES = 120, 600  # in all. Beyond enough, playing better is worth more than playing more
_WORTHWHILE = 0.25  # the least that another round must add to the games
_EACH_LOOK = 0.005  # the part of the work that a look may take, until the dice make its position less likely
_LEAST_SHARES = (0, 1 / 16, 1 / 4, 1, 4)  # of that, however unlikely the position. Each is a level of play
_LEVEL_COST = 4  # a level takes about so many times the work of the one below
_NEAR = 0.04  # an option that looks so much worse than the best gets a third as many games
_FIRST_LOOK_GAMES = 10  # what the first look at an option counts for, in sharing out games
_PLY_WORK = 4000  # what a ply costs besides its trees
_DECIDED = 0.01
_DAMPING = 0.1


class Games(NamedTuple):
    option: Ints  # that each was played from
    values: Floats  # by game and column, with hindsight
    ended: float  # the share of the last round's games that there was time to finish


class _Round(NamedTuple):
    option: Ints  # by game
    played: list[Ply]
    work: float
    ended: float

    def affords(self, work: float) -> float:
        """How many games like these can be played with so much work."""
        overhead = _PLY_WORK * len(self.played)
        return len(self.option) * max(0.0, work - overhead) / (self.work - overhead + 1)


def _play(
    lookahead: Lookahead, start: Situations, counts: Ints, level: int, work: float, rng: np.random.Generator
) -> _Round:
    option = np.repeat(np.arange(len(counts)), counts)
    repeated = Situations(start.setups, start.which[option], np.asarray(start.states).take(option))
    played, spent = [], 0.0
    for ply in plies(lookahead, repeated, rng, 0.0, _DECIDED, _LEAST_SHARES[level]):
        played.append(ply)
        if (spent := spent + ply.work + _PLY_WORK) > work:
            break
    return _Round(option, played, spent, 1 - len(played[-1].fights) / len(option) * (spent > work))


def _gathered(rounds: list[_Round]) -> Games:
    """Late surprises are mostly noise, so the fewer the games, the less those are trusted."""
    option = np.concatenate([each.option for each in rounds])
    trust = 1 - _DAMPING / math.sqrt(len(option))
    return Games(option, np.vstack([hindsight(each.played, trust)[0] for each in rounds]), rounds[-1].ended)


def _shares(games: Games, first_look: Floats, side: int) -> Floats:
    """Of the next round's games. Most go to the options that may be best."""
    totals = np.bincount(games.option, games.values[:, SCORE]) + _FIRST_LOOK_GAMES * first_look
    scores = (1 - 2 * side) * totals / (np.bincount(games.option) + _FIRST_LOOK_GAMES)
    appeal = 0.05 + np.exp((scores - scores.max()) / _NEAR)
    return np.asarray(appeal / appeal.sum())


def games_from(lookahead: Lookahead, start: Situations, first_look: Floats, side: int, work: float) -> Games:
    """Games from each of a side's options, in rounds, each of which shows what the next can afford.

    Where games cost little, they are played again at a higher level. Only those of the highest level count.
    """
    lookahead, rng, level = replace(lookahead, budget=_EACH_LOOK * work), np.random.default_rng(0), 0
    rounds = [_play(lookahead, start, np.full(len(first_look), _FIRST_GAMES), level, work, rng)]
    while True:
        games, last = _gathered(rounds), rounds[-1]
        shares, work = _shares(games, first_look, side), work - last.work
        if len(rounds) == 1 and level == 0:  # so few games are a poor guide to the cost of many
            count = min(last.affords(work / 2), _ENOUGH_GAMES)
        elif level + 1 < len(_LEAST_SHARES) and last.affords(work / _LEVEL_COST) >= _ENOUGH_GAMES:
            counts = _FIRST_GAMES + (_ENOUGH_GAMES * shares).astype(np.int64)
            rounds, level = [_play(lookahead, start, counts, level + 1, 1.5 * work, rng)], level + 1
            if rounds[0].ended < 1:
                return games
            continue
        else:
            count = min(last.affords(work), _MOST_GAMES - len(games.option))
        counts = (count * shares).round().astype(np.int64)
        if counts.sum() < _WORTHWHILE * len(games.option):
            return games
        rounds.append(_play(lookahead, start, counts, level, 2 * work, rng))
