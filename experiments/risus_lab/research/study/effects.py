"""What a house rule does to the game: the same duels and the same party, by the book and under that rule."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, NamedTuple

from risus_gym.forecasts.forecast import play_and_tally
from risus_gym.forecasts.parties import setting_out
from risus_gym.forecasts.sampling import usual_games
from risus_gym.forecasts.tally import Tally
from risus_gym.game.built_in import player
from risus_gym.rules.dice_rule import loaded_rule
from risus_gym.scenario.adventure import Adventure
from risus_gym.scenario.course import Course, course_of
from risus_gym.scenario.fighter import BASE_HEALTH
from risus_gym.scenario.model import Scenario, by_the_book
from risus_gym.scenario.rules import Rules
from risus_lab.research.study.duel import SolvedDuel
from risus_lab.research.study.pairs import Outcomes, solved_pairs
from risus_lab.research.study.scope import duel

TOP = 6  # the highest rating in the tables
FIRST_WOUND = 3  # the health that a first hit is taken to cost in advanced combat
BOOK: dict[str, Any] = {"all_out": "never", "compare": "total", "ties": "reroll", "crits": "none", "dice_rule": None}


@dataclass(frozen=True)
class Duels:
    """Exact figures for lone clichés under one set of rules, with best play."""

    rules: Rules
    pairs: Outcomes
    first_hit: dict[int, float]  # by rating: the chance to win an even fight after landing its first hit
    inappropriate: dict[int, float]  # by rating: the chance to win an even fight with an inappropriate cliché

    @property
    def length(self) -> float:
        """The mean number of exchanges, over all the pairs."""
        return fmean(outcome.exchanges for outcome in self.pairs.values())

    @property
    def one_die_behind(self) -> float:
        """The chance that a (3) beats a (4)."""
        return self.pairs[3, 4].win

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as JSON data."""
        return {
            "length": self.length,
            "one_die_behind": self.one_die_behind,
            "pairs": [{"yours": mine, "foes": theirs} | asdict(end) for (mine, theirs), end in self.pairs.items()],
            "first_hit": self.first_hit,
            "inappropriate": self.inappropriate,
        }


class Both(NamedTuple):
    """A party's games, by the book and under the house rule."""

    book: Tally
    house: Tally


def house_rules(played: Scenario | Adventure, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options in which the table's game differs from the book: those given, and the fight's own dice rules.

    Nobody goes all-out unless that is asked for, or a user's dice rule says how it is done.
    """
    house = {key: getattr(played.rules, key) for key in BOOK if key != "all_out"} | dict(given)
    if house["dice_rule"] and "all_out" in loaded_rule(house["dice_rule"]).functions:
        house.setdefault("all_out", "attacker")
    usual = played.rules.model_dump() | BOOK
    return {key: value for key, value in house.items() if value != usual[key]}


def duels_under(rules: Rules) -> Duels:
    """Solve the duels that show what a rule does."""
    ratings = range(2, TOP + 1)
    odd = {dice: SolvedDuel(duel(rules, (dice,), (dice,), inappropriate=0)).outcome().win for dice in ratings}
    return Duels(
        rules=rules,
        pairs={pairing: solved.outcome() for pairing, solved in solved_pairs(rules, TOP)},
        first_hit={dice: _after_the_first_hit(rules, dice) for dice in ratings},
        inappropriate=odd,
    )


def _after_the_first_hit(rules: Rules, dice: int) -> float:
    """It is then the turn of the fighter who was hit, who is listed first."""
    scenario = duel(rules, (dice,), (dice,))
    wounded = scenario["fighters"][0]
    wounded |= {"health": BASE_HEALTH - FIRST_WOUND} if rules.system == "advanced" else {"dice": {"Trade A": dice - 1}}
    outcome = SolvedDuel(scenario).outcome()
    return 1 - outcome.win - outcome.draw


def party_under(played: Scenario | Adventure, house: Mapping[str, Any], seed: int) -> Both:
    """Forecast a fight or an adventure for typical players, by the book and under the house rules."""
    book = course_of(played).with_each_fight(lambda fight: by_the_book(fight.with_rules(**BOOK)))
    changed = course_of(played.with_rules(**house))
    if "all_out" not in house:
        changed = changed.with_each_fight(by_the_book)
    else:
        changed = changed.with_each_fight(lambda fight: fight.with_rules(all_out=house["all_out"]))
    return Both(_tally(book, seed), _tally(changed, seed))


def _tally(course: Course, seed: int) -> Tally:
    agents = player("typical"), player("typical")
    return play_and_tally(course, agents, setting_out(course, usual_games(course, agents)), seed)
