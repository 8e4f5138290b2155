"""The forecast for typical players, as the page shows it."""

from typing import Any

from risus_gym.forecasts.forecast import forecast_of
from risus_gym.forecasts.tally import EncounterTally
from risus_gym.game.built_in import player
from risus_gym.scenario.adventure import Adventure
from risus_gym.scenario.course import course_of
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.model import Scenario
from risus_lab.gm import forecast_words as words


class _Request(Model):
    adventure: dict[str, Any] | None = None
    scenario: dict[str, Any] | None = None  # in place of an adventure
    ids: list[str]  # of the encounters


def forecast_view(data: Any) -> dict[str, Any]:
    """Return the forecast of an adventure or a scenario, with the figures of each encounter by its id."""
    request = parse(_Request, data)
    course = course_of(parse(Scenario, request.scenario) if request.scenario else parse(Adventure, request.adventure))
    typical = player("typical")
    found = forecast_of(course, (typical, typical))
    all_out = words.all_out_table(found)
    rows = (_encounter(tally, found.unit) for tally in found.encounters)
    return {
        "headline": found.headline,
        "win": words.chance(found.win),
        "worst": found.worst,
        "remarks": list(filter(None, (words.small_pools_gain(course, found), found.plan))),
        "cost": words.cost_and_length(course, found),
        "falls": [
            {"name": name, "share": share, "text": words.chance(share)} for name, share in words.who_falls(found)
        ],
        "encounters": dict(zip(request.ids, rows, strict=False)),
        "all_out_gains": words.all_out_gains(found),
        "all_out": all_out and all_out._asdict(),
        "basis": [words.TYPICAL_PLAY, words.basis(found)],
        "warnings": found.warnings[len(course.warnings) :],
    }


def _encounter(tally: EncounterTally, unit: str) -> dict[str, str]:
    """A few words for the list of encounters, and a sentence for the one that is open."""
    if tally.strength is None:
        return {"brief": "never reached", "sentence": "No party gets this far."}
    low, _, high = tally.strength
    sentence = (
        f"The party gets here {words.chance(tally.reached)} of the time, with "
        if tally.reached < 1
        else "The party has "
    )
    sentence += f"{low if low == high else f'{low} to {high}'} {unit}."
    brief = ""
    if tally.passed is not None:
        brief = f"{words.chance(tally.passed)} pass"
    if tally.win is not None:
        brief = f"{words.chance(tally.win)} win"
        win, falls = words.chance(tally.win), words.chance(tally.someone_falls)
        sentence += f" It wins {win} of the time, and loses someone {falls} of the time."
    return {"brief": brief, "sentence": sentence + (f" It costs about {tally.lost:.1f} {unit}." if brief else "")}
