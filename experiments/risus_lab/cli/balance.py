"""`risus balance`."""

from typing import Annotated

from typer import Option

from risus_gym.base.errors import RisusError
from risus_lab.cli.flags import FightFlags, Json, MaxStates, takes_a_fight
from risus_lab.terminal import say_json, warn

_USUAL_WIN = 75


@takes_a_fight
def balance(
    flags: FightFlags,
    win: Annotated[
        float | None, Option(metavar="PERCENT", help=f"How often the party should win. Default: {_USUAL_WIN}.")
    ] = None,
    resize: Annotated[
        str | None, Option(metavar="FOE", help="Which foe's dice to change. Default: the highest rated.")
    ] = None,
    builds: Annotated[
        bool, Option("--builds", help="Instead, rank every starting build. Any sheets given are the field of foes.")
    ] = False,
    appropriate: Annotated[
        int | None,
        Option(
            "--appropriate-count",
            min=0,
            metavar="N",
            help="With --builds: only a build's N highest clichés are appropriate.",
        ),
    ] = None,
    max_states: MaxStates = None,
    as_json: Json = False,
) -> None:
    """Say how many dice a foe should have, or rank the starting builds.

    Give one sheet of the party and the rest with --ally. A second sheet is the foe, and may be left out.
    """
    from risus_lab.cli.encounters import encounter_of, field_of

    if builds and (win is not None or resize):
        raise RisusError("--win and --resize size a foe, so they don't go with --builds.")
    if appropriate is not None and not builds:
        raise RisusError("--appropriate-count goes with --builds. To mark one cliché, use --inappropriate.")
    if win is not None and not 1 <= win <= 99:
        raise RisusError(f"--win takes a percentage from 1 to 99, such as {_USUAL_WIN}, not {win:g}.")
    scenario = field_of(flags) if builds else encounter_of(flags)
    for warning in scenario.warnings:
        warn(warning)

    from risus_lab.table.balance import report
    from risus_lab.table.balance.builds import rank_builds
    from risus_lab.table.balance.foes import MAX_STATES, balance_foe

    if builds:
        if scenario.rules.pumps or scenario.rules.system == "advanced":
            warn("with pumps or advanced combat, ranking every build can take minutes.", "Note")
        entries = rank_builds(scenario, appropriate, max_states or MAX_STATES)
        if as_json:
            say_json(report.builds_json(entries, scenario, appropriate))
        else:
            report.show_builds(entries, scenario, appropriate)
        return
    balanced = balance_foe(scenario, (win or _USUAL_WIN) / 100, resize, max_states or MAX_STATES)
    if as_json:
        say_json(report.foe_json(balanced))
    else:
        report.show_foe(balanced)
