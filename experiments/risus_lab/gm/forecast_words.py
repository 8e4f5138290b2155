"""A forecast as sentences and tables, for the terminal and the page alike."""

import math
from typing import NamedTuple

from risus_gym.base.phrases import count
from risus_gym.forecasts.danger import is_a_party, party_name
from risus_gym.forecasts.forecast import Forecast
from risus_gym.forecasts.tally import EncounterTally, Spread, Tally
from risus_gym.scenario.course import Course
from risus_gym.scenario.fighter import usable_cliches
from risus_gym.scenario.model import fighters_of

TYPICAL_PLAY = (
    "Typical fighters use their largest cliché, attack the weakest foe and never volunteer. Only when behind do they "
    "go all-out, pump or spend a Lucky Shot. The party takes the plan that best combines winning with losing nobody."
)
SMALL_POOLS_GAIN = (
    "All-out decides this: it can favour the smaller pool, since each pair of equal dice hits the larger."
)
_LONGEST_NAME = 28
_DECISIVE = 0.3  # a change in the chance to win


class Table(NamedTuple):
    """Rows of text under their headings."""

    headings: list[str]
    rows: list[list[str]]


def chance(share: float | None) -> str:
    """Return a share of the games in whole points. However many were played, they can't show a certainty."""
    if share is None:
        return "-"
    if share >= 0.995:
        return "over 99%"
    return "under 1%" if share <= 0.005 else f"{share:.0%}"


def points(margin: float) -> str:
    """Return a margin such as "±1 point"."""
    rounded = max(0.1, round(100 * margin, 0 if margin >= 0.0095 else 1))
    return f"±{rounded:g} point{'' if rounded == 1 else 's'}"


def _range(spread: Spread) -> str:
    return str(spread.low) if spread.low == spread.high else f"{spread.low} to {spread.high}"


def who_falls(found: Forecast) -> list[tuple[str, float]]:
    """Return each character's chance to fall, and then the chance that all do."""
    everyone = [("everyone", found.all_fall)] if len(found.falls) > 1 else []
    return [*found.falls.items(), *everyone]


def cost_and_length(course: Course, found: Forecast) -> str:
    """Return a sentence on what a win leaves the party, and one on how long it takes."""
    length = f"It takes about {count(round(found.exchanges), 'exchange')}{_seldom_outside(found.length)}."
    if found.left is None:
        return length
    left = f"{found.left.usual} of {found.whole} {found.unit} left{_seldom_outside(found.left, most=found.whole)}"
    who = "those who stand usually have" if is_a_party(course) else f"{party_name(course)} usually has"
    return f"After a win, {who} {left}. {length}" if course.fights else f"At the end, {who} {left}."


def _seldom_outside(spread: Spread, most: float = math.inf) -> str:
    """The ends of a spread, less any that could not be passed."""
    if spread.low == spread.high:
        return ""
    ends = []
    if spread.low > 1:
        ends.append(f"under {spread.low}")
    if spread.high < most:
        ends.append(f"over {spread.high}")
    return f", and seldom {' or '.join(ends)}" if ends else ""


def encounter_by_encounter(found: Forecast) -> Table:
    """Return a row for each encounter of an adventure. The table fits in 80 columns."""
    headings = ["encounter", "reached", "standing", found.unit, "success", "falls", "cost"]
    rows = [_row(number, each) for number, each in enumerate(found.encounters, 1)]
    for row, encounter in zip(rows, found.encounters, strict=True):
        row[1] = "always"  # until a fight could have stopped the party
        if encounter.win is not None:
            break
    return Table(headings, rows)


def _row(number: int, encounter: EncounterTally) -> list[str]:
    name = f"{number}. {encounter.name}"
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME - 1].rstrip() + "…"
    if encounter.strength is None:
        return [name, _brief(0.0), *["-"] * 5]
    arrival = [f"{encounter.standing:.1f}", _range(encounter.strength).replace(" to ", "-")]
    success = encounter.passed if encounter.win is None else encounter.win
    return [
        name,
        _brief(encounter.reached),
        *arrival,
        _brief(success),
        _brief(encounter.someone_falls),
        f"{encounter.lost:.1f}",
    ]


def _brief(share: float | None) -> str:
    return chance(share).replace("over ", ">").replace("under ", "<")


def table_key(found: Forecast) -> str:
    """Return what the columns of `encounter_by_encounter` mean."""
    success = "the chance to win"
    if any(encounter.passed is not None for encounter in found.encounters):
        success += ", or the share who pass a check"
    return (
        f"Standing and {found.unit} are on arrival. Success is {success}. "
        f"Falls is the chance that someone does, and cost is the {found.unit} lost."
    )


def small_pools_gain(course: Course, found: Forecast) -> str | None:
    """Return a sentence if the fight is decided by the side with smaller clichés going all-out, which few expect."""
    if not (calm := found.without_all_out):
        return None
    ours, theirs = (_largest_cliche(course, side) for side in range(2))
    gain = found.win - calm.both.win
    if (gain >= _DECISIVE and ours < theirs) or (-gain >= _DECISIVE and theirs < ours):
        return SMALL_POOLS_GAIN
    return None


def _largest_cliche(course: Course, side: int) -> int:
    fighters = [fighter for fight in course.fights for fighter in fighters_of(fight, side).values()]
    return max(cliche.dice for fighter in fighters for cliche in usable_cliches(fighter))


def all_out_gains(found: Forecast) -> str | None:
    """Return a sentence on what each side gains by going all-out, unless neither may."""
    if not (calm := found.without_all_out):
        return None
    players = _change("their chance to win", calm.players, found)
    foes = _change("it", calm.foes, found)
    return f"By going all-out, the players {players}, and the foes {foes}."


def _change(what: str, holding_back: Tally, going: Tally) -> str:
    if abs(going.win - holding_back.win) <= holding_back.margin:
        return f"hardly change {what}"
    return f"take {what} from {chance(holding_back.win)} to {chance(going.win)}"


def all_out_table(found: Forecast) -> Table | None:
    """Return the forecast beside those in which one side or both hold back, unless neither may go all-out."""
    if not (calm := found.without_all_out):
        return None
    tallies: dict[str, Tally] = {
        "both sides": found,
        "only the players": calm.foes,
        "only the foes": calm.players,
        "nobody": calm.both,
    }
    rows = [[who, chance(its.win), chance(its.someone_falls), f"{its.lost:.1f}"] for who, its in tallies.items()]
    return Table(["who may go all-out", "players win", "someone falls", f"{found.unit} lost"], rows)


def basis(found: Forecast) -> str:
    """Return a sentence on how many games the figures come from, and how good they are."""
    said = f"From {found.games:,} games, good to {points(found.margin)}"
    if found.without_all_out and found.without_all_out.players.games < found.games:
        said += f", or {points(found.without_all_out.players.margin)} where only one side holds back"
    return f"{said}. A range holds 8 games in 10."
