"""What advice consists of."""

from dataclasses import asdict, dataclass, field
from typing import Any

from risus_gym.game.fight import Option, Position
from risus_gym.solver.play import Odds


@dataclass(frozen=True)
class Outlook:
    """The next decision of the side listed first, in one way that the fight can open."""

    title: str  # "Going first" or "Going second" before initiative, else empty
    chance: float | None  # of this opening, where it is known
    odds: Odds  # of the fight, if it opens so
    expected: tuple[str, ...]  # what the foe is expected to do before the decision
    prompt: str  # the decision, in a few words
    options: tuple[tuple[Option, Odds], ...]  # pairs of an `Option` and its `Odds`, best first; none if dice come first
    position: Position = field(repr=False)  # in which that decision is made
    decider: str  # the name of whoever makes it
    plan: tuple[str, ...]  # how to form the team, if teaming up is best


@dataclass(frozen=True)
class Advice:
    """The best move with its odds and its reasons. Everything is for the side listed first."""

    headline: str  # the best move and its odds, in a sentence
    odds: Odds  # of the whole fight
    exact: bool  # whether the fight was solved, and not estimated
    outlooks: tuple[Outlook, ...]  # an `Outlook` for each way that the fight can open, such as going first or second
    without_all_out: Odds | None  # the odds by the book; None if that is the rule already, or the foe cannot play so
    unit: str  # what `Odds.lost` counts: "dice" or "health"
    assumptions: tuple[str, ...]  # as sentences
    warnings: tuple[str, ...]  # as sentences
    why: str = ""  # the reason for the best move, in the first outlook that has options

    def to_dict(self) -> dict[str, Any]:
        """Return what `risus advise --json` prints: these fields, with `score` and those of `Odds` in place of `odds`.

        It also has the first outlook's `options`. An option has its `label`, its odds, `all_out` and `inappropriate`.
        If there is nothing to choose before the next roll, the only option is "wait for the dice".
        """
        outlooks = [
            {
                "title": o.title,
                "chance": o.chance,
                **odds_dict(o.odds),
                "expected": list(o.expected),
                "prompt": o.prompt,
                "plan": list(o.plan),
            }
            | {"options": [_option(option, odds) for option, odds in o.options] or [_waiting(o)]}
            for o in self.outlooks
        ]
        return {
            "headline": self.headline,
            "why": self.why,
            **odds_dict(self.odds),
            "exact": self.exact,
            "unit": self.unit,
            "options": outlooks[0]["options"],
            "outlooks": outlooks,
            "without_all_out": self.without_all_out and odds_dict(self.without_all_out),
            "assumptions": list(self.assumptions),
            "warnings": list(self.warnings),
        }


def odds_dict(odds: Odds) -> dict[str, Any]:
    """Return odds as JSON data, with their score."""
    return {"score": odds.score, **asdict(odds)}


def _option(option: Option, odds: Odds) -> dict[str, Any]:
    return {
        "label": option.label,
        **odds_dict(odds),
        "all_out": option.all_out,
        "inappropriate": option.inappropriate,
    }


def _waiting(outlook: Outlook) -> dict[str, Any]:
    return {"label": "wait for the dice", **odds_dict(outlook.odds), "all_out": False, "inappropriate": None}
