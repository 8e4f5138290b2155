"""The opening sentences of advice."""

from risus_gym.advice.report import Outlook
from risus_gym.fight import Option
from risus_gym.scenario.model import Scenario
from risus_gym.solver.play import Odds
from risus_gym.wording import percent

_NOTABLE_DRAW = 0.005


def chance_to_win(scenario: Scenario, odds: Odds, places: int = 0) -> str:
    goal = f"to survive all {scenario.waves} fights" if scenario.waves > 1 else "to win"
    shown = percent(odds.win, places) if odds.interval is None else _about(odds.win)
    return f"{shown} {goal}" + _both_fall(odds)


def _both_fall(odds: Odds) -> str:
    return f" (and {percent(odds.draw)} that both fall)" if odds.draw >= _NOTABLE_DRAW else ""


def _about(chance: float) -> str:
    return "over 99%" if chance >= 0.995 else "under 1%" if chance < 0.005 else f"about {chance:.0%}"


def _rival(options: tuple[tuple[Option, Odds], ...]) -> tuple[str, Odds] | None:
    """The comparison that a GM cares about: all-out against holding back, or else the runner-up."""
    best = options[0][0]
    attacking = best.label.startswith(("attack", "go all-out"))
    for option, odds in options if attacking else ():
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
        other = percent(rival[1].win, places) if odds.interval is None else _about(rival[1].win)
        sentence += f"{chance_to_win(scenario, odds, places)}, against {other}{_both_fall(rival[1])} if you {rival[0]}."
    else:
        sentence += f"{chance_to_win(scenario, odds)}."
    if best.inappropriate:
        sentence += f" {best.inappropriate} is inappropriate here, so it takes an entertaining, plausible description."
    return sentence
