"""The forecast for typical players, as the page shows it."""

from typing import Any

from risus_gym.analysis.forecast import Forecast, forecast
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario
from risus_lab.gm import forecast_words as words


def forecast_view(data: Any) -> dict[str, Any]:
    """Return the forecast of a scenario, given as plain data."""
    scenario = parse(Scenario, data)
    found = forecast(scenario)
    all_out = words.all_out_table(found)
    return {
        "headline": found.headline,
        "remarks": list(filter(None, (words.small_pools_gain(scenario, found), found.plan))),
        "cost": words.cost_and_length(scenario, found),
        "falls": [
            {"name": name, "share": share, "text": words.chance(share)} for name, share in words.who_falls(found)
        ],
        "unit": found.unit,
        "fights": _fights(scenario, found),
        "all_out_gains": words.all_out_gains(found),
        "all_out": all_out and all_out._asdict(),
        "basis": [words.TYPICAL_PLAY, words.basis(found)],
        "warnings": found.warnings[len(scenario.warnings) :],
    }


def _fights(scenario: Scenario, found: Forecast) -> list[dict[str, Any]]:
    return [
        {
            "foes": foes,
            "reached": words.chance(fight.reached),
            "win": words.chance(fight.win),
            "strength": fight.strength and fight.strength._asdict(),
        }
        for foes, fight in zip(words.foes_by_fight(scenario), found.fights, strict=True)
    ]
