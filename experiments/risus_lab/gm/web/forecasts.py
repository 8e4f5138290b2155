"""The forecast for typical players, as the page shows it."""

from typing import Any

from risus_gym.forecasts.forecast import Forecast, forecast_of
from risus_gym.game.built_in import player
from risus_gym.scenario.course import Course, course_of
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario
from risus_lab.gm import forecast_words as words


def forecast_view(data: Any) -> dict[str, Any]:
    """Return the forecast of a scenario, given as plain data."""
    course = course_of(parse(Scenario, data))
    typical = player("typical")
    found = forecast_of(course, (typical, typical))
    all_out = words.all_out_table(found)
    return {
        "headline": found.headline,
        "remarks": list(filter(None, (words.small_pools_gain(course, found), found.plan))),
        "cost": words.cost_and_length(course, found),
        "falls": [
            {"name": name, "share": share, "text": words.chance(share)} for name, share in words.who_falls(found)
        ],
        "unit": found.unit,
        "fights": _fights(course, found),
        "all_out_gains": words.all_out_gains(found),
        "all_out": all_out and all_out._asdict(),
        "basis": [words.TYPICAL_PLAY, words.basis(found)],
        "warnings": found.warnings[len(course.warnings) :],
    }


def _fights(course: Course, found: Forecast) -> list[dict[str, Any]]:
    return [
        {
            "foes": stage.name,
            "reached": words.chance(fight.reached),
            "win": words.chance(fight.win),
            "strength": fight.strength and fight.strength._asdict(),
        }
        for stage, fight in zip(course.stages, found.fights, strict=True)
    ]
