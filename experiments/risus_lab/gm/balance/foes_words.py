"""The size of a foe in words, for the terminal and the page."""

from risus_gym.analysis.sentences import chance_to_win
from risus_gym.base.phrases import count, listed
from risus_gym.forecasts import danger
from risus_gym.scenario.course import course_of
from risus_gym.scenario.model import fighters_of
from risus_lab.gm.balance.aims import Candidate
from risus_lab.gm.balance.foes import Balance
from risus_lab.gm.balance.sizes import cliches_text

_FAR = 0.1


def size_text(balance: Balance, candidate: Candidate) -> str:
    """Return a size as a GM would say it, such as "5 dice each"."""
    size = candidate.size
    if balance.question.vary == "count":
        return f"{balance.foe} ×{size.heads}"
    dice = count(size.dice, "die", "dice")
    return f"{dice} each" if size.heads > 1 else dice


def foe_text(balance: Balance, candidate: Candidate) -> str:
    """Return the foe's clichés at one size, with any head count."""
    size = candidate.size
    cliches = cliches_text(size.scenario.fighters[balance.question.group[0]])
    return f"{cliches} x{size.heads}" if size.heads > 1 or balance.question.vary == "count" else cliches


def _result(candidate: Candidate) -> str:
    scenario = candidate.size.scenario
    if candidate.tally:
        return danger.verdict(course_of(scenario), candidate.tally)
    party = listed(list(fighters_of(scenario, 0)))
    return f"{party}: {chance_to_win(scenario, candidate.odds)}, in about {candidate.odds.exchanges:.1f} exchanges."


def verdict(balance: Balance) -> str:
    """Return what the GM should do, and what to expect of it, in two sentences."""
    aim = balance.question.aim
    by_count = balance.question.vary == "count"
    best = balance.nearest[0]
    size = size_text(balance, best)
    too_easy = [aim.ease(candidate) > 0 for candidate in balance.tried]
    straddles_aim = any(too_easy) and not all(too_easy)
    wrong_words, distance = aim.miss(best)
    is_near = wrong_words == 0 if aim.danger else distance <= _FAR
    if is_near or straddles_aim:
        return f"Send {size}. {_result(best)}" if by_count else f"Give {balance.foe} {size}. {_result(best)}"
    nearest = f"The nearest is {size}. {_result(best)}"
    if by_count:
        return f"No number of them is close to the target, so change their dice too. {nearest}"
    remedy = "add more foes" if all(too_easy) else "change the other foes, a mark or a rule too"
    return f"No size of {balance.foe} is close to the target, so {remedy}. {nearest}"
