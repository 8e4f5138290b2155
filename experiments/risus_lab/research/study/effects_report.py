"""What a house rule does to the game, in words and tables."""

from collections.abc import Callable

from risus_gym.base.phrases import percent
from risus_gym.forecasts.danger import danger
from risus_gym.forecasts.tally import Tally
from risus_lab.gm.forecast_words import chance, points
from risus_lab.research.study.duel import Outcome
from risus_lab.research.study.effects import FIRST_WOUND, TOP, Both, Duels
from risus_lab.terminal import say, say_table

_SHARES = {
    "a tenth": 1 / 10,
    "a fifth": 1 / 5,
    "a quarter": 1 / 4,
    "a third": 1 / 3,
    "half": 1 / 2,
    "two thirds": 2 / 3,
}
_NEAR = 0.025  # a change that is so near to one of those shares is called by its name
_UNNOTICED = 0.02


def headline(book: Duels, house: Duels) -> str:
    """Return a sentence for a forum post."""
    before, after = percent(book.one_die_behind), percent(house.one_die_behind)
    trend = "up" if house.one_die_behind > book.one_die_behind else "down"
    since = "as by the book" if before == after else f"{trend} from {before}"
    return f"Fights are {_length(house.length / book.length)}, and a side one die behind wins {after} of them, {since}."


def _length(ratio: float) -> str:
    change = abs(ratio - 1)
    if change < _UNNOTICED:
        return "about as long"
    if abs(ratio - 2) < 0.1:
        return "about twice as long"
    if ratio > 2:
        return f"{ratio:.1f} times as long"
    name = min(_SHARES, key=lambda share: abs(_SHARES[share] - change))
    if abs(_SHARES[name] - change) > _NEAR:
        name = percent(change)
    if name == "half":
        return "half as long" if ratio < 1 else "half as long again"
    return f"{name} {'shorter' if ratio < 1 else 'longer'}"


def show_duels(book: Duels, house: Duels) -> None:
    """Print the exact tables."""
    lengths = f"{house.length:.1f} exchanges on average, against {book.length:.1f} by the book"
    say(f"One die behind is a (3) against a (4). The duels below take {lengths}.")
    say("\nYour chance to win, in percent. The book's figure is in brackets.", "bold")
    _show_pairs(book, house, lambda outcome: _brief(outcome.win))
    say("\nExchanges in a fight.", "bold")
    _show_pairs(book, house, lambda outcome: f"{outcome.exchanges:.1f}")

    say("\nYour chance to win between equals.", "bold")
    rows = [
        [title, *(f"{percent(now[dice])} ({percent(before[dice])})" for dice in now)]
        for title, before, now in (
            ("after first hit", book.first_hit, house.first_hit),
            ("inappropriate", book.inappropriate, house.inappropriate),
        )
    ]
    say_table(["rating", *map(str, house.first_hit)], rows)
    cost = f"{FIRST_WOUND} health, where all have a medium weapon" if house.rules.system == "advanced" else "one die"
    say(f"These are exact, for best play. You attack first, and the first hit costs the foe {cost}.", "dim")


def _brief(share: float) -> str:
    return percent(share).removesuffix("%").replace("over ", ">").replace("under ", "<")


def _show_pairs(book: Duels, house: Duels, figure: Callable[[Outcome], str]) -> None:
    ratings = range(1, TOP + 1)
    rows = [
        [f"({mine})", *(f"{figure(house.pairs[mine, foe])} ({figure(book.pairs[mine, foe])})" for foe in ratings)]
        for mine in ratings
    ]
    say_table(["you", *(f"foe ({foe})" for foe in ratings)], rows)


def show_party(title: str, games: Both) -> None:
    """Print a party's forecast, by the book and under the house rule."""

    def row(rules: str, tally: Tally) -> list[str]:
        return [rules, danger(tally), chance(tally.win), chance(tally.someone_falls), f"{tally.exchanges:.1f}"]

    say(f"\n{title}", "bold")
    headings = ["rules", "danger", "party wins", "someone falls", "exchanges"]
    say_table(headings, [row("the book", games.book), row("house rule", games.house)], text_columns=2)
    say(f"Each row is from {games.house.games:,} games of typical play, good to {points(games.house.margin)}.", "dim")
