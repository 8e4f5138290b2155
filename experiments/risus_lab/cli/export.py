"""`risus card` and `risus lookup`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from risus_gym.base.errors import TooLargeError
from risus_gym.base.files import refuse_to_overwrite, write_file
from risus_lab.cli.flags import FightFlags, Force, takes_a_fight
from risus_lab.terminal import say, warn

if TYPE_CHECKING:
    from risus_gym import Solution

Npc = Annotated[str | None, Option(metavar="FIGHTER", help="Whose tactics. Default: the side listed second.")]
_CARD_STATES = 2_000_000


def _solved(flags: FightFlags, npc: str | None, max_states: int | None = None) -> tuple["Solution", int]:
    from risus_gym.analysis.solution import solve
    from risus_gym.solver.graph import MAX_STATES
    from risus_lab.cli.fights import scenario_of, side_of

    scenario = scenario_of(flags)
    side = 1 if npc is None else side_of(scenario, npc, "--npc")
    for warning in scenario.warnings:
        warn(warning)
    try:
        return solve(scenario, max_states=max_states or MAX_STATES), side
    except TooLargeError as error:
        raise TooLargeError(f"{error} Exports are exact, so leave out some clichés, items or fighters.") from None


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
    from risus_agents.export.card import make_card
    from risus_agents.export.vocabulary import at_a_glance

    refuse_to_overwrite([out] if out else [], force)
    solution, side = _solved(flags, npc, _CARD_STATES)
    made, scenario = make_card(solution, side, lines), solution.fight.scenario
    text = [f"Tactics for {made.npc} against {scenario.side_names[1 - side]}", ""]
    text += [f"{fighter.name}: {summary}" for fighter, summary in at_a_glance(solution.fight.start)]
    text += ["", "Follow the first line that fits and that you are able to do."]
    waves = [fighter.wave for fighter, its in zip(scenario.fighters, scenario.sides, strict=True) if its == side]
    if scenario.rules.system == "classic" and len(set(waves)) < len(waves):
        text += ["They fight apart, and do not form a team."]
    for occasion, said in made.sections.items():
        text += ["", f"{occasion}:", *(f"  {number}. {line}" for number, line in enumerate(said, start=1))]
    if any("your biggest cliché." in line for line in text):
        text += ["", "Of equally big clichés, take an inappropriate one, or else the one listed first above."]
    text += [
        "",
        f"Best play scores {100 * made.best_score:.1f} points out of 100. This card gives up {made.regret:.1f} of them "
        f"against best play,\nand {made.exploitability:.1f} against a foe who has read it. Both figures are exact.",
    ]
    say("\n".join(text))
    if out:
        write_file(out, "\n".join(text) + "\n")


@takes_a_fight
def lookup(
    flags: FightFlags,
    npc: Npc = None,
    out: Annotated[Path | None, Option(metavar="FILE", dir_okay=False, help="Default: print it.")] = None,
    force: Force = False,
) -> None:
    """Export an NPC's best option in every situation, as JSON. A game can use it without Python."""
    from risus_agents.export.lookup import lookup_table

    refuse_to_overwrite([out] if out else [], force)
    table = lookup_table(*_solved(flags, npc))
    text = json.dumps(table, separators=(",", ":"))
    if out:
        write_file(out, text + "\n")
        say(f"Wrote {len(table['table']):,} situations for {table['side']} to {out}.")
    else:
        print(text)
