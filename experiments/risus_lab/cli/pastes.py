"""Characters from the command line: each argument is the text itself, or a file that holds it."""

import os
import re
from typing import Any

from risus_gym.base.errors import at
from risus_gym.base.text import read_text, shorten
from risus_gym.scenario.character import dice_left
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.model import USUAL_SIDES, Scenario
from risus_gym.scenario.pasted import check_side_size, fighters_from
from risus_gym.scenario.references import group_label, groups_of
from risus_gym.sheets.reader import read_roster
from risus_lab.terminal import warn

SETTLE_DOUBT = "Add --bestiary for a character to each such rating, or --no-bestiary for clichés of one character."


class StandIn(str):
    """A sheet that a command supplies, for a side that the user left out."""

    __slots__ = ()


def show_reading(scenario: Scenario, side: int) -> None:
    """Say on stderr who was understood to be on a side, and with what dice. A misreading then shows at a glance."""
    said = []
    for group in groups_of(scenario, side):
        fighter = scenario.fighters[group[0]]
        cliches = zip(fighter.cliches, dice_left(fighter), strict=True)
        ratings = " ".join(cliche.rating(left) for cliche, left in cliches).replace(") (", ", ")
        said.append(f"{group_label(scenario, group)} {ratings}")
    warn("; ".join(said), ("Your side", "The other side")[side])


def text_of(argument: str, bare_word_is_file: bool = False) -> tuple[str, str]:
    """The text, and what to call it in a message."""
    like_a_path = r"[^\n()\[\]]*\w\.[a-zA-Z]{2,4}"
    if bare_word_is_file:
        like_a_path += r"|[^\s()\[\]]+"
    if argument == "-" or os.path.exists(argument) or re.fullmatch(like_a_path, argument[:1000]):
        return read_text(argument), argument
    return argument, f'sheet "{shorten(argument)}"'


def fighters_in(arguments: list[str], bestiary: bool | None, keys: dict[str, Any]) -> list[Fighter]:
    """The fighters of one side, each with these further `keys`. This says how any ambiguous text was read."""
    fighters: list[Fighter] = []
    for text, source in map(text_of, arguments):
        is_one_hero = keys["side"] == USUAL_SIDES[0] and "\n" not in text.strip()  # whose clichés are no bestiary
        with at(source):
            roster = read_roster(text, False if is_one_hero else bestiary)
            fighters += [parse(Fighter, each | keys) for each in fighters_from(roster.sheets)]
        if roster.doubt:
            warn(f"{source}: {roster.doubt} {SETTLE_DOUBT}")
    check_side_size(len(fighters))
    return fighters
