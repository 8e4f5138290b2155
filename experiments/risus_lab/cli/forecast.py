"""`risus forecast`."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

from typer import Option

from risus_gym.base.limits import MAX_GAMES
from risus_lab.cli.flags import USUAL_AGENTS, FightFlags, Full, Json, Seed, takes_a_fight
from risus_lab.terminal import progress, say, say_json, say_table, warn

if TYPE_CHECKING:
    from risus_gym import Forecast
    from risus_gym.scenario.course import Course


@takes_a_fight
def forecast(
    flags: FightFlags,
    players: Annotated[str, Option(metavar="AGENT", help=f"How the party plays: {USUAL_AGENTS}.")] = "typical",
    foes: Annotated[str, Option(metavar="AGENT", help="How the foes play.")] = "typical",
    games: Annotated[
        int | None,
        Option(min=1, max=MAX_GAMES, metavar="N", help="How many to play. Default: 10,000, or 400 for slow agents."),
    ] = None,
    seed: Seed = 0,
    full: Full = False,
    as_json: Json = False,
) -> None:
    """Say how dangerous a fight or an adventure is for ordinary players, and who falls.

    Give the party, then the foes, with --then for each further fight. Or give --adventure FILE.

    Notes:

    A fight earns the first of these words that fits. It is deadly if the party wins less than half the time, and
    someone falls in at least half of the games. It is hard if the party wins less than 85% of the time, or someone
    falls in at least half. It is medium if the party wins less than 98% of the time, or someone falls in at least 1
    game in 10. Any other fight is easy. A party can lose unhurt, when time runs out or the fight never ends, and the
    headline then says so. If most games never end, the headline opens with Stalemate.

    The headline also gives the fight by the book if all-out moves the chance to win by more than 10 in 100, or the
    chance that someone falls by more than 25. In the table of who may go all-out, the last row is just what
    --by-the-book gives, and the two above it have a quarter of the games.

    A character falls if it stands at the start of some fight and is out at its end. Allies from a head count are no
    characters, so their falls do not count. The headline names whoever falls most often in the games in which the party
    is not wiped out. The dice that are left belong to those who stand. The dice that are lost are counted as in advice,
    so a fallen character keeps those of its other clichés, and what a rest gives back is deducted. Over several
    encounters both are counted against the party's own unhurt sheets, with no allies and no brevet dice.

    A fight that lasts 10,000 rounds or exchanges goes against its aggressor, with a warning. Fights so long that the
    games pass 2,000,000 exchanges get fewer games. An agent that is not scripted gets 400 games, which are good to 5 in
    100, unless the fight is small. With best on both sides, a large fight takes minutes. A trained policy refuses other
    rules than its own, and so gets no figures without all-out.

    The JSON is that of Forecast.to_dict, in docs/reference/python.md#class-forecast.

    An agent that solves the fight must solve each order of turns, so it gets only as many orders as make 3,000,000
    states. If the party can arrive in too many different states for that, the agent plays by estimates.
    """
    from risus_gym.scenario.course import course_of
    from risus_lab.cli.adventures import adventure_of, course_in
    from risus_lab.cli.fights import scenario_of

    is_whole_adventure = flags.adventure is not None and flags.encounter is None
    course = course_in(adventure_of(flags), flags) if is_whole_adventure else course_of(scenario_of(flags))
    for warning in course.warnings:
        warn(warning)

    from risus_agents.loading.names import load_agent
    from risus_gym.forecasts.forecast import forecast_of

    agents = load_agent(players), load_agent(foes)
    with progress("Playing", 1) as advance, redirect_stdout(sys.stderr):  # a user's agent may print
        found = forecast_of(course, agents, games, seed, advance)
    for warning in found.warnings[len(course.warnings) :]:
        warn(warning)
    if as_json:
        say_json(found.to_dict() | {"players": players, "foes": foes})
        return
    _show(course, found)
    _show_basis(found, players, foes, full)


def _show(course: "Course", found: "Forecast") -> None:
    from risus_lab.gm import forecast_words as words

    say(found.headline, "bold")
    for sentence in filter(None, (found.worst, words.small_pools_gain(course, found), found.plan)):
        say(sentence)
    say(words.cost_and_length(course, found))
    if found.falls:
        falls = ", ".join(f"{name} {words.chance(share)}" for name, share in words.who_falls(found))
        say(f"Chance to win: {words.chance(found.win)}. Chance to fall: {falls}.")
    if len(course.stages) > 1 or course.stages[0].check:
        say()
        say_table(*words.encounter_by_encounter(found))
        say(words.table_key(found), "dim")
    if table := words.all_out_table(found):
        say(f"\n{words.all_out_gains(found)}")
        say_table(*table)


def _show_basis(found: "Forecast", players: str, foes: str, in_full: bool) -> None:
    from risus_lab.gm import forecast_words as words

    say(f"\nPlayers: {players}. Foes: {foes}. {words.basis(found)}", "dim")
    if not in_full:
        say("Add --players best for perfect play, or --full for the rest of what is assumed.", "dim")
        return
    typical = [words.TYPICAL_PLAY] if "typical" in (players, foes) else []
    for assumption in (*typical, *found.assumptions):
        say(f"- {assumption}")
