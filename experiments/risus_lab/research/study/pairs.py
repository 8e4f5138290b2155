"""Lone clichés of each rating against each other. This is the table by which any rule is judged."""

from collections.abc import Iterator, Mapping
from itertools import product

from risus_gym.scenario.rules import Rules
from risus_lab.research.study.duel import Outcome, SolvedDuel
from risus_lab.research.study.scope import duel

Pairing = tuple[int, int]  # your dice, and the foe's
Outcomes = Mapping[Pairing, Outcome]


def solved_pairs(rules: Rules, top: int, inappropriate: int | None = None) -> Iterator[tuple[Pairing, SolvedDuel]]:
    """Yield the duel of each pair of ratings up to `top`. `inappropriate` is the side whose cliché is."""
    for mine, theirs in product(range(1, top + 1), repeat=2):
        yield (mine, theirs), SolvedDuel(duel(rules, (mine,), (theirs,), inappropriate=inappropriate))
