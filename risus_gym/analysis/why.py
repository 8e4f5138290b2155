"""Why the best option is best: what its next exchange is likely to cost each side, and what then follows."""

from collections.abc import Iterator, Sequence

from risus_gym.analysis.next_exchange import NextExchange, Result, Valuation, next_exchange
from risus_gym.analysis.report import Outlook
from risus_gym.analysis.sentences import rival_of
from risus_gym.base.phrases import count, percent
from risus_gym.base.sense import NEAR_ENOUGH
from risus_gym.game.changes import chooser
from risus_gym.game.fight import Option, Position, is_drastic_option
from risus_gym.game.hands import Hand
from risus_gym.game.moves import move_of
from risus_gym.solver.play import Odds

_NOTABLE = 0.05  # the least chance, or change in one, that is worth a mention
_NEXT_TO_NOTHING = 0.05  # dice


def why_of(valuation: Valuation, outlooks: Sequence[Outlook]) -> str:
    """Return the why for the first outlook that has something to choose, or else for the roll that comes first."""
    possible = [outlook for outlook in outlooks if outlook.chance != 0]
    for outlook in possible:
        if outlook.options:
            told = why(valuation, outlook.position, outlook.options)
            return f"{outlook.title.partition(',')[0]}: {told[0].lower()}{told[1:]}" if outlook.title else told
    return f"There is nothing to choose yet; {_outlook(valuation, possible[0].position, possible[0].odds, 0, False)}."


def why(valuation: Valuation, position: Position, ranked: Sequence[tuple[Option, Odds]]) -> str:
    """A sentence on the best of a position's options, and one on the option that a player might take instead."""
    if not ranked:
        return ""
    compared = [ranked[0], *filter(None, [_puzzling(position, ranked) or rival_of(ranked)])]
    side = position.side or 0
    sentences: list[str] = []
    for option, odds in compared:
        told = _outlook(valuation, option.after, odds, side, move_of(option).action in ("attack", "defend"))
        opening = "If you instead" if sentences else "If you"
        sentences.append(f"{opening} {option.label}, {told}.")
    return " ".join([*sentences, *_on_being_drastic(ranked, side)])


def _on_being_drastic(ranked: Sequence[tuple[Option, Odds]], side: int) -> Iterator[str]:
    """Why a team should disband or shed a member; or why not, where the figures seem to favour it."""
    own = [(is_drastic_option(option), 1 - odds.score if side else odds.score) for option, odds in ranked]
    drastic, mild = ([score for is_drastic, score in own if is_drastic == kind] for kind in (True, False))
    if not drastic or not mild:
        return
    if is_drastic_option(ranked[0][0]):
        gain = count(round(100 * (drastic[0] - max(mild))), "point")
        yield f"It is a drastic step, but it gains about {gain} over staying together."
    elif max(drastic) > max(mild) + NEAR_ENOUGH:
        yield "To disband or drop out would gain less than a point, which is not worth so drastic a step."


def _puzzling(position: Position, ranked: Sequence[tuple[Option, Odds]]) -> tuple[Option, Odds] | None:
    """A small cliché that outranks a big one looks like a mistake.

    If it is the best option, this is the big one. If it is the runner-up, this is itself.
    """
    moves = [move_of(option) for option, _ in ranked]
    if moves[0].action not in ("attack", "defend"):
        return None
    cliches = chooser(position).cliches
    for place, move in enumerate(moves[:2]):
        for later, other in enumerate(moves[place + 1 :], place + 1):
            alike = (other.action, other.all_out) == (move.action, move.all_out)
            if alike and cliches[other.cliche].dice > cliches[move.cliche].dice:
                return ranked[place or later]
    return None


def pools(ahead: NextExchange) -> str:
    """Describe an exchange's two pools, as in "1 die against 6"."""
    return f"{count(ahead.own.dice, 'die', 'dice')}{_help(ahead.own)} against {ahead.other.dice}{_help(ahead.other)}"


def _help(hand: Hand) -> str:
    return " and helpers' sixes" if hand.helper_dice else ""


def _outlook(valuation: Valuation, position: Position, odds: Odds, side: int, declared: bool) -> str:
    """`declared` is whether the option that led here was itself part of the exchange."""
    if not (ahead := next_exchange(valuation, position, side, odds.score)):
        chances = _chances(1 - odds.score if side else odds.score)
        length = f"about {odds.exchanges:.1f} exchanges remain" if odds.exchanges else "no exchange follows"
        return f"{length}, and {chances}"
    roll, own = (pools(ahead), "you") if declared else (f"the next exchange, {pools(ahead)},", ahead.own.name)
    dealt, taken = ahead.mean(lambda result: result.dealt), ahead.mean(lambda result: result.taken)
    if ahead.advanced:
        costs = f"lands {dealt:.1f} hits on {ahead.other.name} and {taken:.1f} on {own}"
    else:
        costs = f"costs {ahead.other.name} {_dice(dealt)} and {own} {_dice(taken, unit=dealt < _NEXT_TO_NOTHING)}"
    return f"{roll} {costs} on average; {_sequel(ahead)}"


def _dice(mean: float, unit: bool = True) -> str:
    if mean < _NEXT_TO_NOTHING:
        return "next to nothing"
    figure = f"{mean:.1f}".removesuffix(".0")
    if not unit:
        return figure
    return "1 die" if figure == "1" else f"{figure} dice"


def _sequel(ahead: NextExchange) -> str:
    def fatal(result: Result) -> bool:
        return result.ends and result.score == 0

    def welcome(result: Result) -> bool:
        return result.score >= overall

    overall = ahead.mean(lambda result: result.score)
    if all(map(fatal, ahead.results)):
        return "you lose however it falls"
    if (loses := ahead.chance(fatal)) >= _NOTABLE:
        otherwise = ahead.mean(lambda result: result.score, lambda result: not fatal(result))
        return f"{percent(loses)} of the time you lose at once, and otherwise {_chances(otherwise)}"
    if _NOTABLE <= (often := ahead.chance(welcome)) <= 1 - _NOTABLE:
        good = ahead.mean(lambda result: result.score, welcome)
        bad = ahead.mean(lambda result: result.score, lambda result: not welcome(result))
        if good - bad >= _NOTABLE:
            well = f"{percent(often)} of the time {_chances(good, 'rise to')}"
            return f"{well}, and otherwise your chances fall to {percent(bad)}"
    return f"after that, {_chances(overall)}"


def _chances(score: float, verb: str = "are") -> str:
    return "you win" if score > 1 - 1e-9 else f"your chances {verb} {percent(score)}"
