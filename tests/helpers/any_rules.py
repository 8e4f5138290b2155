"""Random rule options, drawn from the `Rules` model so that a new option is tested at once."""

from typing import get_args

from hypothesis import strategies as st

from risus_gym.rules.options import SWITCHES
from risus_gym.scenario.rules import Rules

# The options that a user may write. A dice rule is code, so only a flag or an argument can bring one in.
OPTIONS = tuple(option for option in Rules.model_fields if option != "dice_rule")
NUMBERS = {"zones": [1, 2, 3], "round_limit": [None, 1, 2, 3, 50], "recover": ["all", 0, 1]}


def values_of(option):
    kind = Rules.model_fields[option].annotation
    return (get_args(kind) or (False, True)) if option in SWITCHES else NUMBERS[option]


def any_rules(**fixed):
    return st.fixed_dictionaries(
        {option: st.sampled_from([fixed[option]] if option in fixed else values_of(option)) for option in OPTIONS}
    )
