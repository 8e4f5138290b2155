"""Preparing a fight on the page: balancing it, and the foe's tactics card."""

from typing import Any

from risus_gym.analysis.sentences import win_text
from risus_gym.base.errors import RisusError
from risus_gym.game.built_in import PERFECT
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.model import Scenario, allows_all_out, by_the_book
from risus_lab.gm.balance.foes import Balance, Candidate, balance_foe
from risus_lab.gm.balance.report import verdict
from risus_lab.gm.balance.sizes import Vary, foes_to_resize
from risus_lab.gm.tactics import CardOrder, written
from risus_lab.gm.web.drafts import Draft
from risus_lab.gm.web.resizing import resized_cards


class _BalanceRequest(Model):
    scenario: Scenario
    draft: Draft  # that makes it
    win: float  # percent
    vary: Vary = "dice"


class _TacticsRequest(Model):
    scenario: Scenario
    party: int | None = None
    level: str = PERFECT
    temperaments: tuple[str, ...] = ()


def balance(data: Any) -> dict[str, Any]:
    """The nearest sizes under the rules given, and then by the book if that is different."""
    request = parse(_BalanceRequest, data)
    scenario = request.scenario
    if not 1 <= request.win <= 99:
        raise RisusError(f"Your side should win 1% to 99% of the time, not {request.win:g}%.")
    if scenario.order and request.vary == "count":
        raise RisusError("Clear the fixed order of turns before changing how many foes there are.")
    answers = []
    for book in (False, True) if allows_all_out(scenario) else (False,):
        found = balance_foe(by_the_book(scenario) if book else scenario, request.win / 100, vary=request.vary)
        sizes = [_size(request, found, candidate) for candidate in found.nearest]
        answers.append({"by_the_book": book, "verdict": verdict(found), "sizes": sizes})
    return {"answers": answers}


def _size(request: _BalanceRequest, found: Balance, candidate: Candidate) -> dict[str, Any]:
    _, heads, scenario = candidate.size
    text = ", ".join(map(str, scenario.fighters[found.place].sheet.cliches))
    if heads > 1 or found.vary == "count":
        text += f" ×{heads}"
    group = [request.scenario.fighters[place] for place in foes_to_resize(request.scenario, None)]
    cards = resized_cards(request.draft.cards, group, found, candidate.size)
    return {
        "text": text,
        "win": win_text(candidate.odds, 1),
        "cards": [card.model_dump() for card in cards if card.side == 1 and not card.sits_out],
    }


def tactics(data: Any) -> dict[str, Any]:
    """Return the foes' tactics card."""
    request = parse(_TacticsRequest, data)
    card = written(
        CardOrder(request.scenario, party=request.party, level=request.level, temperaments=request.temperaments)
    )
    return vars(card) | {"sections": [section._asdict() for section in card.sections]}
