"""The headline of advice."""

from collections.abc import Iterable, Iterator, Sequence

from risus_gym.analysis.report import Outlook
from risus_gym.base.phrases import every_fight, listed, percent
from risus_gym.game.fight import Option
from risus_gym.scenario.model import Scenario, wave_count
from risus_gym.solver.play import Odds

MOST_WORDS = 30
_NOTABLE_DRAW = 0.005
_NOTABLE_ALL_OUT = 0.15  # the change of score that the house rule must make, to be mentioned


def chance_to_win(scenario: Scenario, odds: Odds, places: int = 0) -> str:
    """Return a phrase such as "35% to win", with any notable chance that both sides fall."""
    goal = f"to survive {every_fight(wave_count(scenario))}" if wave_count(scenario) > 1 else "to win"
    return f"{win_text(odds, places)} {goal}" + _both_fall(odds)


def win_text(odds: Odds, places: int) -> str:
    """Return the chance to win, to so many decimal places. An estimate is kept vague, as it can't show a certainty."""
    if odds.interval is None:
        return percent(odds.win, places)
    if odds.win >= 0.995:
        return "over 99%"
    if odds.win < 0.005:
        return "under 1%"
    return f"about {odds.win:.0%}"


def shows_draws(rows: Iterable[Odds]) -> bool:
    """Whether a table needs a column for both falling."""
    return any(odds.draw >= _NOTABLE_DRAW / 10 for odds in rows)


def equally_good(one: Odds, other: Odds) -> bool:
    """Whether two options are too close to tell apart, by the figures that are shown or by an estimate's ranges."""
    if one.interval and other.interval:
        return one.interval[0] <= other.score <= one.interval[1] and other.interval[0] <= one.score <= other.interval[1]
    same_figures = win_text(one, 1) + _both_fall(one) == win_text(other, 1) + _both_fall(other)
    return same_figures or abs(one.score - other.score) < 0.0005


def rival_of(ranked: Sequence[tuple[Option, Odds]]) -> tuple[Option, Odds] | None:
    """The comparison that a GM cares about: all-out against holding back, or else the runner-up."""
    best = ranked[0][0]
    others = ranked[1:]
    opposite = [pair for pair in others if _is_attack(best) and _is_attack(pair[0]) and pair[0].all_out != best.all_out]
    return next(iter(opposite or others), None)


def instead_of(best: Option, other: Option) -> str:
    """Return the words for another option, after those for the best."""
    if _is_attack(best) and _is_attack(other) and best.all_out != other.all_out:
        return "go all-out" if other.all_out else "hold back this time"
    return other.label


def headline(scenario: Scenario, odds: Odds, outlooks: Sequence[Outlook], without_all_out: Odds | None) -> str:
    """Return the fullest telling of the best move that is short enough. What it leaves out is in the outlooks."""
    remark = ""
    if without_all_out and abs(without_all_out.score - odds.score) >= _NOTABLE_ALL_OUT:
        remark = f" {without_all_out_label(scenario)}: {win_text(without_all_out, 0)}."
    tellings = (
        _before_initiative(scenario, odds, outlooks, remark)
        if len(outlooks) > 1
        else (telling + remark for telling in _verdicts(scenario, outlooks[0]))
    )
    every = list(tellings)
    return next((telling for telling in every if len(telling.split()) <= MOST_WORDS), every[-1])


def heading(outlook: Outlook) -> str:
    """What stands above an outlook's options: how the fight has come to them, and whose they are."""
    chance = "" if outlook.chance is None else f" ({percent(outlook.chance)} of the time)"
    title = f"{outlook.title}{chance}. " if outlook.title else ""
    return title + _expected(outlook) + outlook.prompt


def without_all_out_label(scenario: Scenario) -> str:
    """Return the words that bring in a fight's odds with no all-out."""
    return "By the book, without all-out" if scenario.rules.has_the_books_dice else "Without all-out"


def plan_text(outlook: Outlook) -> str:
    """Return the sentence on how to form the team, or "" if teaming up is not best."""
    return f"To form the team, {listed(outlook.plan)}." if outlook.plan else ""


def _expected(outlook: Outlook) -> str:
    return "".join(f"Expect {move}. " for move in outlook.expected)


def _both_fall(odds: Odds) -> str:
    return f" (and {percent(odds.draw)} that both fall)" if odds.draw >= _NOTABLE_DRAW else ""


def _is_attack(option: Option) -> bool:
    return option.action == "attack"


def _before_initiative(scenario: Scenario, odds: Odds, outlooks: Sequence[Outlook], remark: str) -> Iterator[str]:
    opening = f"{scenario.side_names[0]}: {chance_to_win(scenario, odds)} before initiative.{remark}"
    lines = [
        f"{outlook.title.partition(',')[0]}, {outlook.options[0][0].label}: {win_text(outlook.odds, 0)}."
        + _description(outlook.options[0][0])
        if outlook.options
        else f"{outlook.title.partition(',')[0]}: {win_text(outlook.odds, 0)}."
        for outlook in outlooks
    ]
    yield "\n".join([opening, *lines])
    yield "\n".join([opening, lines[0]])


def _verdicts(scenario: Scenario, outlook: Outlook) -> Iterator[str]:
    """What to do, and what it is worth: each telling is shorter than the last."""
    expected = _expected(outlook)
    if not outlook.options:
        chances = f"{scenario.side_names[0]}: {chance_to_win(scenario, outlook.odds)}"
        yield from (f"{start}{chances}; nothing to choose before the next roll." for start in (expected, ""))
        return
    best, odds = outlook.options[0]
    then = "then " if expected else ""
    move = f"{expected}{outlook.decider}, {then}{best.label}: "
    worth = f"{chance_to_win(scenario, odds)}."
    ending = _description(best)
    compared = _compared(scenario, outlook.options) or worth
    yield move + compared + ending
    yield move + worth + ending
    if expected:
        yield f"{outlook.decider}, when the foe has moved as expected, {best.label}: {worth}{ending}"


def _compared(scenario: Scenario, ranked: Sequence[tuple[Option, Odds]]) -> str | None:
    (best, odds), rival = ranked[0], rival_of(ranked)
    if not rival:
        return None
    other, its = rival
    instead = instead_of(best, other)
    if equally_good(odds, its):
        return f"{chance_to_win(scenario, odds)}. The odds are equal if you {instead}."
    places = int(percent(odds.win) == percent(its.win))
    return (
        f"{chance_to_win(scenario, odds, places)}, against {win_text(its, places)}{_both_fall(its)} if you {instead}."
    )


def _description(option: Option) -> str:
    return f" {option.inappropriate} is inappropriate here: describe it well." if option.inappropriate else ""
