"""Moving a fight on. Each request replays the events that the page has kept, and none waits for advice."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from pydantic import Field

from risus_gym.base.errors import RisusError
from risus_gym.game.built_in import player
from risus_gym.game.fight import Fight, Position, state_of
from risus_gym.game.moves import Move, move_of, option_for
from risus_gym.game.players import Scripted
from risus_gym.rules.records import CONTRIBUTE, LEAD
from risus_gym.scenario.earlier import with_earlier_teaming
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.model import Scenario
from risus_lab.gm.released import as_released
from risus_lab.gm.session import STAY_TOGETHER, Event, Seed, Session
from risus_lab.gm.web.answers.kept import KeptFights
from risus_lab.gm.web.answers.npcs import npc
from risus_lab.gm.web.document.model import Document
from risus_lab.gm.web.document.progress import Role, after_fight
from risus_lab.gm.web.fights.view import fight_view

MAX_EVENTS = 2000
_AUTOMATIC = 200  # moves and rolls in one request: two NPCs might never finish


class Played(Model):
    """The page's record of a fight."""

    scenario: dict[str, Any]
    version: Literal[1, 2] = 2
    events: list[Event] = Field([], max_length=MAX_EVENTS)
    hurry: bool = False  # provisional odds will do


class _FightRequest(Played):
    act: Event | None = None
    then: tuple[Move, ...] = ()  # the rest of a team's plan, which is undone with the act
    command: Literal["show", "play", "undo"] = "play"  # only "play" lets anything happen by itself
    npcs: tuple[str | None, str | None] = (None, None)
    auto_roll: bool = False
    ask_team: bool = False  # whether the GM says what each member brings, who leads, and whether the team stays
    seed: Seed = 0


class _WoundsRequest(Played):
    document: Document
    at: str | None = None
    cast: dict[str, Role] = Field(default={})


@contextmanager
def replayed(request: Played, act: Event | None = None) -> Iterator[tuple[KeptFights, Session]]:
    """Replay a fight, under the rulings that it began with. One whose first option is in numbers is from 0.1."""
    scenario = parse(Scenario, request.scenario)
    if request.version == 1:
        scenario = with_earlier_teaming(scenario)
    options = (event.option for event in (*request.events, act) if event and event.option is not None)
    if isinstance(next(options, None), tuple):
        scenario = as_released(scenario)
    with KeptFights(request.hurry) as kept:
        yield kept, Session(Fight(scenario), kept.adviser_for, request.events)


def fight(data: Any) -> dict[str, Any]:
    """Do what is asked, and describe where that leads. If the answer `goes_on`, an NPC is still to move."""
    request = parse(_FightRequest, data)
    if request.act and len(request.events) + len(request.then) >= MAX_EVENTS:
        raise RisusError(f"The page keeps at most {MAX_EVENTS:,} moves and rolls of one fight.")
    with replayed(request, request.act) as (kept, session):
        if request.command == "undo":
            session.undo()
        if request.act:
            session.apply(request.act)
        for move in request.then:
            if option_for(session.position, move):  # a choice with no alternative has been made already
                session.apply(Event(option=move, auto=True))
        goes_on = request.command == "play" and _play_on(request, kept, session)
        return fight_view(session) | {"goes_on": goes_on}


def _play_on(request: _FightRequest, kept: KeptFights, session: Session) -> bool:
    """Play whatever is not up to the GM. Returns True if it stops early, so that the story so far can be shown."""
    agents = [None if name is None else npc(name, max_states=1) for name in request.npcs]
    for _ in range(min(_AUTOMATIC, MAX_EVENTS - len(session.steps))):
        position = session.position
        name, agent = (None, None) if position.side is None else (request.npcs[position.side], agents[position.side])
        if name and not isinstance(agent, Scripted):  # it has to think
            if len(session.steps) > len(request.events):
                return True
            agent = kept.hold(position.fight).npc(name)
        if not (name or request.ask_team) and (move := _usual_team_move(position)):
            session.apply(Event(option=move, auto=True))
        elif not session.play_on((agent, agent), request.seed, request.auto_roll):
            return False
    return len(session.steps) < MAX_EVENTS


def _usual_team_move(position: Position) -> Move | None:
    """A team stays together, and is formed as typical players form one."""
    if position.side is None:
        return None
    if state_of(position).phase in (CONTRIBUTE, LEAD):
        return move_of(position.ask(player("typical")))
    return STAY_TOGETHER if option_for(position, STAY_TOGETHER) else None


def wounds(data: Any) -> dict[str, Any]:
    """Return the `document`, with what a fight has cost the party."""
    request = parse(_WoundsRequest, data)
    with replayed(request) as (_, session):
        after_fight(request.document, request.at, session, request.cast)
    return {"document": request.document.model_dump()}
