"""Odds by search and sampling, for a fight that is too large to solve."""

from dataclasses import replace
from math import sqrt

import numpy as np

from risus_gym.game.fight import Option, Position, choices_at, chosen, is_forced, option_by, settled, setup_of, state_of
from risus_gym.game.players import Scripted
from risus_gym.jit.records import stack
from risus_gym.rules.choices import opens_an_option
from risus_gym.rules.records import BOTH_FALL, FORM, LOSS, WIN
from risus_gym.solver.graph import remaining
from risus_gym.solver.play import Odds
from risus_gym.solver.search import Plan
from risus_gym.tactics.styles import STYLES, UNSCRIPTED

MOST_OPTIONS = 8
_MOST_PLAYS = 20_000
Z_95 = 1.96


def interval(score: float, plays: int) -> tuple[float, float]:
    """Wilson's 95% interval. Draws only make it a little too wide."""
    centre = (score + Z_95**2 / (2 * plays)) / (1 + Z_95**2 / plays)
    half = Z_95 * sqrt(score * (1 - score) / plays + Z_95**2 / (4 * plays**2)) / (1 + Z_95**2 / plays)
    return max(0.0, min(score, centre - half)), min(1.0, max(score, centre + half))


class Estimate:
    """Answers the questions that a `Solution` does. The same question always gets the same answer."""

    def __init__(self, budget: int, foe_style: int = UNSCRIPTED) -> None:
        self._budget, self._styles = budget, (UNSCRIPTED, foe_style)

    def odds(self, position: Position) -> Odds:
        return self._followed(self._plan(position, self._budget // 3), position, position, self._budget // 3)

    def score(self, position: Position) -> float:
        """Rougher than `odds`, since it is asked of every result of a roll."""
        return Estimate(max(3, self._budget // 20), self._styles[1]).odds(position).score

    def best(self, position: Position) -> Option:
        if (style := self._styles[position.side or 0]) != UNSCRIPTED:
            return position.ask(Scripted(STYLES[style]), np.random.default_rng(0))
        return self._planned(self._plan(position, self._budget // 8), position)

    def ranked(self, position: Position) -> list[tuple[Option, Odds]]:
        """The most promising options, best first for the side that chooses."""
        if position.side is None:
            return []
        if state_of(position).phase == FORM:  # each answer opens a different fight, which deserves its own search
            rated = [(option, self.odds(option.after)) for option in position.options]
        else:
            plan = self._plan(position, self._budget * 2 // 3)
            options = self._shortlist(plan, position)
            share = self._budget // len(options)
            rated = [(option, self._followed(plan, option.after, position, share)) for option in options]
        return sorted(rated, key=lambda pair: (pair[1].score if position.side else -pair[1].score, pair[1].exchanges))

    def _plan(self, position: Position, budget: int) -> Plan:
        root = state_of(settled(position))
        return Plan(setup_of(position.fight), root, np.random.default_rng(0), budget, self._styles)

    def _planned(self, plan: Plan, position: Position, made: tuple[int, ...] = ()) -> Option:
        """The option that begins with these choices and goes on as the plan says."""
        waiting = list(made)

        def choose(at: Position) -> int:
            branches, best = plan.branches(state_of(at))
            return waiting.pop(0) if waiting else int(branches["choice"][best]) if len(branches) else choices_at(at)[0]

        return option_by(position, choose)

    def _shortlist(self, plan: Plan, position: Position) -> list[Option]:
        """The options that the search tried most, with room kept for both going all-out and holding back."""

        def tried(at: Position, made: tuple[int, ...], visits: float) -> list[tuple[float, tuple[int, ...]]]:
            branches = [] if is_forced(at) else plan.branches(state_of(at))[0].tolist()
            shares = {choice: count for _, count, choice in branches} or dict.fromkeys(choices_at(at)[:1], visits)
            found: list[tuple[float, tuple[int, ...]]] = []
            for choice, count in shares.items():
                path = made if is_forced(at) else (*made, choice)
                found += (
                    tried(chosen(at, choice), path, count)
                    if opens_an_option(state_of(at).phase, choice)
                    else [(count, path)]
                )
            return found

        paths = sorted(tried(position, (), 1), key=lambda entry: -entry[0])[: 8 * MOST_OPTIONS]
        options = [self._planned(plan, position, path) for _, path in paths]
        kept = [next((option for option in options if option.all_out is wanted), None) for wanted in (True, False)]
        return list(dict.fromkeys(option for option in (*kept, *options) if option))[:MOST_OPTIONS]

    def _followed(self, plan: Plan, start: Position, since: Position, budget: int) -> Odds:
        ends = plan.follow(state_of(settled(start)), budget, _MOST_PLAYS)
        setup, before = setup_of(start.fight), stack([state_of(since)])
        win, draw, loss = (float(np.mean(ends["result"] == result)) for result in (WIN, BOTH_FALL, LOSS))
        exchanges = float(ends["exchanges"].mean() - before["exchanges"][0])
        odds = Odds(
            win,
            draw,
            loss,
            exchanges,
            float((remaining(setup, before) - remaining(setup, ends))[:, 0].mean()),
        )
        return replace(odds, interval=interval(odds.score, len(ends)))
