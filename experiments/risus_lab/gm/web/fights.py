"""The routes of a fight in progress. Each replays the events that the page has kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from pydantic import Field

from risus_gym.base.errors import RisusError
from risus_gym.game.fight import Fight
from risus_gym.game.moves import Move, option_for
from risus_gym.scenario.earlier import with_earlier_teaming
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.model import Scenario
from risus_lab.gm.released import as_released
from risus_lab.gm.review import review
from risus_lab.gm.session import Event, Seed, Session
from risus_lab.gm.web.drafts import Draft, Side
from risus_lab.gm.web.fight_view import fight_view
from risus_lab.gm.web.figures import outcomes_shown
from risus_lab.gm.web.kept import KeptFights
from risus_lab.gm.web.party import kept_party

MAX_EVENTS = 2000
_AUTOMATIC = 12  # moves and rolls in one request: two NPCs might never finish


class _Played(Model):
    scenario: dict[str, Any]
    version: Literal[1, 2] = 2  # of the page's record of the fight
    events: list[Event] = Field([], max_length=MAX_EVENTS)
    hurry: bool = False  # provisional odds will do


class _FightRequest(_Played):
    # The score at the start and after each event. The page keeps them, since estimates are slow to make again.
    chart: list[Annotated[float, Field(ge=0, le=1)]] = Field([], max_length=MAX_EVENTS + 1)
    provisional: bool = False  # whether those scores are
    act: Event | None = None
    command: Literal["show", "play", "correct", "undo"] = "play"  # only "play" lets NPCs move and dice roll themselves
    npcs: tuple[str | None, str | None] = (None, None)
    auto_roll: bool = False
    seed: Seed = 0


class _ReviewRequest(_Played):
    side: Side


class _PartyRequest(_Played):
    draft: Draft
    party: list[str]  # the ids of the cards that fought


class _OutcomesRequest(_Played):
    option: Move
    outlook: Side | None = None  # for an option of the advice, and not of a fight in progress


@contextmanager
def _replayed(request: _Played, act: Event | None = None) -> Iterator[tuple[KeptFights, Session]]:
    """A fight goes on under the rulings that it began with. One whose first option is in numbers is from 0.1."""
    scenario = parse(Scenario, request.scenario)
    if request.version == 1:
        scenario = with_earlier_teaming(scenario)
    options = (event.option for event in (*request.events, act) if event and event.option is not None)
    if isinstance(next(options, None), tuple):
        scenario = as_released(scenario)
    with KeptFights(request.hurry) as kept:
        yield kept, Session(Fight(scenario), kept.adviser_for, request.events)


def fight(data: Any) -> dict[str, Any]:
    """Do what is asked, and describe where that leads."""
    request = parse(_FightRequest, data)
    if len(request.chart or [0]) != len(request.events) + 1:
        raise RisusError("chart: it needs a score for the start and for each event.")
    if request.act and len(request.events) == MAX_EVENTS:
        raise RisusError(f"The page keeps at most {MAX_EVENTS:,} moves and rolls of one fight.")
    with _replayed(request, request.act) as (kept, session):
        if request.command == "undo":
            session.undo()
        known_scores = request.chart[: len(session.steps) + 1]
        if request.provisional and not kept.hold(session.position.fight).provisional:
            known_scores = []
        if request.act:
            session.apply(request.act)
        present = kept.hold(session.position.fight)
        agents = [None if name is None else present.npc(name) for name in request.npcs]
        automatic = min(_AUTOMATIC, MAX_EVENTS - len(session.steps)) if request.command == "play" else 0
        for _ in range(automatic):
            if not session.play_on(agents, request.seed, request.auto_roll):
                break
        view, odds = fight_view(session)
        passed = session.positions[len(known_scores) : -1]
        chart = [*known_scores[: len(session.steps)], *map(session.score, passed), odds.score]
    chart = [round(min(1.0, max(0.0, point)), 4) for point in chart]
    return view | {"provisional": present.provisional, "chart": chart}


def outcomes(data: Any) -> dict[str, Any]:
    """Return the chart of the exchange that an option leads to."""
    request = parse(_OutcomesRequest, data)
    with _replayed(request) as (kept, session):
        position = session.position
        if request.outlook is not None and request.outlook < len(
            outlooks := kept.hold(position.fight).advice(with_aside=False).outlooks
        ):
            position = outlooks[request.outlook].position
        if not (option := option_for(position, request.option)):
            raise RisusError(f"That choice is not open here: {position.prompt}.")
        return outcomes_shown(session.adviser.valuation, option, position.side or 0)


def reviewed(data: Any) -> dict[str, Any]:
    """Return the review of a fight, for one side."""
    request = parse(_ReviewRequest, data)
    with _replayed(request) as (_, session):
        account = review(session, request.side)
    return {"exact": account.exact, "rows": account.rows(), "remarks": list(account.remarks())}


def party(data: Any) -> dict[str, Any]:
    """Return the cards with the wounds and spending that a fight has left the party."""
    request = parse(_PartyRequest, data)
    with _replayed(request) as (_, session):
        return kept_party(parse(Scenario, request.scenario), session, request.draft.cards, request.party)
