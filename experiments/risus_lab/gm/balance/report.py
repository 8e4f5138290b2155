"""Balance results as text and as JSON."""

from collections.abc import Iterable, Iterator
from typing import Any

from risus_gym.analysis.assumptions import assumptions
from risus_gym.analysis.report import odds_dict
from risus_gym.analysis.sentences import chance_to_win, shows_draws
from risus_gym.base.phrases import count, listed, percent
from risus_gym.scenario.builds import BUDGET, MOST_IN_ONE, SHOTS_PER_DIE
from risus_gym.scenario.model import Scenario
from risus_gym.solver.play import Odds
from risus_lab.gm.balance.builds import CLAIMED_BEST, Entry
from risus_lab.gm.balance.foes import Balance, Candidate
from risus_lab.terminal import say, say_table

_FAR = 0.1
_TOP = 10
_ESTIMATED = (
    "Where a fight is too large to solve, its odds are the mean of whole games, played by the learned judge. "
    "Each range holds the score of best play about 9 times in 10, as tested on large solved fights."
)


def _odds_json(odds: Odds) -> dict[str, Any]:
    return odds_dict(odds) | {"exact": odds.interval is None}


def _between(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}"


def _dice(number: int) -> str:
    return count(number, "die", "dice")


def _cliches(scenario: Scenario, place: int) -> str:
    return ", ".join(map(str, scenario.fighters[place].sheet.cliches))


def _show_assumed(lines: Iterable[str]) -> None:
    say("\nAssumed:")
    for line in lines:
        say(f"- {line}")


def _foe_assumptions(balance: Balance, calm: Balance | None) -> Iterator[str]:
    best_play, *rest = assumptions(balance.nearest[0].size.scenario, None, exact=True)
    exact = [candidate.exact for each in (balance, calm) if each for candidate in each.nearest]
    if any(exact):
        yield best_play
    if not all(exact):
        yield _ESTIMATED
    yield from rest


def foe_json(balance: Balance, calm: Balance | None) -> dict[str, Any]:
    """Return a balance as JSON data. `calm` is the answer if nobody may go all-out, unless that is the rule already."""

    def sized(candidate: Candidate) -> dict[str, Any]:
        return {"dice": candidate.size.dice, "count": candidate.size.heads, **_odds_json(candidate.odds)}

    def answer(each: Balance) -> dict[str, Any]:
        return {
            "candidates": [sized(near) | {"scenario": near.size.scenario.to_dict()} for near in each.nearest],
            "tried": [sized(candidate) for candidate in each.tried],
        }

    return {
        "foe": balance.foe,
        "target": balance.target,
        **answer(balance),
        "without_all_out": calm and answer(calm),
        "assumptions": list(_foe_assumptions(balance, calm)),
    }


def show_foe(balance: Balance, calm: Balance | None) -> None:
    """Print a balance, and beside it `calm`, the answer if nobody may go all-out."""
    answers = {"With all-out: ": balance, "By the book: ": calm} if calm else {"": balance}
    for rules, each in answers.items():
        say(rules + verdict(each), "bold")
    for rules, each in answers.items():
        under = f", {rules.lower().rstrip(': ')}" if rules else ""
        say(f"\nNearest to a {100 * each.target:g}% win{under}:")
        _show_nearest(each)
    assumed = list(_foe_assumptions(balance, calm))
    if calm:
        assumed.append("By the book, nobody may go all-out.")
    _show_assumed(assumed)


def _sized(balance: Balance, candidate: Candidate) -> str:
    size = candidate.size
    if balance.vary == "count":
        return f"{size.heads} of {balance.foe}"
    return f"{_dice(size.dice)} each" if size.heads > 1 else _dice(size.dice)


def verdict(balance: Balance) -> str:
    """Return what the GM should do, and what to expect of it, in two sentences."""
    best = balance.nearest[0]
    scenario = best.size.scenario
    size = _sized(balance, best)
    party = listed([name for name, side in zip(scenario.names, scenario.sides, strict=True) if side == 0])
    result = f"{party}: {chance_to_win(scenario, best.odds)}, in about {best.odds.exchanges:.1f} exchanges."
    too_easy = [candidate.odds.win > balance.target for candidate in balance.tried]
    straddles_target = any(too_easy) and not all(too_easy)
    if abs(best.odds.win - balance.target) <= _FAR or straddles_target:
        return f"Send {size}. {result}" if balance.vary == "count" else f"Give {balance.foe} {size}. {result}"
    if balance.vary == "count":
        return f"No number of them is close to the target, so change their dice too. The nearest is {size}. {result}"
    remedy = "add more foes" if all(too_easy) else "change the other foes, a mark or a rule too"
    return f"No size of {balance.foe} is close to the target, so {remedy}. The nearest is {size}. {result}"


def _show_nearest(balance: Balance) -> None:
    draws = shows_draws(near.odds for near in balance.nearest)
    unit = "health" if balance.nearest[0].size.scenario.rules.system == "advanced" else "dice"

    def row(near: Candidate) -> list[str]:
        (_, heads, scenario), odds = near
        foe = _cliches(scenario, balance.place)
        if heads > 1 or balance.vary == "count":
            foe += f" x{heads}"
        chances = (odds.win, odds.draw, odds.score) if draws else (odds.win,)
        return [
            foe,
            *(percent(chance, 1) for chance in chances),
            f"{odds.exchanges:.1f}",
            f"{odds.lost:.1f}",
            f"estimate, {_between(odds.interval)}" if odds.interval else "exact",
        ]

    results = ["win", "both fall", "score"] if draws else ["win"]
    headings = [balance.foe, *results, "exchanges", f"{unit} lost", ""]
    say_table(headings, map(row, balance.nearest))
    for fewer, more in balance.easier_with_more:
        say(
            f"More is not always harder: the win chance is {percent(fewer.odds.win, 1)} against "
            f"{_sized(balance, fewer)} and {percent(more.odds.win, 1)} against {_sized(balance, more)}."
        )


def _field(field: Scenario) -> list[int]:
    return [place for place, side in enumerate(field.sides) if side == 1]


def _build_assumptions(entries: list[Entry], field: Scenario, appropriate: int | None) -> Iterator[str]:
    doubles = "a double-pump die, in square brackets, costs two" if field.rules.pumps else "none is double-pump"
    yield (
        f"A build spends all {BUDGET} dice, at most {MOST_IN_ONE} in a cliché; {doubles}. "
        f"Each die not in a cliché buys {SHOTS_PER_DIE} Lucky Shots."
    )
    yield (
        "It meets each foe alone, as the aggressor, fresh and with all its Lucky Shots. Its score is the mean chance "
        "to win, plus half the chance that both fall. Only combat is counted."
    )
    yield "Both sides play best." if all(entry.exact for entry in entries) else _ESTIMATED
    if appropriate is None:
        yield "Every cliché of a build is appropriate. --appropriate-count N changes that."
    else:
        yield f"A build has {count(appropriate, 'appropriate cliché')}, from its highest down; the rest are not."
    rules = field.rules.to_dict()
    yield "Rules: " + (", ".join(f"{key}={str(value).lower()}" for key, value in rules.items()) or "the defaults") + "."
    if field.rules.system == "advanced":
        arms = listed([weapon.name for weapon in field.fighters[0].weapons] or ["bare hands"])
        yield f"No cliché of a build is tough, frail or fast, and it fights with: {arms}."


def _claim(entries: list[Entry]) -> tuple[Entry, list[Entry]]:
    """4/4/2, and the builds that have no Lucky Shots either."""
    claimed = next(entry for entry in entries if entry.build == CLAIMED_BEST)
    return claimed, [entry for entry in entries if not entry.build.lucky_shots]


def builds_json(entries: list[Entry], field: Scenario, appropriate: int | None) -> dict[str, Any]:
    """Return the ranked builds as JSON data."""
    claimed, plain = _claim(entries)
    return {
        "field": [{"name": field.names[place], "cliches": _cliches(field, place)} for place in _field(field)],
        "four_four_two": {"rank": claimed.rank(entries), "rank_without_lucky_shots": claimed.rank(plain)},
        "builds": [
            {"rank": entry.rank(entries), "label": entry.label, "score": entry.score, "exact": entry.exact}
            | entry.build._asdict()
            | {"against": [_odds_json(odds) for odds in entry.odds]}
            for entry in entries
        ],
        "assumptions": list(_build_assumptions(entries, field, appropriate)),
    }


def show_builds(entries: list[Entry], field: Scenario, appropriate: int | None) -> None:
    """Print the best of the ranked builds, and where 4/4/2 stands among them."""
    claimed, plain = _claim(entries)
    exact = all(entry.exact for entry in entries)
    ranks = "ranks" if exact else "ranks about"
    say(
        f"{claimed.label} {ranks} {claimed.rank(entries)} of {len(entries)} builds, scoring "
        f"{percent(claimed.score, 1)}. The best is {entries[0].label}, at {percent(entries[0].score, 1)}.",
        "bold",
    )
    leaders = listed([f"{entry.label} at {percent(entry.score, 1)}" for entry in plain[:3]])
    say(f"Of the {len(plain)} without Lucky Shots it ranks {claimed.rank(plain)}. They are led by {leaders}.\n")

    def row(entry: Entry) -> list[str]:
        scores = (entry.score, *(odds.score for odds in entry.odds))
        cells = [str(entry.rank(entries)), entry.label, *(percent(score, 1) for score in scores)]
        if not exact:
            cells.append("exact" if entry.exact else f"estimate, {_between(entry.interval)}")
        return cells

    shown = [entry for i, entry in enumerate(entries) if i < _TOP or entry is claimed or entry is plain[0]]
    foes = [field.names[place] for place in _field(field)]
    headings = ["rank", "build", "score", *foes]
    if not exact:
        headings.append("")
    say_table(headings, map(row, shown), text_columns=2)
    say("--json lists every build.")
    say("\nThe field: " + "; ".join(f"{field.names[place]}: {_cliches(field, place)}" for place in _field(field)) + ".")
    _show_assumed(_build_assumptions(entries, field, appropriate))
