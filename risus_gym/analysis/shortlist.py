"""The few options of a decision that are worth playing out. With pumps and several foes there may be hundreds."""

from typing import NamedTuple

import numpy as np

from risus_gym.base.records import Floats, stack
from risus_gym.game.fight import Option, Position, chosen, option_from, setup_of, state_of
from risus_gym.game.sense import prospects_from
from risus_gym.judge.lookahead import Lookahead
from risus_gym.rules.chances import wave_rows
from risus_gym.rules.choices import opens_an_option
from risus_gym.rules.records import CONTRIBUTE, Situations
from risus_gym.tactics.drastic import drastic_choices

MOST_OPTIONS = 8
_OPTIONS_TIMES_FIGHTERS = 50  # at most, since the games of a crowd are so slow
_MOST_SEARCHED = 128  # how far down the ranking to look for an option that goes all-out, or for one that holds back


class _Draft(NamedTuple):
    """Some or all of the choices that make an option, such as its target and then its cliché."""

    choices: tuple[int, ...]
    before_last: Position  # where the last of them is made
    wanted: float
    price: float  # for stalling

    @property
    def is_whole(self) -> bool:
        return not opens_an_option(state_of(self.before_last).phase, self.choices[-1])


def shortlist(lookahead: Lookahead, position: Position) -> tuple[list[Option], Floats]:
    """The options that look best, and their prices. They are built up choice by choice, keeping the best few."""
    most = _room_at(position)
    whole: list[_Draft] = []
    reached = [position]
    made = [tuple[int, ...]()]
    while reached:
        drafts = _with_one_more_choice(lookahead, reached, made)
        whole += [draft for draft in drafts if draft.is_whole]
        begun = [draft for draft in drafts if not draft.is_whole]
        afters = [chosen(draft.before_last, draft.choices[-1]) for draft in begun]
        kept = _first_few([bool(state_of(after).all_out) for after in afters], most)
        reached = [afters[place] for place in kept]
        made = [begun[place].choices for place in kept]

    whole.sort(key=lambda draft: -draft.wanted)
    options = [option_from(position, draft.choices) for draft in whole[:_MOST_SEARCHED]]
    kept = _first_few([option.all_out for option in options], most)
    return [options[place] for place in kept], np.array([whole[place].price for place in kept])


def line_ups(lookahead: Lookahead, options: list[Option]) -> list[tuple[Option, ...]]:
    """Return the ways that look best to go on from these options until all of a new team have brought a cliché.

    Each way starts with one of the options. There are none unless a team is being formed.
    """
    ways = [tuple[Option, ...]((option,)) for option in options if state_of(option.after).phase == CONTRIBUTE]
    while ways and state_of(ways[0][-1].after).phase == CONTRIBUTE:
        reached = [way[-1].after for way in ways]
        wanted, _ = _wanted_at(lookahead, reached)
        steps = sorted(np.argwhere(np.isfinite(wanted)).tolist(), key=lambda step: -round(wanted[*step], 5))
        best_steps = steps[: _room_at(reached[0])]
        ways = [(*ways[row], option_from(reached[row], [choice])) for row, choice in best_steps]
    return ways


def _room_at(position: Position) -> int:
    fighters = len(wave_rows(setup_of(position.fight), state_of(position).wave))
    return min(MOST_OPTIONS, _OPTIONS_TIMES_FIGHTERS // fighters)


def _wanted_at(lookahead: Lookahead, positions: list[Position]) -> tuple[Floats, Floats]:
    """By position and choice: how much it is wanted, and its price for stalling."""
    states = stack(map(state_of, positions))
    situations = Situations(stack([setup_of(positions[0].fight)]), np.zeros(len(positions), np.int64), states)
    values, prices = lookahead.by_choice(situations)
    wanted = prospects_from(values, states["side"]).score - prices
    wanted[drastic_choices(situations)] -= 1  # below every other choice, so that a mild one is always listed
    return wanted, prices


def _with_one_more_choice(lookahead: Lookahead, reached: list[Position], made: list[tuple[int, ...]]) -> list[_Draft]:
    """Each way to go on from the positions that these choices have reached, the most wanted first."""
    wanted, prices = _wanted_at(lookahead, reached)
    drafts = [
        _Draft((*made[row], choice), reached[row], round(wanted[row, choice], 5), float(prices[row, choice]))
        for row, choice in np.argwhere(np.isfinite(wanted)).tolist()
    ]
    return sorted(drafts, key=lambda draft: -draft.wanted)


def _first_few(all_out: list[bool], most: int) -> list[int]:
    """The first places in a ranking, with room kept for the best that goes all-out and the best that holds back."""
    reserved = [all_out.index(kind) for kind in set(all_out)]
    others = [place for place in range(len(all_out)) if place not in reserved]
    return sorted([*reserved, *others][:most])
