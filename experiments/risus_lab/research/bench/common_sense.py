"""Laws that a GM expects of any answer, tried on drawn fights: a worse fight never looks better.

Run it as `python -m risus_lab.research.bench.common_sense PARTIES`.
"""

import sys
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np

from risus_agents.grading.fight_kinds import starting_character
from risus_agents.grading.regret import POINTS
from risus_gym.analysis.solution import solve
from risus_gym.forecasts.forecast import play_and_tally
from risus_gym.forecasts.parties import setting_out
from risus_gym.forecasts.plans import COST_OF_A_FALL
from risus_gym.forecasts.sampling import MANY_GAMES
from risus_gym.forecasts.tally import Tally
from risus_gym.game.players import Scripted
from risus_gym.scenario.course import course_of
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.load import load_scenario
from risus_gym.scenario.model import Scenario

_TYPICAL = Scripted("typical")


class Foe(NamedTuple):
    """One line of a GM's foes."""

    name: str
    dice: int
    heads: int = 1


class Encounter(NamedTuple):
    """A party and its foes, in a form that is easy to change."""

    party: list[dict[str, Any]]
    foes: list[Foe]
    all_out: str

    def scenario(self) -> Scenario:
        """Return the fight as a GM would type it, with nothing said about teams."""
        heroes = [hero | {"side": "Heroes"} for hero in self.party]
        foes = [{"cliches": f"{name} ({dice}) x{heads}", "side": "Foes"} for name, dice, heads in self.foes]
        return load_scenario({"rules": {"all_out": self.all_out}, "fighters": heroes + foes})


def drawn_encounter(rng: Random, all_out: str) -> Encounter:
    """Draw three to six starting characters, against a boss, a pack or both."""
    size = rng.randint(3, 6)
    party = [starting_character(rng) | {"name": f"Hero {letter}"} for letter in "ABCDEF"[:size]]
    boss = Foe("Boss", size + rng.randint(1, 6))
    pack = Foe("Thugs", rng.randint(2, size + 2), rng.randint(2, 6))
    return Encounter(party, rng.choice(([boss], [pack], [boss, pack])), all_out)


def solvable_encounter(rng: Random, all_out: str) -> Encounter:
    """Draw two or three fighters of one cliché each, against a boss and a few small foes."""
    party = [{"name": f"Hero {letter}", "cliches": f"Knight ({rng.randint(2, 4)})"} for letter in "ABC"]
    foes = [Foe("Boss", rng.randint(4, 7)), Foe("Rats", rng.randint(1, 3))]
    return Encounter(party[: rng.randint(2, 3)], foes, all_out)


# Each change gives two fights, of which the second is no easier than the first.
Change = Callable[[Random, Encounter], tuple[Encounter, Encounter]]


def another_foe(rng: Random, fight: Encounter) -> tuple[Encounter, Encounter]:
    """Add a small foe."""
    return fight, fight._replace(foes=[*fight.foes, Foe("Imp", rng.randint(1, 4))])


def another_head(rng: Random, fight: Encounter) -> tuple[Encounter, Encounter]:
    """Add one to the head count of the last foes."""
    *others, last = fight.foes
    return fight, fight._replace(foes=[*others, last._replace(heads=last.heads + 1)])


def another_order_of_typing(rng: Random, fight: Encounter) -> tuple[Encounter, Encounter]:
    """Shuffle the party, and type the foes backwards."""
    return fight, fight._replace(party=rng.sample(fight.party, len(fight.party)), foes=fight.foes[::-1])


def a_stronger_foe(rng: Random, fight: Encounter) -> tuple[Encounter, Encounter]:
    """Give one line of the foes another die."""
    chosen = rng.choice(fight.foes)
    return fight, fight._replace(foes=[foe._replace(dice=foe.dice + (foe == chosen)) for foe in fight.foes])


def wounds(rng: Random, fight: Encounter) -> tuple[Encounter, Encounter]:
    """Take a die from the best cliché of some of the party."""

    def wounded(hero: dict[str, Any]) -> dict[str, Any]:
        best = parse(Fighter, hero).cliches[0]
        return hero | {"dice": {best.name: best.dice - 1}}

    hurt = rng.randint(1, len(fight.party))
    return fight, fight._replace(party=[*map(wounded, fight.party[:hurt]), *fight.party[hurt:]])


def added_allies(rng: Random, fight: Encounter) -> tuple[Encounter, Encounter]:
    """Give the party a head count of guards, in the easier fight."""
    guards = {"cliches": f"Guards ({rng.randint(1, 3)}) x{rng.randint(2, 4)}"}
    return fight._replace(party=[*fight.party, guards]), fight


# With all-out a smaller pool can really be the better one, so the last three hold only by the book.
_ALWAYS: tuple[Change, ...] = (another_foe, another_head, another_order_of_typing)
LAWS: list[tuple[Change, str]] = [
    *((change, "attacker") for change in _ALWAYS),
    *((change, "never") for change in (*_ALWAYS, a_stronger_foe, wounds, added_allies)),
]


def forecast_of(fight: Encounter, games: int = MANY_GAMES) -> Tally:
    """Return the figures that a default forecast leads with."""
    course = course_of(fight.scenario())
    return play_and_tally(course, (_TYPICAL, _TYPICAL), setting_out(course, games))


class Gain(NamedTuple):
    """By how much the worse of two fights looks better. Below 0 the law holds with room to spare."""

    wins: float
    falls: float  # in the chance that nobody falls

    @property
    def worth(self) -> float:
        """The gain in what the party chooses its plan by."""
        return self.wins + COST_OF_A_FALL * self.falls


def gain_in_forecasts(change: Change, all_out: str, seed: int, games: int = MANY_GAMES) -> Gain:
    """Try one law on the forecasts of one drawn fight."""
    rng = Random(seed)
    easier, harder = (forecast_of(fight, games) for fight in change(rng, drawn_encounter(rng, all_out)))
    return Gain(harder.win - easier.win, easier.someone_falls - harder.someone_falls)


def gain_in_advice(change: Change, all_out: str, seed: int) -> float:
    """Try one law on the exact scores of one drawn fight."""
    rng = Random(seed)
    easier, harder = (solve(fight.scenario()).score() for fight in change(rng, solvable_encounter(rng, all_out)))
    return harder - easier


def gap_between_twins(all_out: str, seed: int, games: int = MANY_GAMES) -> float:
    """Return how far apart the chances to fall are, in a drawn fight whose party all have one sheet."""
    fight = drawn_encounter(Random(seed), all_out)
    twins = [fight.party[0] | {"name": hero["name"]} for hero in fight.party]
    falls = forecast_of(fight._replace(party=twins), games).falls.values()
    return max(falls) - min(falls)


def _rows(parties: int) -> Iterator[tuple[str, str, list[float]]]:
    for change, all_out in LAWS:
        gains = [gain_in_forecasts(change, all_out, seed) for seed in range(parties)]
        yield f"{change.__name__}: wins", all_out, [gain.wins for gain in gains]
        yield f"{change.__name__}: falls", all_out, [gain.falls for gain in gains]
        yield f"{change.__name__}: worth", all_out, [gain.worth for gain in gains]
    for all_out in ("attacker", "never"):
        yield "twins", all_out, [gap_between_twins(all_out, seed) for seed in range(parties)]
        for change in (another_foe, another_head):
            yield f"{change.__name__}: advice", all_out, [gain_in_advice(change, all_out, n) for n in range(parties)]


def main(parties: int) -> None:
    """Print how far each law is broken. Two chances that are each good to a point may differ by two."""
    print("| law | all-out | mean, in points | worst | fights over 2 |\n|---|---|--:|--:|--:|")
    for law, all_out, gains in _rows(parties):
        points = POINTS * np.clip(gains, 0, None)
        figures = f"{points.mean():.2f} | {points.max():.1f} | {(points > 2).sum()}"
        print(f"| {law.replace('_', ' ')} | {all_out} | {figures} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
