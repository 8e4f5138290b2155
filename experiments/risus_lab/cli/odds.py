"""`risus odds`."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

from risus_gym.base.errors import RisusError, at
from risus_gym.base.names import find
from risus_gym.base.phrases import percent
from risus_lab.cli.flags import DiceRuleFile, Json
from risus_lab.terminal import say, say_json, say_table, warn

if TYPE_CHECKING:
    from risus_lab.gm.one_roll import Pool

_USUAL_TARGETS = (5, 10, 15, 20, 30)
_BARE_DICE = re.compile(r"\s*[(\[]?(\d+(?:d\d+)?)[)\]]?\s*", re.I)


class _Roll(NamedTuple):
    label: str
    pool: "Pool"


def odds(
    yours: Annotated[
        str,
        Argument(metavar="SHEET", help='Who rolls: a sheet such as "Viking (4)", a roster, a file, or dice: 4, 3d10.'),
    ],
    theirs: Annotated[
        str | None, Argument(metavar="[FOE]", help="The other side of a single-action conflict, in the same forms.")
    ] = None,
    target: Annotated[
        list[int] | None,
        Option(min=1, metavar="N", help="A target number to equal or beat. Default: 5, 10, 15, 20 and 30."),
    ] = None,
    pump: Annotated[int, Option(min=0, metavar="N", help="Your roll is pumped by N dice.")] = 0,
    lucky_shot: Annotated[bool, Option("--lucky-shot", help="Your roll gets one more die.")] = False,
    bonus_dice: Annotated[
        list[str] | None, Option(metavar="CLICHE=N", help="Gear adds N dice to this cliché of yours.")
    ] = None,
    without_tools: Annotated[
        list[str] | None,
        Option(metavar="CLICHE", help="This cliché of yours lacks its tools, and rolls half its dice."),
    ] = None,
    rule: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="How to score, such as compare=evens or ties=underdog.")
    ] = None,
    dice_rule: DiceRuleFile = None,
    as_json: Json = False,
) -> None:
    """Give the odds of one roll: against a target number, or against a foe.

    Notes:

    Against a target, it is the chance to equal or beat it. Against a foe, it is the chance of the higher total, where a
    tie is rolled again. Every cliché gets a row, unless it cannot pay for the pump. Gear on either sheet counts.

    The JSON has the columns as "against", and the rows as "rolls", each with "label", "dice", "sides" and "chances".
    """
    from risus_gym.scenario.rules import Rules
    from risus_lab.cli.drafts import rules_of
    from risus_lab.gm.one_roll import meets, wins

    if theirs is not None and target:
        raise RisusError("Give a foe or --target, not both.")
    given = rules_of(rule, dice_rule)
    for key in given.keys() - {"compare", "ties", "dice_rule"}:
        warn(f"The rule {key} changes nothing in a single roll.", "Note")
    rules = Rules(**given)
    rolls = _rolls(yours, bonus_dice or [], without_tools or [], pump, lucky_shot)
    against: list[dict[str, Any]]
    if theirs is None:
        targets = target or _USUAL_TARGETS
        against = [{"target": number} for number in targets]
        headings = [f"{number} or more" for number in targets]
        chances = [[meets(roll.pool, number, rules) for number in targets] for roll in rolls]
    else:
        foes = _rolls(theirs, [], [], 0, False)
        against = [{"foe": foe.label, **foe.pool._asdict()} for foe in foes]
        headings = [f"beats {foe.label}" for foe in foes]
        chances = [[wins(roll.pool, foe.pool, rules) for foe in foes] for roll in rolls]
    rows = list(zip(rolls, chances, strict=True))
    if as_json:
        data = [{"label": roll.label, **roll.pool._asdict(), "chances": row} for roll, row in rows]
        say_json({"against": against, "rolls": data})
        return
    cells = ([roll.label, str(roll.pool), *(percent(chance, 1) for chance in row)] for roll, row in rows)
    say_table(["cliché", "rolls", *headings], cells)
    if theirs is not None:
        score = "total" if rules.compare == "total" and not dice_rule else "score"
        tie = "goes to the smaller pool" if rules.ties == "underdog" else "is rolled again"
        say(f"The higher {score} wins, and a tie {tie}.")


def _rolls(argument: str, bonus_dice: list[str], without_tools: list[str], pump: int, lucky_shot: bool) -> list[_Roll]:
    """A roll for each cliché of each character that can pay for the pump."""
    from risus_gym.base.limits import MAX_BONUS_DICE
    from risus_gym.sheets.reader import read_roster
    from risus_lab.cli.drafts import pair
    from risus_lab.cli.pastes import text_of
    from risus_lab.gm.one_roll import pool_of

    bare = _BARE_DICE.fullmatch(argument)
    brackets = "[]" if "[" in argument else "()"
    text, source = (f"Dice {brackets[0]}{bare[1]}{brackets[1]}", argument) if bare else text_of(argument)
    with at(source):
        sheets = read_roster(text).sheets
    for warning in (warning for sheet in sheets for warning in sheet.warnings):
        warn(warning)
    owned = [(sheet, cliche) for sheet in sheets for cliche in sheet.cliches]
    owners = [f"{sheet.name}: " if sheet.name and len(sheets) > 1 else "" for sheet, _ in owned]
    names = [owner + cliche.name for owner, (_, cliche) in zip(owners, owned, strict=True)]
    bonuses = [dict(sheet.bonus_dice).get(cliche.name, 0) for sheet, cliche in owned]
    has_tools = [cliche.name not in sheet.without_tools for sheet, cliche in owned]
    for reference, number in (pair(given, "--bonus-dice", "CLICHE=N") for given in bonus_dice):
        with at("--bonus-dice"):
            if not (number.isdecimal() and len(number) < 3 and int(number) <= MAX_BONUS_DICE):
                raise RisusError(f"N is a number of dice, up to {MAX_BONUS_DICE}.")
            bonuses[find(reference, names, "cliché")] = int(number)
    for reference in without_tools:
        with at("--without-tools"):
            has_tools[find(reference, names, "cliché")] = False
    rolls = [
        _Roll(
            owners[i] + cliche.written(sheet.dice_in(cliche)),
            pool_of(replace(cliche, dice=sheet.dice_in(cliche)), has_tools[i], bonuses[i] + lucky_shot, pump),
        )
        for i, (sheet, cliche) in enumerate(owned)
        if pump < sheet.dice_in(cliche)
    ]
    if not rolls:
        raise RisusError(f"--pump: a pump must leave a die, and no cliché has more than {pump}.")
    return rolls
