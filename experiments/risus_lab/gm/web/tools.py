"""Preparing a fight on the page: balancing it, and the foe's tactics card."""

from typing import Any, Literal

from risus_gym.analysis.sentences import win_text
from risus_gym.base.errors import RisusError
from risus_gym.forecasts.danger import danger
from risus_gym.game.built_in import PERFECT, built_in
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.references import groups_of
from risus_lab.gm.balance.aims import Candidate, aim_at
from risus_lab.gm.balance.foes import Balance, Question, balance_both_ways
from risus_lab.gm.balance.foes_words import foe_text, verdict
from risus_lab.gm.balance.sizes import Vary
from risus_lab.gm.forecast_words import chance
from risus_lab.gm.tactics import CardOrder, written
from risus_lab.gm.web.drafts import Draft
from risus_lab.gm.web.resizing import resized_cards


class _BalanceRequest(Model):
    scenario: Scenario
    draft: Draft  # that makes it
    foe: int = 0  # by its place among the foes, with a group as one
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
    """The nearest sizes under the rules given, and then by the book if that is different."""
    request = parse(_BalanceRequest, data)
    scenario = request.scenario
    groups = groups_of(scenario, 1)
    if not 0 <= request.foe < len(groups):
        raise RisusError("There is no such foe to change.")
    if scenario.order and request.vary == "count":
        raise RisusError("Clear the fixed order of turns before changing how many foes there are.")
    aim = aim_at(request.win, request.danger, request.falls, scenario.sides.count(0))
    agent = built_in(request.players)
    question = Question(groups[request.foe], request.vary, aim, (agent, agent))

    answers = []
    for is_calm, found in enumerate(balance_both_ways(scenario, question, lambda _: None)):
        if found:
            sizes = [_size(request, found, candidate) for candidate in found.nearest]
            answers.append({"by_the_book": bool(is_calm), "verdict": verdict(found), "sizes": sizes})
    return {"answers": answers}


def _size(request: _BalanceRequest, found: Balance, candidate: Candidate) -> dict[str, Any]:
    cards = resized_cards(request.draft.cards, request.scenario, found.question, candidate.size)
    result = f"{win_text(candidate.odds, 1)} to win"
    if tally := candidate.tally:
        result = f"{danger(tally)}: {chance(tally.win)} to win, {tally.fallen:.1f} fall"
    return {
        "text": foe_text(found, candidate),
        "result": result,
        "cards": [card.model_dump() for card in cards if card.side == 1 and not card.sits_out],
    }


def tactics(data: Any) -> dict[str, Any]:
    """Return the foes' tactics card."""
    request = parse(_TacticsRequest, data)
    card = written(
        CardOrder(request.scenario, party=request.party, level=request.level, temperaments=request.temperaments)
    )
    return vars(card) | {"sections": [section._asdict() for section in card.sections]}
