"""The odds of a fight that is too large to solve. Every figure is the mean of whole games played by the judge."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from risus_gym.analysis.rests import Stretch
from risus_gym.analysis.shortlist import Way, line_ups, shortlist
from risus_gym.base.records import Floats
from risus_gym.base.sense import DRASTIC_GAIN, NEAR_ENOUGH_IF_ESTIMATED
from risus_gym.game.fight import (
    Fight,
    Option,
    Position,
    choices_at,
    is_drastic_option,
    option_by,
    setup_of,
    state_of,
)
from risus_gym.game.judged import BRIEF_BUDGET, weigh
from risus_gym.game.sense import favourite, prospects_from, weighed
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import shipped_network
from risus_gym.judge.rollouts import Rollouts, roll_out, roll_out_evenly
from risus_gym.judge.strength import share_left, when_whole
from risus_gym.judge.values import DRAW_CHANCE, EXCHANGES, LEFT, SCORE
from risus_gym.scenario.model import allows_all_out
from risus_gym.solver.play import Odds
from risus_gym.tactics.styles import RANDOM, UNSCRIPTED

# How far the judge's play may be from best play in an even fight. docs/accuracy.md says how that is checked.
JUDGE_DISTANCE = 0.028
_DISTANCE_IF_UNFAMILIAR = 0.06  # under dice that are scored unlike any that it was trained on
_USUAL_SURPRISE = 0.15  # games that end further from what the judge expected show that it is unreliable here
_LEAST_DRAW = 0.003  # taking out the luck leaves a little noise, even where both cannot fall
_GAMES_SHARE = 3  # the games of one question may take so many times the budget, for each fight to come
_BRIEF_SHARE = 0.4  # or this much of it, where many fights are to be compared
_KEPT_DECISIONS = 1000


def evenness(score: float) -> float:
    """How much the judge's mistakes matter: 1 in an even fight, falling to a quarter as the odds lengthen."""
    return max(0.25, 2 * math.sqrt(score * (1 - score)))


class _Rated(NamedTuple):
    way: Way
    odds: Odds


class Estimate:
    """Answers the questions that a `Solution` does. The same question always gets the same answer.

    `budget` sets how many games there are and how far they look ahead. A foe with a style plays as that baseline.
    """

    def __init__(self, fight: Fight, budget: float, foe_style: int = UNSCRIPTED) -> None:
        self._setup = setup_of(fight)
        self._budget = budget
        self._lookahead = Lookahead(shipped_network(fight.scenario.rules.system), styles=(UNSCRIPTED, foe_style))
        self._brief = replace(self._lookahead, budget=min(budget, BRIEF_BUDGET))
        both_can_be_hit = allows_all_out(fight.scenario) or fight.scenario.rules.ties == "both"
        self._both_can_fall = both_can_be_hit and self._setup.waves == 1
        rules = fight.scenario.rules
        is_familiar = rules.compare in ("total", "boxcars", "highest") and not rules.dice_rule
        self._distance = JUDGE_DISTANCE if is_familiar else _DISTANCE_IF_UNFAMILIAR
        self._ranked: dict[tuple[Position, int], list[_Rated]] = {}
        self._later: dict[tuple[Position, bool], Odds] = {}
        self._choosers = (0,) if foe_style == RANDOM else (0, 1)
        self.fewest_games = math.inf  # the fewest that any question has had so far
        self.left_unfinished = False  # whether any game so far was cut short

    def is_chosen(self, position: Position) -> bool:
        """Whether what comes next is someone's choice, and is not left to the dice or to a foe who plays at random."""
        return position.side in self._choosers

    def odds(self, position: Position) -> Odds:
        """Return the odds from a position. At a choice, they are those of the best option."""
        if self.is_chosen(position):
            return self.ranked(position)[0][1]
        return self._odds_by_games(position, brief=False)

    def opening_odds(self, position: Position) -> Odds:
        """Return the odds that advice gives: those of the first side's best option, once the foe has moved."""
        while position.side == 1 and self.is_chosen(position):
            position = self.best(position).after
        return self.odds(position)

    def brief_odds(self, position: Position) -> Odds:
        """Return the odds from a position by only a few games, and so with a wide range."""
        return self._odds_by_games(position, brief=True)

    def score(self, position: Position) -> float:
        """Return the score from a position by looking a little ahead. Only what follows a full rest is played out."""
        stretch = Stretch(position)
        return float(self._brief.values(stretch.situations([position]))[0, SCORE]) * self._later_score(stretch)

    def scores(self, positions: Sequence[Position], chances: Sequence[float]) -> list[float]:
        """Return the score after each way in which a roll can fall. The likelier ones get more of the games."""
        stretch = Stretch(min(positions, key=lambda position: state_of(position).wave))
        shares = np.array(chances) / sum(chances)
        budget = self._budget_for(stretch, _GAMES_SHARE)
        found = roll_out_evenly(self._lookahead, stretch.situations(positions), shares, budget)
        self.left_unfinished |= bool(found.unfinished.any())
        return list((found.values[:, SCORE] * self._later_score(stretch)).tolist())

    def best(self, position: Position) -> Option:
        """Return the best option by looking a little ahead, as `trained` does, with no games."""
        stretch = Stretch(position)

        def choose(at: Position) -> int:
            situations = stretch.situations([at])
            choice = int(favourite(*weigh(self._brief.by_choice(situations), situations))[0])
            return choices_at(at)[stretch.choices(at).index(choice)]

        return option_by(position, choose)

    def ranked(self, position: Position) -> list[tuple[Option, Odds]]:
        """The most promising options: first the one that a table's sense takes, then the rest by their scores."""
        return [(rated.way[0], rated.odds) for rated in self._rated(position)]

    def line_up(self, position: Position) -> tuple[Option, ...]:
        """If the best option forms a team, return the choices of cliché after it that its odds are for."""
        return self._rated(position)[0].way[1:]

    def _rated(self, position: Position) -> list[_Rated]:
        if position.side is None:
            return []
        key = position, state_of(position).quiet_rounds  # positions that are equal may differ in the price of stalling
        if key not in self._ranked:
            if len(self._ranked) == _KEPT_DECISIONS:
                self._ranked.clear()
            self._ranked[key] = self._rank(position, position.side)
        return self._ranked[key]

    def _rank(self, position: Position, side: int) -> list[_Rated]:
        options, option_prices = shortlist(self._lookahead, position)
        if len(options) == 1:
            return [_Rated((options[0],), self.odds(options[0].after))]

        # A poor line-up would be repeated in every game, so the games try several, and an option counts as its best.
        teams = line_ups(self._lookahead, options)
        ways = teams + [(option,) for option in options if all(option != team[0] for team in teams)]
        option_of = np.array([options.index(way[0]) for way in ways])
        drastic = np.array([is_drastic_option(way[0]) for way in ways])
        prices = option_prices[option_of]
        stretch = Stretch(position)
        afters = [way[-1].after for way in ways]
        found = self._roll_out(stretch, afters, side, prices + DRASTIC_GAIN * drastic, _GAMES_SHARE)
        odds = [self._odds_in(found, place, position, self._later_odds(stretch)) for place in range(len(ways))]

        values = found.values.copy()
        values[:, SCORE] = [each.score for each in odds]  # of the whole run
        prospects = prospects_from(values[None], np.array([side]))
        wanted, thrifty = weighed(prospects, drastic, prices)
        best = int(favourite(wanted, thrifty, NEAR_ENOUGH_IF_ESTIMATED)[0])
        if best < len(teams) and wanted[0, 0] >= wanted.max() - NEAR_ENOUGH_IF_ESTIMATED:
            best = 0  # the plain line-up, which a table would take unless another gained something
        rated: dict[int, _Rated] = {}
        for place in sorted(range(len(ways)), key=lambda place: (place != best, -prospects.score[0, place])):
            if option_of[place] not in rated:
                rated[option_of[place]] = _Rated(ways[place], odds[place])
        return list(rated.values())

    def _odds_by_games(self, position: Position, brief: bool) -> Odds:
        stretch = Stretch(position)
        found = self._roll_out(stretch, [position], 0, np.zeros(1), _BRIEF_SHARE if brief else _GAMES_SHARE)
        return self._odds_in(found, 0, position, self._later_odds(stretch, brief))

    def _budget_for(self, stretch: Stretch, share: float) -> float:
        return len(stretch.waves) * share * self._budget

    def _roll_out(
        self, stretch: Stretch, positions: Sequence[Position], side: int, prices: Floats, share: float
    ) -> Rollouts:
        found = roll_out(self._lookahead, stretch.situations(positions), side, prices, self._budget_for(stretch, share))
        self.fewest_games = min(self.fewest_games, int(found.games.sum()))
        self.left_unfinished |= bool(found.unfinished.any())
        return found

    def _later_odds(self, stretch: Stretch, brief: bool = False) -> Odds | None:
        """Of all the fights that follow a stretch, or None if there are none."""
        if not (start := stretch.following()):
            return None
        if (start, brief) not in self._later:
            self._later[start, brief] = self.brief_odds(start) if brief else self.opening_odds(start)
        return self._later[start, brief]

    def _later_score(self, stretch: Stretch) -> float:
        later = self._later_odds(stretch)
        return later.score if later else 1.0

    def _odds_in(self, found: Rollouts, place: int, since: Position, later: Odds | None) -> Odds:
        """One option's figures. What is lost is counted from the position in which it was chosen."""
        value = found.values[place].tolist()
        score = value[SCORE]
        misjudged = max(0.0, abs(score - float(found.expected[place])) - _USUAL_SURPRISE)
        margin = float(found.errors[place]) + self._distance * evenness(score) + misjudged
        low, high = max(0.0, score - margin), min(1.0, score + margin)
        whole = when_whole(self._setup, 0)  # in dice or health, as are `had`, `left` and `lost`
        had = whole * share_left(self._setup, state_of(since), 0)
        if later:
            later_low, later_high = later.interval or (later.score, later.score)
            left = score * (whole - later.lost) + (1 - score) * whole * found.left_if_beaten
            win = score * later.score
            exchanges = value[EXCHANGES] + score * later.exchanges
            return Odds(win, 0.0, 1 - win, exchanges, had - left, (low * later_low, high * later_high))

        draw = min(value[DRAW_CHANCE], 2 * score, 2 * (1 - score))
        if draw < _LEAST_DRAW or not self._both_can_fall:
            draw = 0.0
        lost = had - whole * value[LEFT]
        if self._setup.waves == 1 and not self._setup.most_items:  # nothing can be regained, so less than 0 is noise
            lost = max(0.0, lost)
        return Odds(score - draw / 2, draw, 1 - score - draw / 2, value[EXCHANGES], lost, (low, high))
