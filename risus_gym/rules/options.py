"""The rule options as the engine holds them. `scenario.rules.Rules` declares them, and the codes follow from it."""

from typing import Annotated, Literal, get_args, get_origin

from risus_gym.base.limits import MAX_FIGHTERS, MAX_HEALTH
from risus_gym.base.records import Int8, Int16, Int32, Record, Row
from risus_gym.scenario.rules import TEAMING, Rules

_WORDS_FOR_NUMBERS: dict[tuple[str, object], int] = {("recover", "all"): MAX_HEALTH, ("round_limit", None): 0}


class RuleCodes(Record):
    """The rule options as numbers, with a field for each of `Rules`."""

    dice_rule: Int32  # the key of its tables in `shelf.py`, or 0. `use_dice_rule` sets it
    round_limit: Int16  # 0: none
    recover: Annotated[Row[Int16], MAX_FIGHTERS]  # after each fight of a gauntlet
    zones: Int8
    system: Int8
    all_out: Int8
    pairing: Int8
    all_out_triples: Int8
    pumps: Int8
    ties: Int8
    compare: Int8
    crits: Int8
    vengeance: Int8
    turn_order: Int8
    team_hits: Int8
    brevet: Int8


def code(option: str, value: object) -> int:
    """Return the number for an option's value: a word's place among the option's words, or a number or flag itself."""
    kind = Rules.model_fields[option].annotation
    if get_origin(kind) is Literal:
        return get_args(kind).index(value)
    if isinstance(value, int):
        return int(value)
    if (option, value) not in _WORDS_FOR_NUMBERS:
        raise NotImplementedError(f"rules/options.py must give {option} = {value!r} a code.")
    return _WORDS_FOR_NUMBERS[option, value]


def rule_codes(rules: Rules) -> RuleCodes:
    """Turn a scenario's rule options into the engine's record of them."""
    codes = RuleCodes()
    for option, value in rules:
        if option not in ("recover", "dice_rule"):
            setattr(codes, option, code(option, value))
    for wave in range(MAX_FIGHTERS):
        codes.recover[wave] = code("recover", rules.rest_after(wave))
    codes.zones = rules.zones if rules.system == "advanced" else 1
    return codes


# The options that pick among a few ways to play, as opposed to giving a number.
SWITCHES = tuple(
    option
    for option, field in Rules.model_fields.items()
    if field.annotation is bool or get_origin(field.annotation) is Literal
)

CLASSIC, ADVANCED = code("system", "classic"), code("system", "advanced")
MAY_GO_ALL_OUT, NEVER_ALL_OUT, ALWAYS_ALL_OUT = (code("all_out", word) for word in ("attacker", "never", "always"))
PAIR_FROM_LOWEST = code("pairing", "lowest")
TIES_TO_UNDERDOG, TIES_HIT_BOTH = code("ties", "underdog"), code("ties", "both")
TOTAL, HIGHEST_DIE = code("compare", "total"), code("compare", "highest")
DOUBLE_CRITS, MULTIPLE_CRITS = code("crits", "double"), code("crits", "multiples")
AVENGE_AT_ONCE = code("vengeance", "exchange")
ALTERNATING, SPILL = code("turn_order", "alternating"), code("team_hits", "spill")
MAY_TEAM, ALWAYS_TEAMS, NEVER_TEAMS = (TEAMING.index(word) for word in ("may", "always", "never"))
