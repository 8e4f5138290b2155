"""The ranking of starting builds, as text and as JSON."""

from collections.abc import Iterator
from typing import Any

from risus_gym.base.phrases import count, listed, percent
from risus_gym.scenario.builds import BUDGET, MOST_IN_ONE, SHOTS_PER_DIE
from risus_gym.scenario.model import Scenario, fighters_of
from risus_lab.gm.balance.builds import CLAIMED_BEST, Entry
from risus_lab.gm.balance.odds import ESTIMATED, between, odds_json
from risus_lab.gm.balance.sizes import cliches_text
from risus_lab.terminal import say, say_list, say_table

_TOP = 10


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
    yield "Both sides play best." if all(entry.exact for entry in entries) else ESTIMATED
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
        "field": [{"name": name, "cliches": cliches_text(foe)} for name, foe in fighters_of(field, 1).items()],
        "four_four_two": {"rank": claimed.rank(entries), "rank_without_lucky_shots": claimed.rank(plain)},
        "builds": [
            {"rank": entry.rank(entries), "label": entry.label, "score": entry.score, "exact": entry.exact}
            | entry.build._asdict()
            | {"against": [odds_json(odds) for odds in entry.odds]}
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
            cells.append("exact" if entry.exact else f"estimate, {between(entry.interval)}")
        return cells

    shown = [entry for i, entry in enumerate(entries) if i < _TOP or entry is claimed or entry is plain[0]]
    foes = fighters_of(field, 1)
    headings = ["rank", "build", "score", *foes]
    if not exact:
        headings.append("")
    say_table(headings, map(row, shown), text_columns=2)
    say("--json lists every build.")
    sheets = "; ".join(f"{name}: {cliches_text(foe)}" for name, foe in foes.items())
    say(f"\nThe field: {sheets}.")
    say_list("Assumed", _build_assumptions(entries, field, appropriate))
