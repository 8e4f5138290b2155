"""`risus compare`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from risus_gym.base.errors import RisusError
from risus_lab.cli.flags import FightFlags, Force, Json, Seed, takes_a_fight
from risus_lab.terminal import say, say_json, warn, working

if TYPE_CHECKING:
    from risus_gym import Adventure, Scenario
    from risus_lab.research.study.effects import Duels

_PARTY = (
    "Ada: Warrior (4), Sailor (3), Cook (2), Poet (1); Bryn: Wizard (4), Scholar (3), Rider (2), Dancer (1); "
    "Cass: Thief (4), Acrobat (3), Gambler (2), Singer (1); Dov: Priest (4), Healer (3), Farmer (2), Brewer (1)"
)


@takes_a_fight
def compare(
    flags: FightFlags,
    out: Annotated[
        Path | None, Option("--out", "--plot", metavar="FILE.png", dir_okay=False, help="Also draw a plot.")
    ] = None,
    force: Force = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Set a house rule beside the book: does it shorten fights, and whom does it favour?

    Give the rule with --rule, such as --rule crits=double, or with --dice-rule. Several are played together.
    Give a fight or an adventure too, to see what the rule does to yours.

    Notes:

    The book means totals, with ties rolled again, no critical hits and no all-out. Nobody goes all-out under the house
    rule either, unless you ask for it or your file defines all_out. Any dice rules of a file that you give count as
    part of the house rule.

    How long fights are is the mean number of exchanges, over the 36 duels of lone clichés from (1) to (6). One die
    behind is the chance that a (3), who attacks first, beats a (4). After first hit is the chance to beat an equal who
    has just lost one die, or 3 health in advanced combat. Inappropriate is the chance to beat an equal when your cliché
    is inappropriate. All of those are exact, for best play. The party's figures are a forecast for typical players.
    """
    from risus_gym.base.files import refuse_to_overwrite
    from risus_gym.scenario.rules import Rules
    from risus_lab.cli.drafts import rules_of
    from risus_lab.research.study import effects, effects_report

    refuse_to_overwrite([out] if out else [], force)
    given = rules_of(flags.rule, flags.dice_rule)
    title, played = _played(replace(flags, rule=None, dice_rule=None), given)
    house = effects.house_rules(played, given)
    if not house:
        raise RisusError("Give a rule that differs from the book, such as --rule crits=double or --dice-rule FILE.py.")
    book: dict[str, Any] = effects.BOOK | {"system": played.rules.system}
    with working("Comparing"):
        duels = effects.duels_under(Rules(**book)), effects.duels_under(Rules(**book | house))
        games = effects.party_under(played, house, seed)

    headline = effects_report.headline(*duels)
    if as_json:
        figures = ("win", "draw", "loss", "someone_falls", "exchanges", "margin", "games")
        data: dict[str, Any] = {"headline": headline, "rules": house}
        for name, its_duels, tally in zip(("book", "house"), duels, games, strict=True):
            data[name] = its_duels.to_dict() | {"party": {figure: getattr(tally, figure) for figure in figures}}
        say_json(data)
    else:
        say(headline, "bold")
        effects_report.show_duels(*duels)
        effects_report.show_party(title, games)
    if out:
        _draw(out, *duels, house)
    elif not as_json:
        say("Add --out FILE.png for a plot.", "dim")


def _played(flags: FightFlags, given: dict[str, Any]) -> "tuple[str, Scenario | Adventure]":
    """The user's fight or adventure, or else a usual party's fight, with a title for it."""
    from risus_gym.rules.dice_rule import loaded_rule
    from risus_lab.cli.adventures import adventure_of
    from risus_lab.cli.fights import scenario_of
    from risus_lab.cli.pastes import StandIn

    if flags.adventure is not None and flags.encounter is None:
        return "Your adventure.", adventure_of(flags)
    if flags.sheets or flags.scenario or flags.adventure or flags.encounter:
        scenario = scenario_of(flags)
        for warning in scenario.warnings:
            warn(warning)
        return "Your fight.", scenario
    title, foes = "Four starting characters against a chief (8) and three thugs (3).", "Chief (8); Thugs (3) x3"
    if "dice_rule" in given and "all_out" in loaded_rule(given["dice_rule"]).functions:  # which takes only small pools
        title, foes = "Four starting characters, fighting apart, against four thugs (4).", "Thugs (4) x4"
        flags = replace(flags, teams=["1=never"])
    return title, scenario_of(replace(flags, sheets=[StandIn(_PARTY), StandIn(foes)]))


def _draw(out: Path, book: "Duels", changed: "Duels", house: dict[str, Any]) -> None:
    from risus_gym.base.files import write_files
    from risus_lab.research.study.plots import drawn, side_by_side

    named = ", ".join(
        "your dice rule" if key == "dice_rule" else f"{key}={value}".lower() for key, value in house.items()
    )
    unit = " or ".join(dict.fromkeys(duels.rules.unit for duels in (book, changed)))
    write_files({out: drawn(lambda: side_by_side({"by the book": book.pairs, named: changed.pairs}, unit), "png")})
    warn(f"The plot is in {out}.", "Note")
