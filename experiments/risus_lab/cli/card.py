"""`risus card`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from risus_gym.base.errors import RisusError
from risus_gym.base.files import refuse_to_overwrite, write_file
from risus_gym.base.limits import MAX_PER_SIDE
from risus_lab.cli.flags import Against, Aims, FightFlags, Force, MaxStates, Npc, takes_a_fight
from risus_lab.terminal import say, working


@takes_a_fight
def card(
    flags: FightFlags,
    npc: Npc = None,
    against: Against = None,
    aim: Aims = None,
    party: Annotated[
        int | None,
        Option(
            min=1,
            max=MAX_PER_SIDE,
            metavar="N",
            help="Write it against N unknown starting characters. Default: the other side, or 1 if there is none.",
        ),
    ] = None,
    level: Annotated[
        str, Option(metavar="NAME", help="How well it plays: novice, casual, seasoned, expert or perfect.")
    ] = "perfect",
    temperament: Annotated[
        list[str] | None, Option(metavar="NAME", help="Make it reckless, cowardly or vicious. Repeat it for several.")
    ] = None,
    lines: Annotated[
        int, Option(min=0, max=20, metavar="N", help="The most if-then lines that the card may have.")
    ] = 10,
    max_states: MaxStates = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE", dir_okay=False, help="Also write it to a file: text, or .html to print on an index card."
        ),
    ] = None,
    force: Force = False,
) -> None:
    """Write a tactics card that a GM can run by hand. It states the points that it loses.

    Give the party and then the NPCs, or only the NPCs for a card against unknown characters.

    Notes:

    Follow the first line that fits and is possible. The card opens with what everyone does unless a line says
    otherwise. A kind of NPC has a section only where it differs from that, and a section that leaves no choice is left
    out. "As a team" covers the team's attacks, who takes a hit and when to disband, and an NPC's own sections apply
    whenever it fights alone. Unless the card says otherwise, a team stays together. If several members could lead it,
    or several targets fit a line, take the one listed first. When the foes are a team, "the foe" is their leader.

    The last line of each section does not count toward --lines. A card leaves out lines until it fits one side of an
    index card of 5 by 3 inches, unless --lines is above 10. A fight of over 2,000,000 states gets an estimated card.
    With an aim, or against an agent that is no baseline, level or best play, such a card first trains an NPC. With an
    aim, a card's points are the aim's worth, scaled to run to 100.

    A card against unknown characters is written for 48 parties of starting characters, which are drawn at random but
    are the same each time. The rules and the aggressor are those of the fight that you gave. Each character spends ten
    dice on up to four clichés and up to three Lucky Shots. Its best cliché is appropriate, and each of the others is
    inappropriate three times in ten. In advanced combat it has a small, medium or large weapon in hand, and its best
    cliché may be tough or fast.

    A level adds up to three mistakes, such as "If a d6 shows 2 or less, dodge". They are that level's commonest in this
    fight, and the die makes the card lose about as much as the level does. A card that already loses that much gets
    none. A temperament changes what the lines aim for, though in a simple duel the card may stay the same.
    """
    from risus_lab.cli.fights import scenario_and_npcs
    from risus_lab.cli.pastes import StandIn
    from risus_lab.gm.index_card import card_html, card_text
    from risus_lab.gm.tactics import CARD_STATES, CardOrder, written

    suffix = out.suffix.lower() if out else ""
    if suffix == ".pdf":
        raise RisusError(f"{out}: a card is text or a web page. Write an .html file, and print that to paper or PDF.")
    refuse_to_overwrite([out] if out else [], force)
    alone = len(flags.sheets or ()) == 1 and not (flags.ally or flags.scenario or flags.adventure)
    scenario, side = scenario_and_npcs(
        replace(flags, sheets=[StandIn("Unknown: Anything (1)"), *(flags.sheets or ())]) if alone else flags, npc
    )
    if alone:
        side = 1
        party = party or 1
    order = CardOrder(scenario, side, party, level, tuple(temperament or ()), lines, max_states or CARD_STATES)
    order = replace(order, against=against, aim=tuple(aim or ()))
    with working("Writing the card"):
        made = written(order)
    text = card_text(made)
    try:
        say(text)
    finally:  # whichever of the two fails, the other has the card
        if out:
            write_file(out, (card_html(made) if suffix in (".html", ".htm") else text) + "\n")
