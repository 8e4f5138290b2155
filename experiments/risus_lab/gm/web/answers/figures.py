"""Odds and options, as the page shows them."""

from collections.abc import Sequence
from typing import Any

from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.line_ups import reasons_for, steps_of
from risus_gym.analysis.next_exchange import NextExchange, Result, Valuation, next_exchange
from risus_gym.analysis.sentences import equally_good, win_text
from risus_gym.base.phrases import count, listed, percent
from risus_gym.game.effects import effect_of
from risus_gym.game.fight import Option, Position
from risus_gym.game.hands import Hand
from risus_gym.game.moves import move_of
from risus_gym.solver.play import Odds

_MOST_ROWS = 8


def odds_shown(odds: Odds) -> dict[str, Any]:
    """Return the figures and the words for one side's odds."""
    places = int(odds.interval is None)
    return {
        "win": odds.win,
        "draw": odds.draw,
        "win_text": win_text(odds, 1),
        "draw_text": percent(odds.draw, places) if odds.draw >= (0.0005 if places else 0.005) else None,
        "interval": odds.interval and f"{odds.interval[0]:.0%} to {odds.interval[1]:.0%}",
        "exchanges": round(odds.exchanges, 1),
    }


def options_shown(position: Position, options: Sequence[tuple[Option, Odds | None]]) -> list[dict[str, Any]]:
    """Return a row for each option. They must come best first, with any that are not rated last."""
    top = options[0][1] if len(options) > 1 else None
    best = [bool(top and odds and equally_good(top, odds)) for _, odds in options]
    return [
        {
            "key": move_of(option).to_dict(),
            "label": option.label,
            "effect": effect_of(position, option),
            "inappropriate": option.inappropriate,
            "rank": ("equal best" if sum(best) > 1 else "best") if is_best else None,
            "odds": odds and odds_shown(odds),
        }
        for (option, odds), is_best in zip(options, best, strict=True)
    ]


def plan_shown(adviser: Adviser, position: Position, best: Option) -> dict[str, Any] | None:
    """If the best option is to team up, return the moves that form the team, and why anyone brings a weaker cliché."""
    line_up = adviser.line_up(position, best)
    if not line_up:
        return None
    sentences = [f"To form the team, {listed(steps_of(line_up))}.", *reasons_for(line_up)]
    return {"moves": [move_of(option).to_dict() for _, option in line_up], "text": " ".join(sentences)}


def outcomes_shown(valuation: Valuation, option: Option, side: int) -> dict[str, Any]:
    """The chart of the exchange that an option leads to. Past a few results, the rarest share a row."""
    if not (ahead := next_exchange(valuation, option.after, side)):
        return {
            "title": "There is no chart: with best play no exchange is next, or its pools are too large.",
            "rows": [],
        }
    overall = ahead.mean(lambda result: result.score)
    common = sorted(ahead.results, key=lambda result: -result.chance)[:_MOST_ROWS]
    groups = [(_costs(ahead, result), [result]) for result in ahead.results if result in common]
    rare = [result for result in ahead.results if result not in common]
    if rare:
        groups.append(("anything else", rare))
    rows = []
    for text, group in groups:
        chance = sum(result.chance for result in group)
        score = ahead.mean(lambda result: result.score, group.__contains__)
        row = {"text": text, "chance": chance, "chance_text": percent(chance), "then": percent(score)}
        rows.append(row | {"favours": side if score >= overall else 1 - side})
    title = (
        f"With best play, {ahead.own.name} and {ahead.other.name} roll {_pool(ahead.own)} against {_pool(ahead.other)}."
    )
    return {"title": f"{title} Both falling counts as half a win.", "rows": rows}


def _pool(hand: Hand) -> str:
    return count(hand.dice, "die", "dice") + (" and helpers' sixes" if hand.helper_dice else "")


def _costs(ahead: NextExchange, result: Result) -> str:
    verb = "takes" if ahead.advanced else "loses"
    costs = ((ahead.other.name, result.dealt), (ahead.own.name, result.taken))
    return ", ".join(f"{name} {verb} {count(cost, *ahead.unit)}" for name, cost in costs if cost) or "no harm is done"
