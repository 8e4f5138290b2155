"""How dangerous a fight is, in a word and in the sentence that a GM would say."""

from risus_gym.analysis.tally import Tally
from risus_gym.base.phrases import every_fight, listed, times_in
from risus_gym.scenario.model import Scenario, wave_count

DANGERS = ("easy", "medium", "hard", "deadly")
_STANDS_OUT = 1.15  # how many times as often as the next character one must fall, to be named


def danger(tally: Tally) -> str:
    """Return one of `DANGERS`."""
    if tally.win < 0.5:
        return "deadly"
    if tally.win < 0.85 or tally.someone_falls >= 0.5:
        return "hard"
    if tally.win < 0.98 or tally.someone_falls >= 0.1:
        return "medium"
    return "easy"


def verdict(scenario: Scenario, tally: Tally) -> str:
    """Return a sentence such as "Hard: the party wins about 2 times in 3, and usually loses someone."."""
    is_alone = len(tally.falls) == 1
    who = scenario.side_names[0] if is_alone else "the party"
    fights = wave_count(scenario)
    wins = f"wins {every_fight(fights)}" if fights > 1 else "wins"
    joint = "but" if tally.win >= 0.85 and tally.someone_falls >= 0.5 else "and"
    cost = "" if is_alone else f", {joint} {_who_falls(tally)}"
    return f"{danger(tally).capitalize()}: {who} {wins} {times_in(tally.win)}{cost}."


def _who_falls(tally: Tally) -> str:
    if tally.someone_falls < 0.02:
        return "hardly ever loses anyone"
    if tally.all_fall >= 0.6:
        return "is usually wiped out"
    if tally.someone_falls >= 0.95:
        losses = "nearly always loses someone"
    elif tally.someone_falls >= 0.6:
        losses = "usually loses someone"
    else:
        losses = f"loses someone {times_in(tally.someone_falls)}"
    # Everyone falls in a rout, so only the other games say who is at risk.
    risks = {name: chance - tally.all_fall for name, chance in tally.falls.items()}
    likeliest = [name for name, risk in risks.items() if risk * _STANDS_OUT >= max(risks.values())]
    if len(likeliest) > 2 or len(likeliest) == len(risks):
        return losses
    return f"{losses}, most often {listed(likeliest, 'or')}"
