"""`risus play`."""

import io
import secrets
import sys
from dataclasses import replace
from functools import lru_cache, partial
from typing import Annotated

from typer import Option

from risus_gym.base.errors import RisusError
from risus_lab.cli.flags import FightFlags, MaxStates, takes_a_fight
from risus_lab.terminal import note_slow_solve, say, warn

_EXAMPLE = "starting-characters"


@takes_a_fight
def play(
    flags: FightFlags,
    against: Annotated[
        str,
        Option(
            metavar="AGENT",
            help="The foe: novice, casual, seasoned, expert, perfect, or any other agent. "
            "A level may be reckless, cowardly or vicious, as in vicious-novice.",
        ),
    ] = "casual",
    side: Annotated[
        str, Option(metavar="NAME", help="The side that you play: 1, 2, its name or one of its fighters.")
    ] = "1",
    seed: Annotated[
        int | None,
        Option(min=0, metavar="N", help="The same seed and choices give the same fight. Default: a new one."),
    ] = None,
    max_states: MaxStates = None,
) -> None:
    """Fight in the terminal, with hints and a closing review. With no fight given, play an example.

    Notes:

    At each choice, type the number of an option. "2 pump 1 lucky", or "2 p1 l", takes option 2 with a pump of one die
    and a Lucky Shot. "hint" shows the best options with their odds, and "status" shows how everyone stands. "undo"
    takes back your last choice or change. "quit", Ctrl-C and Ctrl-D stop, and show the review so far. Your team stays
    together, unless you type "team" to be asked after every roll whether to disband or drop a member, until you type it
    again. The first letter of each of those words will do.

    To change the fight, type "dice Viking=2", "health Bob=5", "remove Ogre", "ally SHEET" or "foe SHEET". "save FILE"
    writes the fight as it stands to a new scenario, as TOML if the name ends in .toml and otherwise as JSON.

    In a fight of over 8,000,000 states, hints and the review are estimates. A choice that seems to lose under 2 in 100
    is then not counted as a mistake, and the two that look worst are played out as for a hint. One estimate may
    disagree a little with the one before, and a line of the review holds the sum of those differences.
    """
    from risus_lab.cli.fights import scenario_of, side_of

    if sys.stdin is None:
        raise RisusError("Standard input can't be read: it is closed.")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    example = not (flags.sheets or flags.ally or flags.foe or flags.then or flags.adventure) and flags.scenario is None
    scenario = scenario_of(replace(flags, scenario=_EXAMPLE) if example else flags)
    yours = side_of(scenario, side, "--side")
    for warning in scenario.warnings:
        warn(warning)

    from risus_agents.loading.names import load_agent
    from risus_gym.analysis.adviser import Adviser
    from risus_gym.analysis.assumptions import apart_by_default
    from risus_gym.game.fight import Fight
    from risus_gym.solver.graph import MAX_STATES
    from risus_lab.gm.session import Session
    from risus_lab.gm.sparring.bout import HELP, play_bout

    foe = load_agent(against)
    names = scenario.side_names
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    if example:
        say(f"This is the example {_EXAMPLE}. For a fight of your own, give two sheets or --scenario.")
    say(f"You play {names[yours]} against {names[1 - yours]} ({against}). Seed {seed}.", "bold")
    for sentence in apart_by_default(scenario):
        say(sentence)
    say(HELP)
    advisers = partial(Adviser, max_states=max_states or MAX_STATES, on_slow_solve=note_slow_solve)
    play_bout(Session(Fight(scenario), lru_cache(maxsize=1)(advisers)), yours, foe, seed)
