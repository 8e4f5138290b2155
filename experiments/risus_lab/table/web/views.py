"""Advice and fights, as the page shows them."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import Field

from risus_gym.analysis.sentences import win_text
from risus_gym.base.errors import RisusError
from risus_gym.base.phrases import percent
from risus_gym.game.fight import Option, Position
from risus_gym.game.narration import gear_rolled, hands
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.model import Scenario
from risus_gym.solver.play import Odds
from risus_lab.table.session import Event, Seed, Session, absences, key_of, roll_awaited, score, seen_by
from risus_lab.table.web.tables import Tables

MAX_EVENTS = 2000
_AUTOMATIC = 12  # moves and rolls in one request: two NPCs might never finish


class _FightRequest(Model):
    scenario: dict[str, Any]
    events: list[Event] = Field([], max_length=MAX_EVENTS)
    # The score at the start and after each event. The page keeps them, since estimates are slow to make again.
    chart: list[Annotated[float, Field(ge=0, le=1)]] = Field([], max_length=MAX_EVENTS + 1)
    act: Event | None = None
    command: Literal["show", "play", "undo"] = "play"  # only "play" lets NPCs move and dice roll themselves
    npcs: tuple[str | None, str | None] = (None, None)
    auto_roll: bool = False
    seed: Seed = 0


def advice(tables: Tables, data: Any) -> dict[str, Any]:
    with tables.use(parse(Scenario, data)) as table:
        given = table.advice()
    outlooks = [
        {
            "title": outlook.title + ("" if outlook.chance is None else f" ({percent(outlook.chance)} of the time)"),
            "prompt": outlook.prompt,
            "options": [_option(option, odds) for option, odds in outlook.options],
        }
        for outlook in given.outlooks
    ]
    return {
        "headline": given.headline,
        "exact": given.exact,
        "outlooks": outlooks,
        "assumptions": given.assumptions,
        "warnings": given.warnings,
    }


def fight(tables: Tables, data: Any) -> dict[str, Any]:
    """Replay the events, do what is asked, and describe where that leads."""
    request = parse(_FightRequest, data)
    if len(request.chart or [0]) != len(request.events) + 1:
        raise RisusError("chart: it needs a score for the start and for each event.")
    if request.act and len(request.events) == MAX_EVENTS:
        raise RisusError(f"The page keeps at most {MAX_EVENTS:,} moves and rolls of one fight.")
    with tables.use(parse(Scenario, request.scenario)) as table:
        agents = [None if name is None else table.npc(name) for name in request.npcs]
        session = Session(table.adviser(), request.events)
        if request.command == "undo":
            session.undo()
        chart = request.chart[: len(session.steps) + 1]
        if request.act:
            session.apply(request.act)
        for _ in range(min(_AUTOMATIC, MAX_EVENTS - len(session.steps)) * (request.command == "play")):
            if not session.play_on(agents, request.seed, request.auto_roll):
                break
        view, odds = _view(session)
        passed = [session.start, *(step.after for step in session.steps)][len(chart) : -1]
        chart = [*chart[: len(session.steps)], *(score(session.adviser, at) for at in passed), odds.score]
    return view | {"chart": [round(min(1.0, max(0.0, point)), 4) for point in chart]}


def _view(session: Session) -> tuple[dict[str, Any], Odds]:
    position, judge = session.position, session.adviser.judge
    ranked = judge.ranked(position)
    if position.score is not None:
        win, draw, loss = (float(position.score == result) for result in (1, 0.5, 0))
        odds = Odds(win, draw, loss, 0, 0)
    else:
        odds = ranked[0][1] if ranked else judge.odds(position)
    rated = {key_of(option) for option, _ in ranked}
    options = [_option(option, seen_by(position.side or 0, its)) for option, its in ranked]
    options += [_option(option, None) for option in position.options if key_of(option) not in rated]
    log = [{"lines": session.opening, "dice": False}] if session.opening else []
    absent = absences(position)
    view = {
        "events": [step.event.to_dict() for step in session.steps],
        "log": log + [{"lines": step.lines, "dice": step.option is None} for step in session.steps],
        "sides": position.fight.scenario.side_names,
        "fighters": [
            asdict(f) | {"cliches": list(map(str, f.cliches)), "absent": absent.get(f.name)} for f in position.fighters
        ],
        "exact": session.adviser.exact,
        "odds": [_odds(seen_by(side, odds)) for side in range(2)],
        "prompt": position.prompt,
        "over": position.over,
        "side": position.side,
        "options": options,
        "roll": _roll(position),
        "can_undo": session.can_undo,
    }
    return view, odds


def _roll(position: Position) -> dict[str, Any] | None:
    kind = roll_awaited(position)
    if kind == "exchange":
        return {"kind": kind, "hands": [hand._asdict() for hand in hands(position)]}
    if kind == "amount":
        name, dice = gear_rolled(position)
        return {"kind": kind, "name": name, "dice": dice}
    return kind and {"kind": kind, "names": [fighter.name for fighter in position.fighters if fighter.standing]}


def _odds(odds: Odds) -> dict[str, Any]:
    places = int(odds.interval is None)
    return {
        "win": odds.win,
        "draw": odds.draw,
        "win_text": win_text(odds, 1),
        "draw_text": percent(odds.draw, places) if odds.draw >= (0.0005 if places else 0.005) else None,
        "interval": odds.interval and f"{odds.interval[0]:.0%} to {odds.interval[1]:.0%}",
        "exchanges": round(odds.exchanges, 1),
    }


def _option(option: Option, odds: Odds | None) -> dict[str, Any]:
    return {
        "key": key_of(option),
        "label": option.label,
        "inappropriate": option.inappropriate,
        "odds": odds and _odds(odds),
    }
