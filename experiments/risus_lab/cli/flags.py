"""The flags that describe a fight, shared by every command that takes one."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument, Option

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_STATE_BUDGET

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Force = Annotated[bool, Option("--force", help="Replace files that already exist.")]
Full = Annotated[bool, Option("--full", help="Give every figure, and all that is assumed.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same dice.")]
MaxStates = Annotated[
    int | None,
    Option(min=1, max=MAX_STATE_BUDGET, metavar="N", help="Solve a fight of up to N states; estimate a larger one."),
]
RuleFlags = Annotated[
    list[str] | None,
    Option("--rule", metavar="KEY=VALUE", help="A rule option, such as pumps=true, crits=double or system=advanced."),
]
DiceRuleFile = Annotated[
    str | None,
    Option(metavar="FILE.py", help="Your own dice rule: Python that defines score, hits or all_out. The file is run."),
]
NoDiceRule = Annotated[str | None, Option("--dice-rule", hidden=True)]  # so that the refusal can say why
Bestiary = Annotated[
    bool | None,
    Option(
        "--bestiary/--no-bestiary",
        show_default=False,
        help="Whether rated lines with no name above them are a character each, or the clichés of one.",
    ),
]
AllowPickle = Annotated[
    bool, Option("--allow-pickle", help="Accept a Stable-Baselines3 zip. Loading one runs any code in it.")
]
WorkerCount = Annotated[
    int | None, Option("--workers", min=1, metavar="N", help="How many jobs run at once. Default: one for each core.")
]
USUAL_AGENTS = "typical, best, a level such as casual, a run's folder, or FILE.py:FUNCTION"
Against = Annotated[
    str | None, Option(metavar="AGENT", help=f"Whom it will meet: {USUAL_AGENTS}. Default: perfect play.")
]
Aims = Annotated[
    list[str] | None,
    Option(
        "--aim",
        metavar="AIM",
        help="What the NPC wants: win, protect=NAME, fell=NAME or close. Repeat it, with weights such as close:2.",
    ),
]
Backend = Annotated[str, Option(metavar="local|dask", help="Where the work runs.")]
Address = Annotated[str | None, Option(help="A running Dask cluster. Default: start one on this machine.")]


def _many(flag: str, metavar: str, text: str) -> Any:
    return Option(flag, metavar=metavar, help=text)


@dataclass(frozen=True)
class FightFlags:
    """Give your side and then the foes, or a scenario, or an adventure.

    The other flags work with sheets and scenarios alike, except that --ally, --foe and --then need sheets. Repeat a
    flag to give more rules, marks, fighters or weapons. With an adventure, a flag that changes rules or fighters holds
    for all of it. A rule that an encounter sets itself stays, except that --by-the-book reaches every fight.

    A flag may name one fighter, a head count or a whole side. "Bandits" means every one of the bandits, and "Bandits 2"
    means one. Part of a name is enough, if no other name has that part. If two fighters have the same cliché, write
    "Name: Cliché".

    A flag that is marked "Advanced combat" switches the fight to those rules. A weapon is in hand unless its fighter
    already holds one. Items and starting zones need a scenario file, such as the bundled rifle-at-range.
    """

    sheets: Annotated[
        list[str] | None,
        Argument(
            metavar="SHEET",
            help='Your side, then the foes. Each is text in quotes, such as "Catman: Super Hero (4)", or a file, '
            "or - for standard input. Each may hold several characters, and a head count such as x4.",
        ),
    ] = None
    scenario: Annotated[
        str | None, Option(metavar="FILE", help="A TOML or JSON scenario, or a bundled one such as catman.")
    ] = None
    adventure: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="A TOML or JSON adventure, or the bundled drowned-bell. A sheet given with it replaces its party.",
        ),
    ] = None
    encounter: Annotated[
        str | None, Option(metavar="NAME", help="One fight of that adventure, by its name or its number.")
    ] = None
    ally: Annotated[list[str] | None, _many("--ally", "SHEET", "More fighters on your side.")] = None
    foe: Annotated[list[str] | None, _many("--foe", "SHEET", "More fighters on the other side.")] = None
    then: Annotated[
        list[str] | None,
        _many("--then", "SHEET", "The foes of a further fight. Set the rests between with --rule recover=0,all."),
    ] = None
    bestiary: Bestiary = None
    rule: RuleFlags = None
    dice_rule: DiceRuleFile = None
    by_the_book: Annotated[bool, Option("--by-the-book", help="Nobody may go all-out, which is a house rule.")] = False
    brevet: Annotated[
        bool, Option("--brevet", help="Every usable cliché gains two dice, and a fighter with none is lent a (2).")
    ] = False
    teams: Annotated[
        list[str] | None,
        _many("--teams", "SIDE=WHEN", "Whether a side teams up: may, always or never. By default only characters may."),
    ] = None
    contributes: Annotated[
        list[str] | None, _many("--contributes", "CLICHE", "What a member brings to a team that is formed already.")
    ] = None
    leads: Annotated[list[str] | None, _many("--leads", "FIGHTER", "The leader of such a team.")] = None
    inappropriate: Annotated[
        list[str] | None,
        _many("--inappropriate", "CLICHE", 'Mark a cliché inappropriate. Write "Name: Cliché" if two have it.'),
    ] = None
    unusable: Annotated[list[str] | None, _many("--unusable", "CLICHE", "A cliché that is no use here.")] = None
    bonus_dice: Annotated[
        list[str] | None, _many("--bonus-dice", "CLICHE=N", "Gear adds N dice to every roll of this cliché.")
    ] = None
    without_tools: Annotated[
        list[str] | None, _many("--without-tools", "CLICHE", "This cliché lacks its tools, and rolls half its dice.")
    ] = None
    quest: Annotated[
        list[str] | None,
        _many("--quest", "FIGHTER", "This fighter's quest applies, so its Questing Dice count. FIGHTER=N gives it N."),
    ] = None
    sidekick: Annotated[
        list[str] | None, _many("--sidekick", "FIGHTER", "Bring in the sidekicks on this fighter's sheet.")
    ] = None
    tough: Annotated[list[str] | None, _many("--tough", "CLICHE", "Advanced combat: its dice add health.")] = None
    frail: Annotated[list[str] | None, _many("--frail", "CLICHE", "Advanced combat: its dice cost health.")] = None
    fast: Annotated[list[str] | None, _many("--fast", "CLICHE", "Advanced combat: it rolls for initiative.")] = None
    weapon: Annotated[
        list[str] | None,
        _many(
            "--weapon",
            "FIGHTER=DAMAGE",
            "Advanced combat: a weapon in hand, such as Bob=medium or Bob=2d6. "
            "You may add ,sheathed ,reach=2 ,uses=1 or ,name=axe",
        ),
    ] = None
    health: Annotated[list[str] | None, _many("--health", "FIGHTER=N", "Advanced combat: health left.")] = None
    dice: Annotated[
        list[str] | None, _many("--dice", "CLICHE=N", "The dice left in a cliché. At 0, its fighter is out.")
    ] = None
    first: Annotated[str | None, Option(metavar="FIGHTER", help="Whose turn it is.")] = None
    acted: Annotated[list[str] | None, _many("--acted", "FIGHTER", "Who has had a turn in this round.")] = None
    doubled: Annotated[list[str] | None, _many("--doubled", "FIGHTER", "Whose team has a doubled pool waiting.")] = None


def takes_a_fight(command: Callable[..., None]) -> Callable[..., None]:
    """Spread a command's first parameter, a `FightFlags`, into one flag for each of its fields."""
    shared = list(inspect.signature(FightFlags).parameters.values())
    own = list(inspect.signature(command).parameters.values())[1:]
    parameters = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in shared + own]

    @functools.wraps(command)
    def spread(**given: Any) -> None:
        command(FightFlags(**{p.name: given.pop(p.name) for p in shared}), **given)

    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {p.name: p.annotation for p in parameters}
    return spread


def refuse_dice_rule(given: str | None, taker: str) -> None:
    """Raise `RisusError` if a user's dice rule was given to something that runs without Python."""
    if given is not None:
        raise RisusError(
            f"{taker} cannot take a dice rule of your own. It has the named ones: see `compare` and `crits`."
        )


Npc = Annotated[
    str | None, Option(metavar="FIGHTER", help="A fighter or side to write it for. Default: the second side.")
]
