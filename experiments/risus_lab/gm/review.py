"""Why a fight went as it did: every change of score is put down to the dice or to one side's choice."""

from collections.abc import Iterator
from dataclasses import dataclass

from risus_gym.game.fight import Option
from risus_gym.game.hands import roll_awaited
from risus_gym.game.moves import move_of
from risus_lab.gm.session import Session, Step, score

_NOTICED = 0.0005  # a loss of score that shows at one decimal place


@dataclass(frozen=True)
class Mistake:
    """One of a side's choices that gave up score, with the better one."""

    exchange: int  # the one that it led up to, counting from 1
    chosen: str
    better: str
    cost: float


@dataclass(frozen=True)
class Review:
    """For one side: start + luck + choices + foes_choices + noise = end."""

    start: float
    luck: float
    choices: float  # never above 0
    foes_choices: float  # never below 0
    noise: float  # by which one estimate disagrees with the next; 0 if the fight is solved
    end: float
    made: int  # how many choices the side had
    mistakes: tuple[Mistake, ...]  # the side's own, costliest first
    exact: bool
    over: bool

    def rows(self) -> list[tuple[str, str]]:
        """Return the account in points. Rounding is left with the luck, so that the figures add up as shown."""
        start, choices, foes_choices, noise, end = (
            round(1000 * part) for part in (self.start, self.choices, self.foes_choices, self.noise, self.end)
        )
        parts = [
            ("Luck: what the dice did", end - start - choices - foes_choices - noise),
            ("Your choices: given up against the best", choices),
            ("The foe's slips", foes_choices),
        ]
        if not self.exact:
            parts.append(("Error in the estimates", noise))
        return [
            ("At the start, with best play", f"{start / 10:.1f}"),
            *((name, f"{tenths / 10:+.1f}" if tenths else "0.0") for name, tenths in parts),
            ("The result" if self.over else "Where you stopped", f"{end / 10:.1f}"),
        ]

    def remarks(self) -> Iterator[str]:
        """Yield a sentence or two on the side's choices."""
        if not self.made:
            yield "You made no choices."
        elif not self.mistakes:
            yield "None of your choices gave anything up."
        else:
            worst = self.mistakes[0]
            yield (
                f"Choices that gave something up: {len(self.mistakes)} of {self.made}. The costliest, before exchange "
                f"{worst.exchange}, was to {worst.chosen}: it was {100 * worst.cost:.1f} points better to "
                f"{worst.better}."
            )


def review(session: Session, side: int) -> Review:
    """Account for a side's score, from the start of a session to where it stands."""
    adviser = session.adviser
    positions = [session.start, *(step.after for step in session.steps)]
    shown = (session.start, session.position)  # these two have the figures that advice gives for them
    figures = [adviser.odds(at).score if at in shown and not at.over else score(adviser, at) for at in positions]
    scores = [1 - figure if side else figure for figure in figures]
    luck = choices = foes_choices = noise = 0.0
    mistakes = []
    made = 0
    exchange = 1
    for step, before, after in zip(session.steps, scores, scores[1:], strict=False):
        if step.option is None:
            luck += after - before
            if roll_awaited(step.before) == "exchange" and step.after is not step.before:
                exchange += 1
            continue
        own = step.before.side == side
        if adviser.exact:
            better = adviser.valuation.best(step.before)
            cost = max(0.0, before - after if own else after - before)
        else:
            better, cost = _estimated_cost(session, step, step.option)
            noise += after - before - (-cost if own else cost)
        if not own:
            foes_choices += cost
            continue
        choices -= cost
        made += 1
        if cost >= _NOTICED and move_of(better) != move_of(step.option):  # a hint may give up a trifle, with good sense
            mistakes.append(Mistake(exchange, step.option.label, better.label, cost))
    costliest = tuple(sorted(mistakes, key=lambda mistake: -mistake.cost))
    return Review(
        scores[0], luck, choices, foes_choices, noise, scores[-1], made, costliest, adviser.exact, session.position.over
    )


def _estimated_cost(session: Session, step: Step, chosen: Option) -> tuple[Option, float]:
    """By the figures that a hint gives, so that following the hints costs nothing."""
    ranked = session.adviser.valuation.ranked(step.before)
    best, top = ranked[0]
    rated = [odds.score for option, odds in ranked if move_of(option) == move_of(chosen)]
    given_up = top.score - (rated[0] if rated else score(session.adviser, chosen.after))
    return best, max(0.0, -given_up if step.before.side else given_up)
