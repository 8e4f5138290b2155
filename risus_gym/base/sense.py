"""A table's sense: how players choose among options that are all but equal. The solver, the judge and NPCs call this.

They make a move of `tactics/drastic.py` only for a real gain. Of the options that are then near enough to the best,
they take the one that costs their side least, and then the one that ends the fight soonest. The solver works that out
exactly, with `HASTE`. Whatever has only expectations to go by takes the option with the most `thrift`.
"""

import math
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:  # each function takes numbers in compiled code, and arrays of them in NumPy code
    Number: TypeAlias = Any
    Truth: TypeAlias = Any
else:
    Number, Truth = float, bool

NEAR_ENOUGH = 0.001  # in score
NEAR_ENOUGH_IF_ESTIMATED = 0.003
DRASTIC_GAIN = 0.01  # over every other option
HASTE = 0.999  # an end is worth this much less for each further exchange, so that the sooner one breaks a tie
DELAY_COST = 0.005  # an end that takes e times as long is as bad as losing this share of the side
EQUAL_THRIFT = 0.001  # a smaller share than this is no saving that a table would notice


def is_needless(score: Number, best_mild: Number) -> Truth:
    """Whether a drastic option gains too little over the best of those that are not."""
    return score < best_mild + DRASTIC_GAIN


def thrift(score: Number, kept: Number, length: Number) -> Number:
    """An option's score, weighed by the share of its side that is kept, and a little by the logarithm of the length.

    Starting from the score means that a side with next to no hope takes its best chance, and not a quick fall.
    """
    return score * math.e ** (kept - DELAY_COST * length)
