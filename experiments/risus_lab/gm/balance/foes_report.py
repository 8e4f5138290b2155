"""The size of a foe, as text and as JSON."""

from collections.abc import Iterator
from typing import Any

from risus_gym.analysis.assumptions import setting
from risus_gym.analysis.sentences import shows_draws
from risus_gym.base.phrases import percent
from risus_gym.forecasts import danger
from risus_lab.gm.balance.aims import Candidate
from risus_lab.gm.balance.foes import Balance
from risus_lab.gm.balance.foes_words import foe_text, size_text, verdict
from risus_lab.gm.balance.odds import ESTIMATED, between, odds_json
from risus_lab.gm.forecast_words import SMALL_POOLS_GAIN, chance, points
from risus_lab.terminal import say, say_list, say_table


def _assumptions(balance: Balance, calm: Balance | None, who_plays: str) -> Iterator[str]:
    shown = [candidate for each in (balance, calm) if each for candidate in each.nearest]
    if margins := [candidate.tally.margin for candidate in shown if candidate.tally]:
        yield f"{who_plays} The figures come from games with real dice, and are good to {points(max(margins))}."
    if any(candidate.exact for candidate in shown):
        yield "Both sides play best from here on."
    if any(not (candidate.exact or candidate.tally) for candidate in shown):
        yield ESTIMATED
    if balance.question.approach:
        yield "The party arrives with what the earlier encounters have left it, in the games that get this far."
    yield from setting(balance.nearest[0].size.scenario)


def foe_json(balance: Balance, calm: Balance | None, who_plays: str) -> dict[str, Any]:
    """Return a balance as JSON data. `calm` is the answer if nobody may go all-out, unless that is the rule already."""

    def sized(candidate: Candidate) -> dict[str, Any]:
        figures = {"dice": candidate.size.dice, "count": candidate.size.heads, **odds_json(candidate.odds)}
        if tally := candidate.tally:
            figures |= {"danger": danger.danger(tally), "falls": tally.falls, "someone_falls": tally.someone_falls}
            figures |= {"games": tally.games, "margin": tally.margin}
        return figures

    def answer(each: Balance) -> dict[str, Any]:
        return {
            "candidates": [sized(near) | {"scenario": near.size.scenario.to_dict()} for near in each.nearest],
            "tried": [sized(candidate) for candidate in each.tried],
        }

    aim = balance.question.aim
    return {
        "foe": balance.foe,
        "aim": str(aim),
        "target": None if aim.is_a_cost else aim.wanted,
        **answer(balance),
        "without_all_out": calm and answer(calm),
        "assumptions": list(_assumptions(balance, calm, who_plays)),
    }


def show_foe(balance: Balance, calm: Balance | None, who_plays: str) -> None:
    """Print a balance, and beside it `calm`, the answer if nobody may go all-out."""
    is_the_book = balance.nearest[0].size.scenario.rules.has_the_books_dice
    answers = (
        {"With all-out: ": balance, "By the book: " if is_the_book else "Without all-out: ": calm}
        if calm
        else {"": balance}
    )
    for rules, each in answers.items():
        say(rules + verdict(each), "bold")
    if calm and balance.nearest[0].size.dice >= 2 * calm.nearest[0].size.dice:
        say(SMALL_POOLS_GAIN)
    for rules, each in answers.items():
        under = f", {rules.lower().rstrip(': ')}" if rules else ""
        say(f"\nNearest to {each.question.aim}{under}:")
        _show_nearest(each)
    assumed = list(_assumptions(balance, calm, who_plays))
    if calm:
        assumed.append("By the book, nobody may go all-out.")
    say_list("Assumed", assumed)


def _figures(near: Candidate, draws: bool, unit: str) -> dict[str, str]:
    """One row of the table, by heading."""
    odds = near.odds
    length_and_cost = {"exchanges": f"{odds.exchanges:.1f}", f"{unit} lost": f"{odds.lost:.1f}"}
    if tally := near.tally:
        falls = {"someone falls": chance(tally.someone_falls), "fallen": f"{tally.fallen:.1f}"}
        return {"win": chance(tally.win), **falls, **length_and_cost, "": danger.danger(tally)}
    chances = {"win": odds.win, "both fall": odds.draw, "score": odds.score} if draws else {"win": odds.win}
    basis = f"estimate, {between(odds.interval)}" if odds.interval else "exact"
    return {**{heading: percent(share, 1) for heading, share in chances.items()}, **length_and_cost, "": basis}


def _show_nearest(balance: Balance) -> None:
    draws = shows_draws(near.odds for near in balance.nearest)
    unit = balance.nearest[0].size.scenario.rules.unit
    figures = [_figures(near, draws, unit) for near in balance.nearest]
    rows = [[foe_text(balance, near), *its.values()] for near, its in zip(balance.nearest, figures, strict=True)]
    say_table([balance.foe, *figures[0]], rows)
    for fewer, more in balance.easier_with_more:
        places = 0 if fewer.tally else 1
        say(
            f"More is not always harder: the win chance is {percent(fewer.odds.win, places)} against "
            f"{size_text(balance, fewer)} and {percent(more.odds.win, places)} against {size_text(balance, more)}."
        )
