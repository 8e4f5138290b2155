"""The judge's odds, for a fight that is too large to solve."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from risus_gym.game.fight import Fight, Option, Position, chosen, option_by, option_from, setup_of, state_of
from risus_gym.game.judged import BRIEF_BUDGET
from risus_gym.jit.records import stack
from risus_gym.judge.experience import unfamiliar
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import shipped_network
from risus_gym.judge.refining import refined
from risus_gym.judge.strength import share_left, when_whole
from risus_gym.judge.values import DRAW_CHANCE, EXCHANGES, LEFT, SCORE
from risus_gym.rules.choices import opens_an_option
from risus_gym.rules.records import Situations
from risus_gym.scenario.model import allows_all_out
from risus_gym.solver.play import Odds
from risus_gym.tactics.styles import UNSCRIPTED

MOST_OPTIONS = 8
_LEAST_DRAW = 0.003  # the network never quite says 0
_PLAYOUT_SHARE = 3  # of the budget; the rest of an answer takes little


class Estimate:
    """Answers the questions that a `Solution` does. The same question always gets the same answer."""

    def __init__(self, fight: Fight, budget: int, foe_style: int = UNSCRIPTED) -> None:
        self._setup, self._budget = setup_of(fight), budget
        self._setups = stack([self._setup])
        self._lookahead = Lookahead(shipped_network(fight.scenario.rules.system), styles=(UNSCRIPTED, foe_style))
        both_can_be_hit = allows_all_out(fight.scenario) or fight.scenario.rules.ties == "both"
        self._both_can_fall = both_can_be_hit and self._setup.waves == 1
        self.unfamiliar = unfamiliar(self._setup)

    def odds(self, position: Position) -> Odds:
        return self._odds([position], position)[0]

    def score(self, position: Position) -> float:
        """By one look ahead, and so rougher than `odds`."""
        return float(self._lookahead.values(self._situations([position]))[0, SCORE])

    def best(self, position: Position) -> Option:
        """By looking a little ahead, as `trained` does, with no playouts."""
        further = replace(self._lookahead, budget=min(self._budget, BRIEF_BUDGET))
        return option_by(position, lambda at: self._scored(further, [at])[0][0][1])

    def ranked(self, position: Position) -> list[tuple[Option, Odds]]:
        """The most promising options, best first for the side that chooses."""
        if position.side is None:
            return []
        options = self._shortlist(position)
        rated = zip(options, self._odds([option.after for option in options], position), strict=True)
        return sorted(rated, key=lambda pair: pair[1].score if position.side else -pair[1].score)

    def _situations(self, positions: Sequence[Position]) -> Situations:
        return Situations(self._setups, np.zeros(len(positions), np.int64), stack(map(state_of, positions)))

    def _scored(self, lookahead: Lookahead, positions: Sequence[Position]) -> list[list[tuple[float, int]]]:
        """For each decision, what each choice that the judge considers would leave the other side; best first."""
        found = []
        for position, values in zip(positions, lookahead.by_choice(self._situations(positions)), strict=True):
            scores = (values[:, SCORE] if position.side else 1 - values[:, SCORE]).round(5).tolist()
            found.append(sorted((score, choice) for choice, score in enumerate(scores) if not np.isnan(score)))
        return found

    def _shortlist(self, position: Position) -> list[Option]:
        """Options are built up choice by choice, keeping the best few, and both ways of attacking."""
        whole: list[tuple[float, tuple[int, ...]]] = []
        begun: list[tuple[Position, tuple[int, ...]]] = [(position, ())]
        while begun:
            longer = sorted(
                (conceded, (*made, choice), at)
                for (at, made), scored in zip(
                    begun, self._scored(self._lookahead, [at for at, _ in begun]), strict=True
                )
                for conceded, choice in scored
            )
            opens = [opens_an_option(state_of(at).phase, made[-1]) for _, made, at in longer]
            whole += [entry[:2] for entry, opening in zip(longer, opens, strict=True) if not opening]
            going_on = [
                (chosen(at, made[-1]), made) for (_, made, at), opening in zip(longer, opens, strict=True) if opening
            ]
            begun = _best_few(going_on, lambda entry: bool(state_of(entry[0]).all_out))
        options = [option_from(position, made) for _, made in sorted(whole)[: 16 * MOST_OPTIONS]]
        return _best_few(options, lambda option: option.all_out)

    def _odds(self, positions: Sequence[Position], since: Position) -> list[Odds]:
        lookahead, work = self._lookahead, _PLAYOUT_SHARE * self._budget
        values, margins = refined(lookahead, self._situations(positions), since.side or 0, work, bool(self.unfamiliar))
        whole, had = when_whole(self._setup, 0), share_left(self._setup, state_of(since), 0)
        found = []
        for value, margin in zip(values.tolist(), margins.tolist(), strict=True):
            score = value[SCORE]
            draw = min(value[DRAW_CHANCE], 2 * score, 2 * (1 - score))
            draw *= self._both_can_fall and draw >= _LEAST_DRAW
            interval = max(0.0, score - margin), min(1.0, score + margin)
            lost = whole * (had - value[LEFT])
            found.append(Odds(score - draw / 2, draw, 1 - score - draw / 2, value[EXCHANGES], lost, interval))
        return found


T = TypeVar("T")


def _best_few(ranked: list[T], all_out: Callable[[T], bool]) -> list[T]:
    """The first of them, with room kept for both going all-out and holding back."""
    firsts = {all_out(entry): place for place, entry in reversed(list(enumerate(ranked)))}
    places = list(dict.fromkeys([*firsts.values(), *range(len(ranked))]))[:MOST_OPTIONS]
    return [ranked[place] for place in sorted(places)]
