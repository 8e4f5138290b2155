"""Preparing a fight on the page: balancing it, and the foe's tactics card."""

from typing import Any

from risus_gym.analysis.sentences import win_text
from risus_gym.base.errors import RisusError
from risus_gym.game.built_in import PERFECT
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.model import Scenario, allows_all_out, by_the_book
from risus_lab.table.balance.foes import Balance, Candidate, balance_foe
from risus_lab.table.balance.report import verdict
from risus_lab.table.balance.sizes import Vary
from risus_lab.table.tactics import Order, written
from risus_lab.table.web.drafts import draft_of


class _BalanceRequest(Model):
    scenario: Scenario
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
    for book in (False, True)[: 1 + allows_all_out(scenario)]:
        found = balance_foe(by_the_book(scenario) if book else scenario, request.win / 100, vary=request.vary)
        sizes = [_size(found, candidate) for candidate in found.nearest]
        answers.append({"by_the_book": book, "verdict": verdict(found), "sizes": sizes})
    return {"answers": answers}


def _size(found: Balance, candidate: Candidate) -> dict[str, Any]:
    _, heads, scenario = candidate.size
    cliches = ", ".join(map(str, scenario.fighters[found.place].sheet.cliches))
    return {
        "text": cliches + f" ×{heads}" * (heads > 1 or found.vary == "count"),
        "win": win_text(candidate.odds, 1),
        "cards": [card.model_dump() for card in draft_of(scenario).cards if card.side == 1],
    }


def tactics(data: Any) -> dict[str, Any]:
    request = parse(_TacticsRequest, data)
    card = written(Order(request.scenario, party=request.party, level=request.level, temperaments=request.temperaments))
    return vars(card) | {"sections": [section._asdict() for section in card.sections]}
