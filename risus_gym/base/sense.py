"""The figures behind "a table's sense": how players choose among options that are all but equal.

Of the options that are near enough to the best, they take the one that costs their side least, and then the one that
ends the fight soonest. They make a move of `tactics/drastic.py` only for a real gain.
"""

NEAR_ENOUGH = 0.001  # in score
NEAR_ENOUGH_IF_ESTIMATED = 0.003
DRASTIC_GAIN = 0.01  # over every other option
HASTE = 0.999  # an end is worth this much less for each further exchange, so that the sooner one breaks a tie
