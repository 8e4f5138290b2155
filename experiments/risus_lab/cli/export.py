"""`risus card` and `risus lookup`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from risus_gym.base.files import refuse_to_overwrite, write_file
from risus_lab.cli.flags import FightFlags, Force, takes_a_fight
from risus_lab.terminal import say, warn

if TYPE_CHECKING:
    from risus_gym import Scenario

Npc = Annotated[str | None, Option(metavar="FIGHTER", help="Whose tactics. Default: the side listed second.")]


def _fight(flags: FightFlags, npc: str | None) -> tuple["Scenario", int]:
    from risus_lab.cli.fights import scenario_of, side_of

    scenario = scenario_of(flags)
    side = 1 if npc is None else side_of(scenario, npc, "--npc")
    for warning in scenario.warnings:
        warn(warning)
    return scenario, side


@takes_a_fight
def card(
    flags: FightFlags,
    npc: Npc = None,
    lines: Annotated[int, Option(min=0, max=20, metavar="N", help="The most lines to add to the fallback ones.")] = 6,
    out: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Also write the card to this text file.")
    ] = None,
    force: Force = False,
) -> None:
    """Write a tactics card that a GM can run by hand. It states the exact points that it loses."""
    from risus_lab.table.tactics import card_text

    refuse_to_overwrite([out] if out else [], force)
    text = card_text(*_fight(flags, npc), lines)
    try:
        say(text)
    finally:  # whichever of the two fails, the other has the card
        if out:
            write_file(out, text + "\n")


@takes_a_fight
def lookup(
    flags: FightFlags,
    npc: Npc = None,
    out: Annotated[Path | None, Option(metavar="FILE", dir_okay=False, help="Default: print it.")] = None,
    force: Force = False,
) -> None:
    """Export an NPC's best option in every situation, as JSON. A game can use it without Python."""
    from risus_agents.export.lookup import lookup_table
    from risus_gym.solver.graph import MAX_STATES
    from risus_lab.table.tactics import solved_for_export

    refuse_to_overwrite([out] if out else [], force)
    scenario, side = _fight(flags, npc)
    table = lookup_table(solved_for_export(scenario, MAX_STATES), side)
    text = json.dumps(table, separators=(",", ":"))
    if out:
        write_file(out, text + "\n")
        say(f"Wrote {len(table['table']):,} situations for {table['side']} to {out}.")
    else:
        print(text)
