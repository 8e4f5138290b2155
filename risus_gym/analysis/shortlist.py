"""The few options of a decision that are worth playing out. With pumps and several foes there may be hundreds."""

from typing import NamedTuple

import numpy as np

from risus_gym.analysis.rests import Stretch
from risus_gym.base.records import Floats
from risus_gym.game.fight import Option, Position, choices_at, chosen, option_from, setup_of, state_of
from risus_gym.game.sense import prospects_from
from risus_gym.judge.lookahead import Lookahead
from risus_gym.rules.chances import wave_rows
from risus_gym.rules.choices import opens_an_option
from risus_gym.rules.records import ATTACKER, CONTRIBUTE
from risus_gym.tactics.drastic import drastic_choices

MOST_OPTIONS = 8
_OPTIONS_TIMES_FIGHTERS = 50  # at most, since the games of a crowd are so slow
_MOST_SEARCHED = 128  # how far down the ranking to look for an option that goes all-out, or for one that holds back

Way = tuple[Option, ...]  # an option, and the clichés that the rest of a new team then bring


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


def line_ups(lookahead: Lookahead, options: list[Option]) -> list[Way]:
    """Return ways to go on from these options until all of a new team have brought a cliché.

    First comes the plain one, in which each brings its largest, since the network may underrate it. The rest are those
    that look best. Each way starts with one of the options. There are none unless a team is being formed.
    """
    ways: list[Way] = [(option,) for option in options if state_of(option.after).phase == CONTRIBUTE]
    if not ways:
        return []
    plain = max(ways, key=lambda way: sum(each.dice[each.contributed] for each in state_of(way[0].after).fighters))
    room = _room_at(plain[0].after) - 1  # beside the plain one
    while state_of(plain[-1].after).phase == CONTRIBUTE:
        reached = [way[-1].after for way in ways]
        wanted, _ = _wanted_at(lookahead, reached)
        steps = [(row, choice) for row, position in enumerate(reached) for choice in _unlike_cliches(position)]
        best_steps = sorted(steps, key=lambda step: -round(wanted[*step], 5))[:room]
        ways = [(*ways[row], option_from(reached[row], [choice])) for row, choice in best_steps]
        plain = (*plain, option_from(plain[-1].after, _unlike_cliches(plain[-1].after)[:1]))
    return [plain, *(way for way in ways if way[-1].after != plain[-1].after)]


def _unlike_cliches(position: Position) -> list[int]:
    """Those that the next member could bring, the largest first. Of any that differ only in name, one is enough."""
    state = state_of(position)
    row = state.who[ATTACKER]
    cliches, dice = setup_of(position.fight).sheets[row].cliches, state.fighters[row].dice
    unlike: dict[tuple[bytes, int], int] = {}
    for choice in sorted(choices_at(position), key=lambda choice: -dice[choice]):
        unlike.setdefault((bytes(cliches[choice]), dice[choice]), choice)
    return list(unlike.values())


def _room_at(position: Position) -> int:
    fighters = len(wave_rows(setup_of(position.fight), state_of(position).wave))
    return min(MOST_OPTIONS, _OPTIONS_TIMES_FIGHTERS // fighters)


def _wanted_at(lookahead: Lookahead, positions: list[Position]) -> tuple[Floats, Floats]:
    """By position and choice: how much it is wanted, and its price for stalling."""
    stretch = Stretch(positions[0])
    situations = stretch.situations(positions)
    values, prices = lookahead.by_choice(situations)
    wanted = prospects_from(values, np.asarray(situations.states)["side"]).score - prices
    wanted[drastic_choices(situations)] -= 1  # below every other choice, so that a mild one is always listed
    own_wanted, own_prices = np.full_like(wanted, -np.inf), np.zeros_like(prices)
    for row, position in enumerate(positions):
        own, judges = choices_at(position), stretch.choices(position)
        own_wanted[row, own], own_prices[row, own] = wanted[row, judges], prices[row, judges]
    return own_wanted, own_prices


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
