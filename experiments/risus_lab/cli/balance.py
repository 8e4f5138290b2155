"""`risus balance`."""

from typing import Annotated, Literal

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
        str | None, Option(metavar="FOE", help="Which foe or group to change. Default: the highest rated.")
    ] = None,
    how_many: Annotated[
        bool, Option("--how-many", help="Change how many of that foe there are, not its dice.")
    ] = False,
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
    """Say how strong or how many the foes should be, or rank the starting builds.

    Give the party, then the foes, which may be left out. The answer comes with all-out and without.
    """
    from risus_lab.cli.encounters import encounter_of, field_of

    if builds and (win is not None or resize or how_many):
        raise RisusError("--win, --resize and --how-many size a foe, so they don't go with --builds.")
    if appropriate is not None and not builds:
        raise RisusError("--appropriate-count goes with --builds. To mark one cliché, use --inappropriate.")
    if win is not None and not 1 <= win <= 99:
        raise RisusError(f"--win takes a percentage from 1 to 99, such as {_USUAL_WIN}, not {win:g}.")
    if how_many and flags.scenario is None and not (flags.foe or (flags.sheets or [])[1:]):
        raise RisusError('--how-many needs a foe to count. Give one after the party, such as "Bandits (2)".')
    scenario = field_of(flags) if builds else encounter_of(flags)
    for warning in scenario.warnings:
        warn(warning)

    from risus_gym.scenario.model import allows_all_out, by_the_book
    from risus_lab.gm.balance import report
    from risus_lab.gm.balance.builds import rank_builds
    from risus_lab.gm.balance.foes import balance_foe
    from risus_lab.gm.balance.odds import MAX_STATES

    if builds:
        if scenario.rules.pumps or scenario.rules.system == "advanced":
            warn("with pumps or advanced combat, ranking every build can take minutes.", "Note")
        entries = rank_builds(scenario, appropriate, max_states or MAX_STATES)
        if as_json:
            say_json(report.builds_json(entries, scenario, appropriate))
        else:
            report.show_builds(entries, scenario, appropriate)
        return
    question = (win or _USUAL_WIN) / 100, resize, max_states or MAX_STATES
    vary: Literal["dice", "count"] = "count" if how_many else "dice"
    balanced = balance_foe(scenario, *question, vary)
    calm = None
    if allows_all_out(scenario):
        calm = balance_foe(by_the_book(scenario), *question, vary)
    if as_json:
        say_json(report.foe_json(balanced, calm))
    else:
        report.show_foe(balanced, calm)
