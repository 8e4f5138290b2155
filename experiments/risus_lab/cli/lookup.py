"""`risus lookup`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from risus_gym.base.errors import TooLargeError
from risus_gym.base.files import refuse_to_overwrite, write_file
from risus_lab.cli.flags import Against, Aims, FightFlags, Force, Npc, takes_a_fight
from risus_lab.terminal import say, say_verbatim


@takes_a_fight
def lookup(
    flags: FightFlags,
    npc: Npc = None,
    against: Against = None,
    aim: Aims = None,
    values: Annotated[bool, Option("--values", help="Also give the score of every option, not only the best.")] = False,
    out: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="The file to write. Default: print it.")
    ] = None,
    force: Force = False,
) -> None:
    """Export an NPC's best option in every situation of one fight, as JSON. A game can use it without Python."""
    from risus_agents.export.lookup import lookup_table
    from risus_agents.loading.names import load_agent
    from risus_gym.analysis.solution import replying_to, solve
    from risus_gym.game.aims import check_aim, read_aim
    from risus_gym.game.fight import Fight
    from risus_lab.cli.fights import scenario_and_npcs

    refuse_to_overwrite([out] if out else [], force)
    scenario, side = scenario_and_npcs(flags, npc)
    fight = Fight(scenario)
    opponent = load_agent(against) if against else None
    wanted = read_aim(aim) if aim else None
    if wanted:
        check_aim(wanted, fight, side)
    try:
        solution = solve(fight)
    except TooLargeError as error:
        raise TooLargeError(f"{error} A table is exact, so leave out some clichés, items or fighters.") from None
    table = lookup_table(replying_to(solution, opponent, side, wanted), side, values)
    if against or wanted:
        table |= {"against": against or "optimal", "aim": str(wanted or "win")}
    text = json.dumps(table, separators=(",", ":"))
    if out:
        write_file(out, text + "\n")
        say(f"Wrote {len(table['table']):,} situations for {table['side']} to {out}.")
    else:
        say_verbatim(text)
