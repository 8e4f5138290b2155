"""Advice on a scenario, as the page shows it."""

from typing import Any

from risus_gym.analysis.assumptions import apart_by_default
from risus_gym.analysis.sentences import heading, win_text
from risus_gym.base.phrases import percent
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario, allows_all_out
from risus_lab.gm.web.answers.figures import options_shown, plan_shown
from risus_lab.gm.web.answers.kept import kept_fight
from risus_lab.gm.web.document.controls import in_page_words


def estimate(data: Any) -> dict[str, Any]:
    """Advice without a long wait. It is `provisional` if waiting would improve it, and says if an `aside_follows`."""
    return advice(data, hurry=True)


def advice(data: Any, hurry: bool = False) -> dict[str, Any]:
    """Return the advice for a scenario, given as plain data. In a `hurry` it may be provisional."""
    with kept_fight(parse(Scenario, data), hurry) as kept:
        aside_follows = hurry and not kept.adviser().exact and allows_all_out(kept.fight.scenario)
        given = kept.advice(with_aside=not aside_follows)
        adviser = kept.adviser()
        plans = [plan_shown(adviser, at.position, at.options[0][0]) if at.options else None for at in given.outlooks]
    on_sheets = tuple(warning for fighter in kept.fight.scenario.fighters for warning in fighter.sheet.warnings)
    outlooks = [
        {
            "title": outlook.title + ("" if outlook.chance is None else f" ({percent(outlook.chance)} of the time)"),
            "prompt": outlook.prompt,
            "heading": heading(outlook),
            "possible": outlook.chance != 0,
            "plan": plan["text"] if plan else "",
            "options": options_shown(outlook.position, outlook.options),
        }
        for outlook, plan in zip(given.outlooks, plans, strict=True)
    ]
    return {
        "headline": given.headline,
        "why": given.why,
        "all_out": allows_all_out(kept.fight.scenario),
        "apart": list(apart_by_default(kept.fight.scenario)),
        "win": win_text(given.odds, 0),
        "exact": given.exact,
        "provisional": kept.provisional,
        "aside_follows": aside_follows,
        "outlooks": outlooks,
        "assumptions": given.assumptions,
        "warnings": given.warnings,
        "beyond_sheets": [in_page_words(warning) for warning in given.warnings if not warning.endswith(on_sheets)],
    }


def solve(data: Any) -> dict[str, Any]:
    """Answer once the fight's odds are no longer provisional."""
    with kept_fight(parse(Scenario, data)) as kept:
        return {"exact": kept.adviser().exact}
