"""Preparing a fight on the page: balancing it, and the foe's tactics card."""

from typing import Any, Literal

from risus_gym.analysis.sentences import win_text
from risus_gym.base.errors import RisusError
from risus_gym.forecasts.danger import danger
from risus_gym.game.built_in import PERFECT, built_in
from risus_gym.scenario.course import course_of
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.references import group_of
from risus_lab.gm.balance.aims import Candidate, aim_at
from risus_lab.gm.balance.foes import Balance, Question, balance_both_ways
from risus_lab.gm.balance.foes_words import foe_text, verdict
from risus_lab.gm.balance.raters import Approach
from risus_lab.gm.balance.sizes import Vary
from risus_lab.gm.forecast_words import chance
from risus_lab.gm.tactics import CardOrder, written
from risus_lab.gm.web.document.exporting import adventure_of, staged, to_come
from risus_lab.gm.web.document.model import AtScene, Member


class _BalanceRequest(AtScene):
    foe: str  # a member. Any who differ from it only by a number are changed with it
    vary: Vary = "dice"
    players: Literal["typical", "best"] = "typical"  # and their foes
    win: float | None = None  # percent
    danger: str | None = None
    falls: float | None = None


class _TacticsRequest(Model):
    scenario: Scenario
    party: int | None = None
    level: str = PERFECT
    temperaments: tuple[str, ...] = ()


def balance(data: Any) -> dict[str, Any]:
    """Return the nearest sizes under the rules given, and then by the book if that is different."""
    request = parse(_BalanceRequest, data)
    scenario, cast = staged(request.document, request.scene)
    places = [place for place, member in enumerate(cast) if member.id == request.foe and scenario.sides[place]]
    if not places:
        raise RisusError("There is no such foe to change.")
    if scenario.order and request.vary == "count":
        raise RisusError("Clear the fixed order of turns before changing how many foes there are.")
    approach = _approach(request)
    aim = aim_at(request.win, request.danger, request.falls, scenario.sides.count(0))
    agent = built_in(request.players)
    question = Question(group_of(scenario, places[0]), request.vary, aim, (agent, agent), approach=approach)
    changed = list({cast[place].id: cast[place] for place in question.group}.values())

    answers = []
    sized = approach.course.fight_at(approach.place) if approach else scenario
    for is_calm, found in enumerate(balance_both_ways(sized, question, lambda _: None)):
        if found:
            sizes = [_size(found, candidate, changed) for candidate in found.nearest]
            answers.append({"by_the_book": bool(is_calm), "verdict": verdict(found), "sizes": sizes})
    return {"answers": answers}


def _approach(request: _BalanceRequest) -> Approach | None:
    """What the party meets before this fight, unless that is nothing."""
    scenes = to_come(request.document)
    place = next((place for place, scene in enumerate(scenes) if scene.id == request.at), None)
    if place is None or scenes[place].stage == "played":
        return None
    if place == 0 and (scenes[0].stage or not scenes[0].check):
        return None
    return Approach(course_of(adventure_of(request.document)), place)


def _size(found: Balance, candidate: Candidate, changed: list[Member]) -> dict[str, Any]:
    """`foes` says how to make the size: by member, its new head count, and by chip its new rating."""
    result = f"{win_text(candidate.odds, 1)} to win"
    if tally := candidate.tally:
        result = f"{danger(tally)}: {chance(tally.win)} to win, {tally.fallen:.1f} fall"
    ratings = [cliche.dice for cliche in candidate.size.scenario.fighters[found.question.group[0]].cliches]
    foes = {}
    for member in changed:
        heads = member.count
        if found.question.vary == "count":  # the first takes the whole head count, and any others go
            heads = candidate.size.heads if member is changed[0] else 0
        foes[member.id] = {
            "count": heads,
            "dice": dict(zip((chip.id for chip in member.cliches), ratings, strict=True)),
        }
    return {"text": foe_text(found, candidate), "result": result, "foes": foes}


def tactics(data: Any) -> dict[str, Any]:
    """Return the foes' tactics card."""
    request = parse(_TacticsRequest, data)
    card = written(
        CardOrder(request.scenario, party=request.party, level=request.level, temperaments=request.temperaments)
    )
    return vars(card) | {"sections": [section._asdict() for section in card.sections]}
