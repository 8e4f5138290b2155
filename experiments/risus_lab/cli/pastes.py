"""Characters from the command line: each argument is the text itself, or a file that holds it."""

import os
import re
from typing import Any

from risus_gym.base.errors import at
from risus_gym.base.text import read_text, shorten
from risus_gym.scenario.fighter import dice_left
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.pasted import check_side_size, pasted_fighters
from risus_gym.scenario.references import group_label, groups_of
from risus_lab.terminal import warn

SETTLE_DOUBT = "Add --bestiary for a character on each such line, or --no-bestiary for clichés of one character."


class StandIn(str):
    """A sheet that a command supplies, for a side that the user left out."""

    __slots__ = ()


def show_reading(scenario: Scenario, side: int) -> None:
    """Say on stderr who was understood to be on a side, and with what dice. A misreading then shows at a glance."""
    said = []
    for group in groups_of(scenario, side):
        fighter = scenario.fighters[group[0]]
        cliches = zip(fighter.sheet.cliches, dice_left(fighter), strict=True)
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


def fighters_in(arguments: list[str], bestiary: bool | None) -> list[dict[str, Any]]:
    """The fighters of one side. This says how any ambiguous text was read."""
    fighters: list[dict[str, Any]] = []
    for text, source in map(text_of, arguments):
        with at(source):
            pasted = pasted_fighters(text, bestiary)
        for warning in pasted.warnings:
            warn(warning)
        if pasted.doubt:
            warn(f"{source}: {pasted.doubt} {SETTLE_DOUBT}")
            settled = pasted_fighters(text, bestiary=False)  # the same fighters then don't repeat the warning
            pasted = settled if len(settled.fighters) == len(pasted.fighters) else pasted
        fighters += pasted.fighters
    check_side_size(len(fighters))
    return fighters
