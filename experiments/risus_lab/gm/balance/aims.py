"""What a GM wants of a fight: a chance to win, a word from easy to deadly, or so many characters falling."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from risus_gym.base.errors import RisusError
from risus_gym.base.names import find
from risus_gym.forecasts.danger import DANGERS, danger
from risus_gym.forecasts.tally import Tally
from risus_gym.solver.play import Odds
from risus_lab.gm.balance.sizes import Size

USUAL_WIN = 75  # percent


class Candidate(NamedTuple):
    """One size of the foe, and how the party does against it."""

    size: Size
    odds: Odds
    tally: Tally | None = None  # of its games, unless the odds are those of best play

    @property
    def exact(self) -> bool:
        """Whether the fight was solved."""
        return self.odds.interval is None


@dataclass(frozen=True)
class Aim:
    """A wanted value of one of a fight's figures."""

    figure: Literal["win", "someone_falls", "fallen"]  # as `Tally` names them
    wanted: float
    danger: str | None = None  # if given, a fight that earns this word comes before any that does not

    def __str__(self) -> str:
        if self.danger:
            return f"{'an' if self.danger == 'easy' else 'a'} {self.danger} fight"
        if self.figure == "win":
            return f"a {100 * self.wanted:g}% win"
        return f"{self.wanted:g} character{'' if self.wanted == 1 else 's'} falling"

    @property
    def is_a_cost(self) -> bool:
        """Whether it takes whole games to judge, and not only the chance to win."""
        return self.danger is not None or self.figure != "win"

    def ease(self, candidate: Candidate) -> float:
        """Return by how much a fight is easier than is wanted. That of a harder one is below 0."""
        if self.figure == "win":
            return candidate.odds.win - self.wanted
        return self.wanted - float(getattr(candidate.tally, self.figure))

    def miss(self, candidate: Candidate) -> tuple[int, float]:
        """Return how far a fight is from what is wanted: first in words of danger, and then in the figure."""
        words = 0
        if self.danger and candidate.tally:
            words = abs(DANGERS.index(danger(candidate.tally)) - DANGERS.index(self.danger))
        return words, round(abs(self.ease(candidate)), 9)


# For each word, a fight in the middle of what it covers.
_MIDDLES = {
    "easy": Aim("someone_falls", 0.05),
    "medium": Aim("someone_falls", 0.3),
    "hard": Aim("win", 0.7),
    "deadly": Aim("win", 0.35),
}


def aim_at(win: float | None, word: str | None, falls: float | None, party_size: int) -> Aim:
    """Return the aim that the GM gave, with `win` in percent. Raises `RisusError` for several, or one out of range."""
    if sum(given is not None for given in (win, word, falls)) > 1:
        raise RisusError("Aim at one thing: a chance to win, a danger, or how many fall.")
    if word is not None:
        word = DANGERS[find(word, DANGERS, "danger")]
        return replace(_MIDDLES[word], danger=word)
    if falls is not None:
        if not 0 < falls < party_size:
            raise RisusError(f"Of a party of {party_size}, over 0 and under {party_size} can fall, not {falls:g}.")
        return Aim("fallen", falls)
    if win is not None and not 1 <= win <= 99:
        raise RisusError(f"The chance to win is a percentage from 1 to 99, such as {USUAL_WIN}, not {win:g}.")
    return Aim("win", (win or USUAL_WIN) / 100)
