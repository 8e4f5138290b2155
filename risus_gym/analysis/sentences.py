"""The opening sentences of advice."""

from collections.abc import Iterable

from risus_gym.analysis.report import Outlook
from risus_gym.base.phrases import percent
from risus_gym.game.fight import Option, action_of
from risus_gym.scenario.model import Scenario, wave_count
from risus_gym.solver.play import Odds

_NOTABLE_DRAW = 0.005


def chance_to_win(scenario: Scenario, odds: Odds, places: int = 0) -> str:
    goal = f"to survive all {wave_count(scenario)} fights" if wave_count(scenario) > 1 else "to win"
    return f"{win_text(odds, places)} {goal}" + _both_fall(odds)


def win_text(odds: Odds, places: int) -> str:
    """An estimate is kept vague: a sample that was never won doesn't show that winning is impossible."""
    if odds.interval is None:
        return percent(odds.win, places)
    return "over 99%" if odds.win >= 0.995 else "under 1%" if odds.win < 0.005 else f"about {odds.win:.0%}"


def shows_draws(rows: Iterable[Odds]) -> bool:
    """Whether a table needs a column for both falling."""
    return any(odds.draw >= _NOTABLE_DRAW / 10 for odds in rows)


def _both_fall(odds: Odds) -> str:
    return f" (and {percent(odds.draw)} that both fall)" if odds.draw >= _NOTABLE_DRAW else ""


def _rival(options: tuple[tuple[Option, Odds], ...]) -> tuple[str, Odds] | None:
    """The comparison that a GM cares about: all-out against holding back, or else the runner-up."""
    best = options[0][0]
    is_attack = action_of(best) == "attack"
    for option, odds in options if is_attack else ():
        if option.all_out != best.all_out:
            return "go all-out" if option.all_out else "hold back this time", odds
    return (options[1][0].label, options[1][1]) if len(options) > 1 else None


def verdict(scenario: Scenario, outlook: Outlook, who: str) -> str:
    """What to do, and what it is worth."""
    expected = "".join(f"Expect {move}. " for move in outlook.expected)
    if not outlook.options:
        return f"{expected}{who}: {chance_to_win(scenario, outlook.odds)}; nothing to choose before the next roll."
    best, odds = outlook.options[0]
    sentence = f"{expected}{who}, {'then ' * bool(expected)}{best.label}: "
    if rival := _rival(outlook.options):
        places = int(percent(odds.win) == percent(rival[1].win))
        other = win_text(rival[1], places)
        sentence += f"{chance_to_win(scenario, odds, places)}, against {other}{_both_fall(rival[1])} if you {rival[0]}."
    else:
        sentence += f"{chance_to_win(scenario, odds)}."
    if best.inappropriate:
        sentence += f" {best.inappropriate} is inappropriate here, so it takes an entertaining, plausible description."
    return sentence
