"""How dangerous a fight is, in a word and in the sentence that a GM would say."""

from risus_gym.analysis.tally import Tally
from risus_gym.base.phrases import every_fight, listed, times_in
from risus_gym.scenario.model import Scenario, aggressor_side, wave_count

DANGERS = ("easy", "medium", "hard", "deadly")
_STANDS_OUT = 1.15  # how many times as often as the next character one must fall, to be named
_WORTH_SAYING = 0.1  # a share of undecided games, or a change in the chance to win
_MANY_MORE_FALLS = 0.25  # a change in the chance that someone falls


def danger(tally: Tally) -> str:
    """Return one of `DANGERS`."""
    if tally.win < 0.5 <= tally.someone_falls:  # a party can also lose unhurt, by running out of time
        return "deadly"
    if tally.win < 0.85 or tally.someone_falls >= 0.5:
        return "hard"
    if tally.win < 0.98 or tally.someone_falls >= 0.1:
        return "medium"
    return "easy"


def party_name(scenario: Scenario) -> str:
    """Return "the party", or the name of a fighter who has no allies."""
    return "the party" if scenario.sides.count(0) > 1 else scenario.side_names[0]


def verdict(scenario: Scenario, tally: Tally, under_which_rules: str = "") -> str:
    """Return such as "Hard: the party wins about 2 times in 3, and usually loses someone."."""
    is_stalemate = tally.undecided >= 0.5 and not scenario.rules.round_limit
    word = "Stalemate" if is_stalemate else danger(tally).capitalize()
    return f"{word}{under_which_rules}: {_outcome(scenario, tally)}.{_if_undecided(scenario, tally)}"


def headline(scenario: Scenario, tally: Tally, by_the_book: Tally | None) -> str:
    """Return the `verdict`. Few tables have heard of all-out, so it gives the book's too if that differs much."""
    if by_the_book is None or not _differ_much(tally, by_the_book):
        return verdict(scenario, tally)
    with_it = verdict(scenario, tally, " with the all-out house rule")
    return f"{with_it} {verdict(scenario, by_the_book, ' by the book')}"


def _differ_much(one: Tally, other: Tally) -> bool:
    more_wins = abs(one.win - other.win) - one.margin
    more_falls = abs(one.someone_falls - other.someone_falls) - one.margin
    return more_wins >= _WORTH_SAYING or more_falls >= _MANY_MORE_FALLS


def _outcome(scenario: Scenario, tally: Tally) -> str:
    fights = wave_count(scenario)
    wins = f"wins {every_fight(fights)}" if fights > 1 else "wins"
    said = f"{party_name(scenario)} {wins} {times_in(tally.win)}"
    if scenario.sides.count(0) == 1:
        return said
    joint = "but" if tally.win >= 0.85 and tally.someone_falls >= 0.5 else "and"
    return f"{said}, {joint} {_who_falls(tally)}"


def _if_undecided(scenario: Scenario, tally: Tally) -> str:
    if tally.undecided < _WORTH_SAYING:
        return ""
    cause = "Time runs out" if scenario.rules.round_limit else "The fight drags on without end"
    loser = party_name(scenario) if aggressor_side(scenario) == 0 else scenario.side_names[1]
    return f" {cause} {times_in(tally.undecided)}, which counts as a loss for {loser}."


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
