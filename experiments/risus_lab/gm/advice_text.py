"""Advice in the terminal: on one screen, or in full."""

from risus_gym.analysis.assumptions import apart_by_default
from risus_gym.analysis.report import Advice, Outlook
from risus_gym.analysis.sentences import chance_to_win, heading, plan_text, shows_draws, win_text, without_all_out_label
from risus_gym.base.phrases import listed, percent
from risus_gym.game.fight import Option
from risus_gym.scenario.model import Scenario
from risus_gym.solver.play import Odds
from risus_lab.terminal import say, say_list, say_table

_ROWS_ON_A_SCREEN = {1: 4, 2: 3}  # for each outlook, by how many there are
_WIDEST_LABEL = 52

Row = tuple[list[Option], Odds]  # options that share their figures


def show_advice(advice: Advice, full: bool) -> None:
    """Print the headline and the options. Unless they are wanted in `full`, only the best few rows are given."""
    say(advice.headline, "bold")
    say(advice.why)
    outlooks = [outlook for outlook in advice.outlooks if outlook.options]
    shown: list[Option] = []
    for outlook in outlooks:
        rows = [([option], odds) for option, odds in outlook.options]
        if not full:
            rows = _joined(rows)[: _ROWS_ON_A_SCREEN[len(outlooks)]]
        _show_options(outlook, rows, advice.unit, full)
        shown += [options[0] for options, _ in rows]
    say()
    if any(option.inappropriate for option in shown):
        say("* inappropriate: it takes an entertaining, plausible description")


def show_asides(scenario: Scenario, advice: Advice, full: bool) -> None:
    """Print what follows the options: the odds by the book and, in `full`, the assumptions."""
    if full:
        _show_the_rest(scenario, advice)
        return
    label = without_all_out_label(scenario)
    if advice.without_all_out and label not in advice.headline:
        say(f"{label}: {chance_to_win(scenario, advice.without_all_out)}.")
    for sentence in apart_by_default(scenario):
        say(sentence)
    say(f"{_basis(advice.odds)} Add --full for more options and what is assumed.", "dim")


def _basis(odds: Odds) -> str:
    if odds.interval is None:
        return "Exact."
    return f"Estimated, to ±{100 * max(odds.interval[1] - odds.score, odds.score - odds.interval[0]):.0f} in 100."


def _joined(rows: list[Row]) -> list[Row]:
    """Neighbours whose chances look the same share a row."""
    joined: list[Row] = []
    for options, odds in rows:
        if joined and _looks_the_same(joined[-1], (options, odds)):
            joined[-1][0].extend(options)
        else:
            joined.append((list(options), odds))
    return joined


def _looks_the_same(one: Row, other: Row) -> bool:
    def look(row: Row) -> tuple[object, ...]:
        options, odds = row
        return win_text(odds, 1), round(odds.draw, 3), round(odds.lost), options[0].inappropriate is None

    return look(one) == look(other)


def _label(options: list[Option]) -> str:
    """Such as "attack with Gambler or Poet"."""
    first = options[0].label
    start = first.rpartition(" with ")[0] + " with "
    endings = [option.label.removeprefix(start) for option in options[1:]]
    label = listed([first, *endings], "or")
    if len(options) > 1 and len(label) > _WIDEST_LABEL:
        label = f"{first}, or {len(options) - 1} more"
    return f"{label} *" if options[0].inappropriate else label


def _show_options(outlook: Outlook, rows: list[Row], unit: str, full: bool) -> None:
    draws = shows_draws(odds for _, odds in rows)

    def figures(odds: Odds) -> dict[str, str]:
        cells = {"win": percent(odds.win, 1) if full else win_text(odds, 1)}
        if draws:
            cells["both fall"] = percent(odds.draw, 1)
        if full and draws:
            cells["score"] = percent(odds.score, 1)
        if full and odds.interval:
            cells["range of score"] = f"{odds.interval[0]:.1%} to {odds.interval[1]:.1%}"
        if full:
            cells["exchanges"] = f"{odds.exchanges:.1f}"
        if full or not draws:  # there is room for one of the two
            cells[f"{unit} lost"] = f"{odds.lost:.1f}"
        return cells

    say(f"\n{heading(outlook)}:")
    say_table(["option", *figures(rows[0][1])], [[_label(options), *figures(odds).values()] for options, odds in rows])
    if outlook.plan:
        say(plan_text(outlook))
    if full and draws:
        say("The score, which ranks them, counts both falling as half a win.")


def _show_the_rest(scenario: Scenario, advice: Advice) -> None:
    if calm := advice.without_all_out:
        say(
            f"If nobody may go all-out in this fight: {chance_to_win(scenario, calm, 1)}, "
            f"in {calm.exchanges:.1f} exchanges, losing {calm.lost:.1f} {advice.unit}."
        )
    say_list("Assumed" if advice.exact else "Estimated, not exact. Assumed", advice.assumptions)
