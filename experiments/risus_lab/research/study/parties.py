"""What all-out does to a party, against a boss and against a horde."""

from statistics import fmean
from typing import NamedTuple

from risus_gym.analysis.solution import solve
from risus_gym.scenario.rules import Rules
from risus_gym.solver.play import Odds
from risus_lab.research.study.scope import Ratings, Scope

ALWAYS = "players always"
# The rule `all_out` for the party's attacks, and for its foes'.
WAYS = {
    "nobody": ("never", "never"),
    "players only": ("attacker", "never"),
    "NPCs only": ("never", "attacker"),
    "both": ("attacker", "attacker"),
    ALWAYS: ("always", "attacker"),
}
KINDS = ("boss", "horde")


class PartyFight(NamedTuple):
    """A party against its foes, under each rule on who may go all-out."""

    party: Ratings  # each member's one cliché
    foes: Ratings
    odds: dict[str, Odds]  # by who may go all-out

    @property
    def kind(self) -> str:
        """Whether it is against a boss or a horde."""
        return KINDS[len(self.foes) > 1]


class Verdict(NamedTuple):
    """Means over the fights against one kind of foe."""

    kind: str
    by_the_book: float  # the party's chance to win
    with_all_out: float
    cost_of_always: float  # the score that the party gives up, against foes who may go all-out and play best
    cost_of_never: float

    @property
    def go_all_out(self) -> bool:
        """Whether always going all-out gives up less than never doing so."""
        return self.cost_of_always < self.cost_of_never


def party_fights(rules: Rules, scope: Scope) -> list[PartyFight]:
    """None with pumps or advanced combat, which make even these too large to solve."""
    if rules.pumps or rules.system == "advanced":
        return []
    return [
        PartyFight(party, foes, {way: _odds(rules, (party, foes), all_out) for way, all_out in WAYS.items()})
        for party, foes in scope.party_fights
    ]


def verdicts(fights: list[PartyFight]) -> list[Verdict]:
    """Return a verdict for each kind of foe among these fights."""

    def verdict(kind: str) -> Verdict:
        def mean(way: str, figure: str) -> float:
            return fmean(getattr(fight.odds[way], figure) for fight in fights if fight.kind == kind)

        always, never = (mean("both", "score") - mean(way, "score") for way in (ALWAYS, "NPCs only"))
        return Verdict(kind, mean("nobody", "win"), mean("both", "win"), always, never)

    return [verdict(kind) for kind in KINDS if any(fight.kind == kind for fight in fights)]


def _odds(rules: Rules, sides: tuple[Ratings, Ratings], all_out: tuple[str, str]) -> Odds:
    fighters = [
        {"side": side, "cliches": f"Trade ({dice})", "all_out": rule}
        for side, ratings, rule in zip(("Party", "Foes"), sides, all_out, strict=True)
        for dice in ratings
    ]
    return solve({"rules": rules.model_dump(), "teams": {"Foes": "never"}, "fighters": fighters}).odds()
