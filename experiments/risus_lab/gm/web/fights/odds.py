"""The advice on a fight in progress, which catches up with its moves, and the review at its end."""

from typing import Annotated, Any

from pydantic import Field

from risus_gym.analysis.why import why
from risus_gym.base.errors import RisusError
from risus_gym.game.moves import Move, option_for
from risus_gym.scenario.fields import parse
from risus_gym.solver.play import Odds
from risus_lab.gm.review import review
from risus_lab.gm.session import seen_by
from risus_lab.gm.web.answers.figures import odds_shown, options_shown, outcomes_shown, plan_shown
from risus_lab.gm.web.document.model import Side
from risus_lab.gm.web.fights.playing import MAX_EVENTS, Played, replayed


class _OddsRequest(Played):
    # The score at the start and after each event, as far as the page has them. Estimates are slow to make again.
    chart: list[Annotated[float, Field(ge=0, le=1)]] = Field([], max_length=MAX_EVENTS + 1)
    provisional: bool = False  # whether those scores are
    is_solved: bool = False  # it only makes the page ask again once the solve has ended


class _ReviewRequest(Played):
    side: Side


class _OutcomesRequest(Played):
    option: Move
    outlook: Side | None = None  # for an option of the advice, and not of a fight in progress


def odds(data: Any) -> dict[str, Any]:
    """Return the chances where a fight stands, its best options, and the whole chart of its score."""
    request = parse(_OddsRequest, data)
    with replayed(request) as (kept, session):
        position = session.position
        adviser = session.adviser
        provisional = kept.hold(position.fight).provisional
        if position.score is None:
            now = adviser.odds(position)
        else:
            win, draw, loss = (float(position.score == result) for result in (1, 0.5, 0))
            now = Odds(win, draw, loss, 0, 0)
        ranked = adviser.valuation.ranked(position)
        answer = {
            "exact": adviser.exact,
            "provisional": provisional,
            "odds": [odds_shown(seen_by(side, now)) for side in range(2)],
            "options": options_shown(position, [(option, seen_by(position.side or 0, its)) for option, its in ranked]),
            "why": why(adviser.valuation, position, ranked),
            "plan": plan_shown(adviser, position, ranked[0][0]) if ranked else None,
        }
        known = [] if request.provisional and not provisional else request.chart[: len(session.steps)]
        chart = [*known, *map(session.score, session.positions[len(known) : -1]), now.score]
    return answer | {"chart": [round(min(1.0, max(0.0, point)), 4) for point in chart]}


def outcomes(data: Any) -> dict[str, Any]:
    """Return the chart of the exchange that an option leads to."""
    request = parse(_OutcomesRequest, data)
    with replayed(request) as (kept, session):
        position = session.position
        if request.outlook is not None:
            outlooks = kept.hold(position.fight).advice(with_aside=False).outlooks
            position = outlooks[min(request.outlook, len(outlooks) - 1)].position
        if not (option := option_for(position, request.option)):
            raise RisusError(f"That choice is not open here: {position.prompt}.")
        return outcomes_shown(session.adviser.valuation, option, position.side or 0)


def reviewed(data: Any) -> dict[str, Any]:
    """Return the review of a fight, for one side."""
    request = parse(_ReviewRequest, data)
    with replayed(request) as (_, session):
        account = review(session, request.side)
    return {"exact": account.exact, "rows": account.rows(), "remarks": list(account.remarks())}
