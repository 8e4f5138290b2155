"""How dangerous a fight is, in a word and in the sentence that a GM would say."""

from risus_gym.base.phrases import every_fight, listed, percent, times_in
from risus_gym.forecasts.tally import EncounterTally, Tally
from risus_gym.scenario.character import known_as
from risus_gym.scenario.course import Course
from risus_gym.scenario.model import Scenario, aggressor_side

DANGERS = ("easy", "medium", "hard", "deadly")
_STANDS_OUT = 1.15  # how many times as often as the next character one must fall, to be named
_WORTH_SAYING = 0.1  # a share of undecided games, or a change in the chance to win
_HARDLY_EVER = 0.005
_NEXT_TO_NOTHING = 0.05  # dice or health
_MANY_MORE_FALLS = 0.25  # a change in the chance that someone falls


def danger(tally: Tally) -> str:
    """Return one of `DANGERS`."""
    is_beaten = tally.someone_falls >= 0.5 or tally.loss - tally.undecided >= 0.5  # and has not just run out of time
    if tally.win < 0.5 and is_beaten:
        return "deadly"
    if tally.win < 0.85 or tally.someone_falls >= 0.5:
        return "hard"
    if tally.win < 0.98 or tally.someone_falls >= 0.1:
        return "medium"
    return "easy"


def is_a_party(course: Course) -> bool:
    """Whether the side listed first is ever more than one fighter."""
    return len(course.party) > 1 or any(fight.sides.count(0) > 1 for fight in course.fights)


def party_name(course: Course) -> str:
    """Return "the party", or the name of a fighter who has no allies."""
    return "the party" if is_a_party(course) else known_as(course.party[0])


def verdict(course: Course, tally: Tally, under_which_rules: str = "") -> str:
    """Return such as "Hard: the party wins about 2 times in 3, and usually loses someone."."""
    if not course.fights:
        return f"Easy: there is no fight, so {party_name(course)} always gets through."
    deadliest = _deadliest_fight(course, tally)
    is_stalemate = tally.undecided >= 0.5 and not deadliest.rules.round_limit
    word = "Stalemate" if is_stalemate else danger(tally).capitalize()
    return f"{word}{under_which_rules}: {_outcome(course, tally)}.{_if_undecided(course, deadliest, tally)}"


def headline(course: Course, tally: Tally, by_the_book: Tally | None) -> str:
    """Return the `verdict`. Few tables have heard of all-out, so it gives the book's too if that differs much."""
    if by_the_book is None or not _differ_much(tally, by_the_book):
        return verdict(course, tally)
    with_it = verdict(course, tally, " with the all-out house rule")
    without_it = " by the book" if all(fight.rules.has_the_books_dice for fight in course.fights) else " without it"
    return f"{with_it} {verdict(course, by_the_book, without_it)}"


def worst_encounters(tally: Tally, unit: str) -> str:
    """Return a sentence on the encounter that costs most, and one on where parties die. A lone fight has none."""
    if len(tally.encounters) == 1:
        return ""
    costliest = max(tally.encounters, key=lambda each: each.lost or 0)
    if (costliest.lost or 0) < _NEXT_TO_NOTHING:
        return f"No encounter costs any {unit} to speak of."
    costs = f"Encounter {_called(tally, costliest)} costs most: about {costliest.lost:.1f} {unit}."
    deadliest = max(tally.encounters, key=lambda each: each.ends_here)
    if deadliest.ends_here < _HARDLY_EVER:
        return f"{costs} Hardly any party is stopped anywhere."
    where = "there too" if deadliest is costliest else f"at encounter {_called(tally, deadliest)}"
    return f"{costs} Parties are beaten most often {where}: {percent(deadliest.ends_here)} of all that set out."


def _called(tally: Tally, encounter: EncounterTally) -> str:
    number = next(number for number, each in enumerate(tally.encounters, 1) if each is encounter)
    return f"{number} ({encounter.name})"


def _deadliest_fight(course: Course, tally: Tally) -> Scenario:
    losses = [fight.reached * (1 - (fight.win or 0)) for fight in tally.fights]
    return course.fights[losses.index(max(losses))]


def _differ_much(one: Tally, other: Tally) -> bool:
    more_wins = abs(one.win - other.win) - one.margin
    more_falls = abs(one.someone_falls - other.someone_falls) - one.margin
    return more_wins >= _WORTH_SAYING or more_falls >= _MANY_MORE_FALLS


def _outcome(course: Course, tally: Tally) -> str:
    fights = len(course.fights)
    wins = f"wins {every_fight(fights)}" if fights > 1 else "wins"
    said = f"{party_name(course)} {wins} {times_in(tally.win)}"
    if not is_a_party(course):
        return said
    joint = "but" if tally.win >= 0.85 and tally.someone_falls >= 0.5 else "and"
    return f"{said}, {joint} {_who_falls(tally)}"


def _if_undecided(course: Course, fight: Scenario, tally: Tally) -> str:
    if tally.undecided < _WORTH_SAYING:
        return ""
    cause = "Time runs out" if fight.rules.round_limit else "The fight drags on without end"
    loser = party_name(course) if aggressor_side(fight) == 0 else fight.side_names[1]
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
