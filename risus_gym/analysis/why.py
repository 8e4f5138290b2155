"""Why the best option is best, in words to read aloud. It explains the comparison that the headline makes."""

import re
from collections.abc import Iterator, Sequence

from risus_gym.analysis.causes import Rated, causes
from risus_gym.analysis.next_exchange import Valuation, next_exchange
from risus_gym.analysis.report import Outlook
from risus_gym.analysis.sentences import equally_good, instead_of, rival_of, win_text
from risus_gym.base.phrases import count
from risus_gym.base.sense import NEAR_ENOUGH
from risus_gym.game.fight import Option, Position, is_drastic_option
from risus_gym.solver.play import Odds

MOST_WORDS, MOST_NUMBERS = 50, 5
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_WORTH_SAVING = 0.25  # dice or health


def why_of(valuation: Valuation, outlooks: Sequence[Outlook]) -> str:
    """Return the why for the first outlook that has something to choose."""
    for outlook in outlooks:
        if outlook.options and outlook.chance != 0:
            opening = f"{outlook.title.partition(',')[0]}: " if outlook.title else ""
            return why(valuation, outlook.position, outlook.options, opening)
    return "There is nothing to choose until the dice have been rolled."


def why(valuation: Valuation, position: Position, ranked: Sequence[tuple[Option, Odds]], opening: str = "") -> str:
    """Return the fullest reason for the best of a position's options that is short enough, after any `opening`."""
    if not ranked:
        return ""
    remark = _on_being_drastic(ranked, position.side or 0)
    tellings = [f"{opening}{reason}{remark}" for reason in _reasons(valuation, position, ranked)]
    return next((telling for telling in tellings if _is_short(telling)), tellings[-1])


def _is_short(telling: str) -> bool:
    return len(telling.split()) <= MOST_WORDS and len(_NUMBER.findall(telling)) <= MOST_NUMBERS


def _reasons(valuation: Valuation, position: Position, ranked: Sequence[tuple[Option, Odds]]) -> Iterator[str]:
    """Each is shorter or less particular than the last."""
    if not (rival := rival_of(ranked)):
        yield "There is no other option."
        return
    if equally_good(ranked[0][1], rival[1]):
        yield from _near_equals(position, ranked[0], rival)
        return
    side = position.side or 0
    best, other = (
        Rated(option, next_exchange(valuation, option.after, side, odds.score)) for option, odds in (ranked[0], rival)
    )
    yield from causes(position, best, other)
    yield "No one roll explains it: the gain comes later in the fight."


def _near_equals(position: Position, best: tuple[Option, Odds], rival: tuple[Option, Odds]) -> Iterator[str]:
    (option, odds), (other, its) = best, rival
    either = f"whether you {option.label} or {instead_of(option, other)}"
    is_a_tie = win_text(odds, 1) == win_text(its, 1)  # near equals can still show different chances
    same = f"It makes no difference to the odds {either}." if is_a_tie else f"It is too close to call {either}."
    saved = its.lost - odds.lost if position.side == 0 else 0  # what is lost is known only for the side listed first
    unit = position.fight.scenario.rules.unit
    if saved >= _WORTH_SAVING:
        yield f"{same} You save about {saved:.1f} {unit} if you {option.label}."
    if -saved >= _WORTH_SAVING and odds.score > its.score:
        cheaper = f"you save about {-saved:.1f} {unit} if you {instead_of(option, other)}"
        yield f"It is too close to call. To {option.label} seems a shade likelier to win, but {cheaper}."
    yield same
    yield "The choice makes no difference to the odds." if is_a_tie else "The choice is too close to call."


def _on_being_drastic(ranked: Sequence[tuple[Option, Odds]], side: int) -> str:
    """Why to take a drastic step; or why not, where the figures seem to favour one."""
    own = [(option, 1 - odds.score if side else odds.score) for option, odds in ranked]
    drastic = [(option, score) for option, score in own if is_drastic_option(option)]
    mild = [score for option, score in own if not is_drastic_option(option)]
    if not drastic or not mild:
        return ""
    is_about_weapons = drastic[0][0].action == "draw"
    if is_drastic_option(ranked[0][0]):
        gain = count(round(100 * (drastic[0][1] - max(mild))), "point")
        otherwise = "keeping this weapon" if is_about_weapons else "staying together"
        return f" It is a drastic step, but it gains about {gain} over {otherwise}."
    if max(score for _, score in drastic) > max(mild) + NEAR_ENOUGH:
        step = "change to a weapon that is no better" if is_about_weapons else "disband or drop out"
        return f" To {step} would gain less than a point, which is not worth so drastic a step."
    return ""
