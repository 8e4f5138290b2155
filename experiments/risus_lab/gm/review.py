"""Why a fight went as it did: every change of score is put down to the dice or to one side's choice."""

from collections.abc import Iterator
from dataclasses import dataclass

from risus_gym.game.fight import Option, Position
from risus_gym.game.hands import roll_awaited
from risus_gym.game.moves import move_of
from risus_lab.gm.session import Session, Step

_NOTICED = 0.0005  # a loss of score that shows at one decimal place
# In a fight that is too large to solve, a glance ahead judges the choices. It cannot be sure of a smaller loss.
_SEEN_AT_A_GLANCE = 0.02
_CHECKED = 2  # so many of the choices that look worst are played out, as for a hint. To do so for all takes a minute


@dataclass(frozen=True)
class Mistake:
    """One of a side's choices that gave up score, with the better one."""

    exchange: int  # the one that it led up to, counting from 1
    chosen: str
    better: str
    cost: float


@dataclass(frozen=True)
class Review:
    """For one side: start + luck + choices + foes_choices + rulings + noise = end."""

    start: float
    luck: float
    choices: float  # never above 0
    foes_choices: float  # never below 0
    rulings: float | None  # the GM's corrections, if there were any
    noise: float  # by which one estimate disagrees with the next; 0 if the fight is solved
    end: float
    made: int  # how many choices the side had
    mistakes: tuple[Mistake, ...]  # the side's own, costliest first
    exact: bool
    over: bool

    def rows(self) -> list[tuple[str, str]]:
        """Return the account in points. Rounding is left with the luck, so that the figures add up as shown."""
        figures = self.start, self.choices, self.foes_choices, self.rulings or 0, self.noise, self.end
        start, choices, foes_choices, rulings, noise, end = (round(1000 * figure) for figure in figures)
        parts = [
            ("Luck: what the dice did", end - start - choices - foes_choices - rulings - noise),
            ("Your choices: given up against the best", choices),
            ("The foe's slips", foes_choices),
        ]
        if self.rulings is not None:
            parts.append(("The GM's changes", rulings))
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
    luck = choices = foes_choices = noise = 0.0
    rulings = []
    mistakes = []
    made = 0
    exchange = 1
    start = before = _score(session, session.start, side)
    exact = session.adviser_for(session.start.fight).exact
    estimated = _estimated_costs(session, side)
    for number, step in enumerate(session.steps):
        after = _score(session, step.after, side)
        change = after - before
        before = after
        if step.event.correction:
            rulings.append(change)
            exact &= step.after.over or session.adviser_for(step.after.fight).exact
        elif step.option is None:
            luck += change
            if roll_awaited(step.before) == "exchange" and step.after is not step.before:
                exchange += 1
        elif step.before.side == side:
            better, cost = estimated.get(number) or _exact_cost(session, step, fall=-change)
            choices -= cost
            noise += change + cost
            made += 1
            if cost >= _NOTICED and move_of(better) != move_of(step.option):  # a hint may give up a trifle, with sense
                mistakes.append(Mistake(exchange, step.option.label, better.label, cost))
        else:
            _, cost = estimated.get(number) or _exact_cost(session, step, fall=change)
            foes_choices += cost
            noise += change - cost
    return Review(
        start=start,
        luck=luck,
        choices=choices,
        foes_choices=foes_choices,
        rulings=sum(rulings) if rulings else None,
        noise=0.0 if exact else noise,
        end=before,
        made=made,
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.cost)),
        exact=exact,
        over=session.position.over,
    )


def _score(session: Session, position: Position, side: int) -> float:
    """The first position and the last have the figures that advice gives for them."""
    if position in (session.start, session.position) and not position.over:
        score = session.adviser_for(position.fight).odds(position).score
    else:
        score = session.score(position)
    return 1 - score if side else score


def _exact_cost(session: Session, step: Step, fall: float) -> tuple[Option, float]:
    """The best option, and what the chosen one gave up. `fall` is how far the chooser's score fell in this step."""
    return session.adviser_for(step.before.fight).valuation.best(step.before), max(0.0, fall)


def _estimated_costs(session: Session, side: int) -> dict[int, tuple[Option, float]]:
    """The same for each choice in an estimated fight, by the number of its step. The side's worst are played out."""
    choices = {
        number: (step, step.option)
        for number, step in enumerate(session.steps)
        if step.option and not session.adviser_for(step.before.fight).exact
    }
    costs = {number: _cost_at_a_glance(session, *choice) for number, choice in choices.items()}
    own = {step.before: costs[number][1] for number, (step, _) in choices.items() if step.before.side == side}
    suspects = sorted(filter(own.get, own), key=lambda position: -own[position])[:_CHECKED]
    for number, (step, chosen) in choices.items():
        if step.before in suspects:
            costs[number] = _cost_by_games(session, step, chosen)
    return costs


def _cost_by_games(session: Session, step: Step, chosen: Option) -> tuple[Option, float]:
    """By the figures that a hint gives."""
    ranked = session.adviser_for(step.before.fight).valuation.ranked(step.before)
    best, top = ranked[0]
    rated = [odds.score for option, odds in ranked if move_of(option) == move_of(chosen)]
    return best, _given_up(step, top.score, rated[0] if rated else session.score(chosen.after))


def _cost_at_a_glance(session: Session, step: Step, chosen: Option) -> tuple[Option, float]:
    """By looking a little ahead, with no games."""
    best = session.adviser_for(step.before.fight).valuation.best(step.before)
    if move_of(best) == move_of(chosen):
        return best, 0.0
    cost = _given_up(step, session.score(best.after), session.score(chosen.after))
    return best, cost if cost >= _SEEN_AT_A_GLANCE else 0.0


def _given_up(step: Step, best: float, chosen: float) -> float:
    """By the side that chose, from two scores of the side listed first."""
    return max(0.0, chosen - best if step.before.side else best - chosen)
