"""Advice on a scenario, as the page shows it."""

from typing import Any

from risus_gym.analysis.assumptions import apart_by_default
from risus_gym.analysis.sentences import heading, plan_text
from risus_gym.base.phrases import percent
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario, allows_all_out
from risus_lab.gm.web.controls import in_page_words
from risus_lab.gm.web.figures import options_shown
from risus_lab.gm.web.kept import kept_fight


def estimate(data: Any) -> dict[str, Any]:
    """Advice without a long wait. It is `provisional` if waiting would improve it, and says if an `aside_follows`."""
    return advice(data, hurry=True)


def advice(data: Any, hurry: bool = False) -> dict[str, Any]:
    """Return the advice for a scenario, given as plain data. In a `hurry` it may be provisional."""
    with kept_fight(parse(Scenario, data), hurry) as kept:
        aside_follows = hurry and not kept.adviser().exact and allows_all_out(kept.fight.scenario)
        given = kept.advice(with_aside=not aside_follows)
    on_cards = tuple(warning for fighter in kept.fight.scenario.fighters for warning in fighter.sheet.warnings)
    outlooks = [
        {
            "title": outlook.title + ("" if outlook.chance is None else f" ({percent(outlook.chance)} of the time)"),
            "prompt": outlook.prompt,
            "heading": heading(outlook),
            "possible": outlook.chance != 0,
            "plan": plan_text(outlook),
            "options": options_shown(outlook.position, outlook.options),
        }
        for outlook in given.outlooks
    ]
    return {
        "headline": given.headline,
        "why": given.why,
        "all_out": allows_all_out(kept.fight.scenario),
        "apart": list(apart_by_default(kept.fight.scenario)),
        "exact": given.exact,
        "provisional": kept.provisional,
        "aside_follows": aside_follows,
        "outlooks": outlooks,
        "assumptions": given.assumptions,
        "warnings": given.warnings,
        "beyond_sheets": [in_page_words(warning) for warning in given.warnings if not warning.endswith(on_cards)],
    }


def solve(data: Any) -> dict[str, Any]:
    """Answer once the fight's odds are no longer provisional."""
    with kept_fight(parse(Scenario, data)) as kept:
        return {"exact": kept.adviser().exact}
