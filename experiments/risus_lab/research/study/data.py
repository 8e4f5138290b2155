"""The findings as CSV. Chances and scores are fractions."""

from collections.abc import Iterable, Sequence

from risus_gym.base.files import csv_text
from risus_lab.research.study.claims import foes
from risus_lab.research.study.findings import Findings
from risus_lab.research.study.party_claims import side
from risus_lab.research.study.scope import written
from risus_lab.research.study.thumbs import THUMBS

_WAYS = ("never", "best", "always", "tip")
_MEASURES = ("win", "draw", "exchanges", "winner_loses")


def _csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def tidy(cell: object) -> object:
        return round(round(cell, 11), 6) + 0.0 if isinstance(cell, float) else cell

    return csv_text([headings, *([tidy(cell) for cell in row] for row in rows)])


def pairs_csv(found: Findings) -> str:
    """Return a row for each pair of lone clichés."""
    columns = [(way, measure) for way in _WAYS for measure in _MEASURES]
    return _csv(
        ["your_dice", "foe_dice", "gain", *(f"{way}_{measure}" for way, measure in columns)],
        (
            [*at, pair.gain, *(getattr(getattr(pair, way), measure) for way, measure in columns)]
            for at, pair in found.pairs.items()
        ),
    )


def players_csv(found: Findings) -> str:
    """Return a row for each starting character, foe and rule on who may go all-out."""
    return _csv(
        ["character", "foes", "all_out", "win", "draw", "exchanges"],
        (
            [f"build {written(met.starter)}", f"against {foes(met.waves)}", who, end.win, end.draw, end.exchanges]
            for met in found.encounters
            for who, end in met.outcomes.items()
        ),
    )


def parties_csv(found: Findings) -> str:
    """Return a row for each party's fight and rule on who may go all-out."""
    return _csv(
        ["party", "foes", "kind", "all_out", "win", "draw", "exchanges"],
        (
            [
                f"party {side(fight.party)}",
                f"against {side(fight.foes)}",
                fight.kind,
                way,
                odds.win,
                odds.draw,
                odds.exchanges,
            ]
            for fight in found.parties
            for way, odds in fight.odds.items()
        ),
    )


def thumbs_csv(found: Findings) -> str:
    """Return a row for each rule of thumb, best first."""
    return _csv(
        ["rule", "mean_cost", *found.group_costs, "worst_cost"],
        (
            [
                str(thumb),
                found.costs[thumb],
                *(costs[thumb] for costs in found.group_costs.values()),
                max(trial.costs[thumb] for trial in found.trials),
            ]
            for thumb in sorted(THUMBS, key=lambda thumb: round(found.costs[thumb], 9))
        ),
    )


def variants_csv(found: Findings) -> str:
    """Return a row for each pair of lone clichés under each variant of the rules."""
    return _csv(
        ["variant", "your_dice", "foe_dice", "gain"],
        ([change.variant.title, *at, gain] for change in found.changes for at, gain in change.gains.items()),
    )
