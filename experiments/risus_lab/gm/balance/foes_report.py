"""The size of a foe, as text and as JSON."""

from collections.abc import Iterator
from typing import Any

from risus_gym.analysis import danger
from risus_gym.analysis.assumptions import setting
from risus_gym.analysis.sentences import chance_to_win, shows_draws
from risus_gym.base.phrases import count, listed, percent
from risus_gym.scenario.model import fighters_of
from risus_lab.gm.balance.aims import Candidate
from risus_lab.gm.balance.foes import Balance
from risus_lab.gm.balance.odds import ESTIMATED, between, odds_json
from risus_lab.gm.balance.sizes import cliches_text
from risus_lab.gm.forecast_words import chance, points
from risus_lab.terminal import say, say_list, say_table

_FAR = 0.1


def _assumptions(balance: Balance, calm: Balance | None, who_plays: str) -> Iterator[str]:
    shown = [candidate for each in (balance, calm) if each for candidate in each.nearest]
    if margins := [candidate.tally.margin for candidate in shown if candidate.tally]:
        yield f"{who_plays} The figures come from games with real dice, and are good to {points(max(margins))}."
    if any(candidate.exact for candidate in shown):
        yield "Both sides play best from here on."
    if any(not (candidate.exact or candidate.tally) for candidate in shown):
        yield ESTIMATED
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
    answers = {"With all-out: ": balance, "By the book: ": calm} if calm else {"": balance}
    for rules, each in answers.items():
        say(rules + verdict(each), "bold")
    for rules, each in answers.items():
        under = f", {rules.lower().rstrip(': ')}" if rules else ""
        say(f"\nNearest to {each.question.aim}{under}:")
        _show_nearest(each)
    assumed = list(_assumptions(balance, calm, who_plays))
    if calm:
        assumed.append("By the book, nobody may go all-out.")
    say_list("Assumed", assumed)


def _sized(balance: Balance, candidate: Candidate) -> str:
    size = candidate.size
    if balance.question.vary == "count":
        return f"{balance.foe} ×{size.heads}"
    dice = count(size.dice, "die", "dice")
    return f"{dice} each" if size.heads > 1 else dice


def foe_text(balance: Balance, candidate: Candidate) -> str:
    """Return the foe's clichés at one size, with any head count."""
    size = candidate.size
    cliches = cliches_text(size.scenario, balance.question.group[0])
    return f"{cliches} x{size.heads}" if size.heads > 1 or balance.question.vary == "count" else cliches


def _result(candidate: Candidate) -> str:
    scenario = candidate.size.scenario
    if candidate.tally:
        return danger.verdict(scenario, candidate.tally)
    party = listed(list(fighters_of(scenario, 0)))
    return f"{party}: {chance_to_win(scenario, candidate.odds)}, in about {candidate.odds.exchanges:.1f} exchanges."


def verdict(balance: Balance) -> str:
    """Return what the GM should do, and what to expect of it, in two sentences."""
    aim = balance.question.aim
    by_count = balance.question.vary == "count"
    best = balance.nearest[0]
    size = _sized(balance, best)
    too_easy = [aim.ease(candidate) > 0 for candidate in balance.tried]
    straddles_aim = any(too_easy) and not all(too_easy)
    wrong_words, distance = aim.miss(best)
    is_near = wrong_words == 0 if aim.danger else distance <= _FAR
    if is_near or straddles_aim:
        return f"Send {size}. {_result(best)}" if by_count else f"Give {balance.foe} {size}. {_result(best)}"
    nearest = f"The nearest is {size}. {_result(best)}"
    if by_count:
        return f"No number of them is close to the target, so change their dice too. {nearest}"
    remedy = "add more foes" if all(too_easy) else "change the other foes, a mark or a rule too"
    return f"No size of {balance.foe} is close to the target, so {remedy}. {nearest}"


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
    unit = "health" if balance.nearest[0].size.scenario.rules.system == "advanced" else "dice"
    figures = [_figures(near, draws, unit) for near in balance.nearest]
    rows = [[foe_text(balance, near), *its.values()] for near, its in zip(balance.nearest, figures, strict=True)]
    say_table([balance.foe, *figures[0]], rows)
    for fewer, more in balance.easier_with_more:
        places = 0 if fewer.tally else 1
        say(
            f"More is not always harder: the win chance is {percent(fewer.odds.win, places)} against "
            f"{_sized(balance, fewer)} and {percent(more.odds.win, places)} against {_sized(balance, more)}."
        )
