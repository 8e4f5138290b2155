"""How the frozen suites were drawn. `python -m risus_lab.research.bench.draws NAME` prints one's file afresh.

The files are in `configs/risus_configs/suites`. A draw starts from seed 20261225, and keeps the fights that have an
optimal score from 0.2 to 0.8 and are small enough. The most states are 1,000,000 for `duel-v1`, `advanced-v1` and
`table-v1`, 400,000 for `gauntlet-v1`, 250,000 for the unseen suites and 150,000 for `small-party-v1`. That limit biases
`duel-v1` not at all, and excludes 9 of 362 draws from `advanced-v1`. Some party fights lie outside the limits, since
any member of a team may now volunteer for a loss.

In `unseen-sheets-v1`, each fighter has a cliché of 5 or 6 dice and one or two more, and some have a d8 cliché or one or
two Lucky Shots. The six rules of `unseen-rules-v1` are pumps, lowest pairing, all-out triples, ties that hit both, the
highest die with ties to the underdog, and no all-out. In `small-party-v1`, each hero has one or two clichés. It and
`gauntlet-v1` have no repeats.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from risus_agents.grading.fight_kinds import drawn_fights, even_fights, even_table_fights
from risus_gym.analysis.solution import Solution
from risus_gym.envs.spec import Spec
from risus_gym.game.fight import Fight

SEED, MAX_STATES = 20261225, 1_000_000
TABLE, _TABLE_SIZE = "table-v1", 220  # twenty of each kind
_OTHER_RULES: tuple[dict[str, Any], ...] = (
    {"pumps": True},
    {"pairing": "lowest"},
    {"all_out_triples": True},
    {"ties": "both"},
    {"compare": "highest", "ties": "underdog"},
    {"all_out": "never"},
)


def _veteran(name: str, rng: np.random.Generator) -> dict[str, Any]:
    """Duel-v0 draws no character with five dice in a cliché, nor with one or two Lucky Shots, nor with a d8."""
    ratings = [f"{rng.integers(5, 7)}", *(f"{dice}" for dice in rng.integers(2, 6, size=rng.integers(1, 3)))]
    if rng.random() < 0.25:
        ratings[-1] += "d8"
    names = ("Brawler", "Duellist", "Trickster")[: len(ratings)]
    return {
        "name": name,
        "cliches": ", ".join(f"{cliche} ({rating})" for cliche, rating in zip(names, ratings, strict=True)),
        "inappropriate": [cliche for cliche in names if rng.random() < 0.3],
        "lucky_shots": int(rng.choice([0, 0, 1, 2])) or None,
    }


def _unseen_sheets() -> Iterator[Fight]:
    rng = np.random.default_rng(SEED)
    while True:
        yield Fight({"fighters": [_veteran("Red", rng), _veteran("Blue", rng)]})


def _unseen_rules() -> Iterator[Fight]:
    """Duel-v0's fighters, under each of the other rules in turn."""
    rng = np.random.default_rng(SEED)
    return (spec.drawn(rng) for spec in cycle([Spec("duel", rules=rules) for rules in _OTHER_RULES]))


def _small_parties() -> Iterator[Fight]:
    """Two or three heroes against a boss, and sometimes a horde. Party-v1's own are nearly all too large."""
    rng = np.random.default_rng(SEED)
    while True:
        heroes = 2 + (rng.random() < 0.3)
        fighters = []
        for number in range(1, heroes + 1):
            hero: dict[str, Any] = {
                "name": f"Red {number}",
                "side": "Red",
                "cliches": f"Brawler ({rng.integers(2, 5)})",
            }
            if heroes == 2 and rng.random() < 0.6:
                hero["cliches"] += f", Trickster ({rng.integers(2, 4)})"
                hero["inappropriate"] = ["Trickster"] if rng.random() < 0.5 else []
            fighters.append(hero)
        boss = rng.integers(4, 9)
        minion = rng.integers(2, 4)
        foes = [boss, minion] if rng.random() < 0.3 else [boss]
        fighters += [{"name": f"Blue {n}", "side": "Blue", "cliches": f"Brawler ({d})"} for n, d in enumerate(foes, 1)]
        teams = {"Blue": "may"} if len(foes) > 1 else {}
        yield Fight({"aggressor": "Blue" if rng.random() < 0.5 else None, "teams": teams, "fighters": fighters})


def _without_repeats(fights: Iterator[Fight]) -> Iterator[Fight]:
    seen = set()
    for fight in fights:
        if fight.scenario not in seen:
            seen.add(fight.scenario)
            yield fight


class Draw(NamedTuple):
    """How one suite is drawn."""

    fights: Callable[[], Iterator[Fight]]
    size: int
    max_states: int


DRAWS = {
    "duel-v1": Draw(partial(drawn_fights, "duel", SEED), 200, MAX_STATES),
    "advanced-v1": Draw(partial(drawn_fights, "advanced", SEED), 200, MAX_STATES),
    "gauntlet-v1": Draw(lambda: _without_repeats(drawn_fights("gauntlet", SEED)), 30, 400_000),
    "small-party-v1": Draw(lambda: _without_repeats(_small_parties()), 60, 150_000),
    "unseen-sheets-v1": Draw(_unseen_sheets, 100, 250_000),
    "unseen-rules-v1": Draw(_unseen_rules, 100, 250_000),
}


def draw_suite(name: str, size: int | None = None) -> list[dict[str, Any]]:
    """The first of the drawn fights that are small enough and evenly matched."""
    if name == TABLE:
        table = islice(even_table_fights(SEED, MAX_STATES), size or _TABLE_SIZE)
        return [{"kind": kind} | _entry(solution) for kind, solution in table]
    draw = DRAWS[name]
    return [_entry(each) for each in islice(even_fights(draw.fights(), draw.max_states), size or draw.size)]


def _entry(solution: Solution) -> dict[str, Any]:
    return {"score": round(solution.score(), 9), "scenario": solution.fight.scenario.to_dict()}


def _as_file(name: str) -> str:
    """JSON with a fight to a line."""
    head = json.dumps(
        {"name": name, "seed": SEED, "max_states": MAX_STATES if name == TABLE else DRAWS[name].max_states}
    )
    return head.removesuffix("}") + ', "fights": [\n' + ",\n".join(map(json.dumps, draw_suite(name))) + "\n]}"


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in (*DRAWS, TABLE):
        sys.exit(f"Name one suite: {', '.join(DRAWS)}, {TABLE}.")
    print(_as_file(sys.argv[1]))
