"""`risus balance`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from risus_gym.base.errors import RisusError
from risus_lab.cli.flags import FightFlags, Json, MaxStates, takes_a_fight
from risus_lab.terminal import progress, say_json, warn

if TYPE_CHECKING:
    from risus_gym import Scenario


@takes_a_fight
def balance(
    flags: FightFlags,
    win: Annotated[float | None, Option(metavar="PERCENT", help="How often the party should win. Default: 75.")] = None,
    danger: Annotated[
        str | None, Option(metavar="WORD", help="Instead, how it should feel: easy, medium, hard or deadly.")
    ] = None,
    falls: Annotated[
        float | None, Option(metavar="N", help="Instead, about how many characters should fall, such as 1 or 0.5.")
    ] = None,
    players: Annotated[
        str | None,
        Option(metavar="AGENT", help="How the party plays: typical, which is the default, best, or any agent."),
    ] = None,
    foes: Annotated[
        str | None, Option(metavar="AGENT", help="How the foes play. Default: typical, or best if the players are.")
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
    from risus_lab.cli.adventures import adventure_of, course_and_fight
    from risus_lab.cli.encounters import encounter_of, field_of

    if builds and (how_many or any(flag is not None for flag in (win, danger, falls, players, foes, resize))):
        raise RisusError("The flags that size a foe, such as --win and --players, don't go with --builds.")
    if appropriate is not None and not builds:
        raise RisusError("--appropriate-count goes with --builds. To mark one cliché, use --inappropriate.")
    in_an_adventure = flags.adventure is not None or flags.encounter is not None
    if builds and in_an_adventure:
        raise RisusError("--builds ranks characters against a field of foes, and takes no adventure.")
    if how_many and not (flags.scenario or in_an_adventure or flags.foe or (flags.sheets or [])[1:]):
        raise RisusError('--how-many needs a foe to count. Give one after the party, such as "Bandits (2)".')
    course = None
    if in_an_adventure:
        course, place = course_and_fight(adventure_of(flags), flags)
        scenario = course.fight_at(place)
    else:
        scenario = field_of(flags) if builds else encounter_of(flags)
    for warning in (course or scenario).warnings:
        warn(warning)

    if builds:
        _rank_builds(scenario, appropriate, max_states, as_json)
        return

    from risus_agents.loading.names import load_agent
    from risus_gym.game.players import Optimal
    from risus_lab.gm.balance.aims import aim_at
    from risus_lab.gm.balance.foes import Question, balance_both_ways
    from risus_lab.gm.balance.foes_report import foe_json, show_foe
    from risus_lab.gm.balance.odds import MAX_STATES
    from risus_lab.gm.balance.raters import Approach
    from risus_lab.gm.balance.sizes import foes_to_resize

    players = players or "typical"
    party = load_agent(players)
    foes = foes or (players if isinstance(party, Optimal) else "typical")
    question = Question(
        group=foes_to_resize(scenario, resize),
        vary="count" if how_many else "dice",
        aim=aim_at(win, danger, falls, scenario.sides.count(0)),
        agents=(party, party if foes == players else load_agent(foes)),
        max_states=max_states or MAX_STATES,
        approach=Approach(course, place) if course else None,
    )
    with progress("Trying sizes", 1) as advance:
        balanced, calm = balance_both_ways(scenario, question, advance)
    who_plays = f"Players: {players}. Foes: {foes}."
    if as_json:
        say_json(foe_json(balanced, calm, who_plays))
    else:
        show_foe(balanced, calm, who_plays)


def _rank_builds(field: "Scenario", appropriate: int | None, max_states: int | None, as_json: bool) -> None:
    from risus_lab.gm.balance.builds import rank_builds
    from risus_lab.gm.balance.builds_report import builds_json, show_builds
    from risus_lab.gm.balance.odds import MAX_STATES

    with progress("Ranking builds", 1) as advance:
        entries = rank_builds(field, appropriate, max_states or MAX_STATES, advance)
    if as_json:
        say_json(builds_json(entries, field, appropriate))
    else:
        show_builds(entries, field, appropriate)
