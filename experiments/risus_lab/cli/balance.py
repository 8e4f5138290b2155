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

    Notes:

    With no foe, you get one called Foe, with one cliché called Menace. In advanced combat it has 10 health and bare
    hands, which --weapon Foe=large and --tough Menace change.

    A foe's best usable cliché is tried at each size from 1 to 30 dice. Any other usable cliché that would be larger is
    lowered to match. The foe starts unhurt, and keeps its marks, gear and Lucky Shots. Its health follows any tough or
    frail cliché that is resized, unless it has a max_health. A head count is resized together, and so are foes with the
    same clichés whose names differ only by a number. With --how-many, every number that fits on a side is tried. Each
    is an unhurt copy of the group's first member, and the copies count as one head count. Both sides falling is not a
    win, and --danger aims at the middle of its word's range.

    Every size gets a twentieth of a forecast's games, and the six or fewer most promising ones get them all. With
    --players best and a chance to win, the odds are exact for a fight of up to 1,000,000 states, and otherwise the
    promising sizes get the estimate that advice makes. Any other agent that is not scripted plays every game, which can
    take minutes.

    With --builds, a build spends all 10 dice, with at most 4 in a cliché, and each die that is left over buys three
    Lucky Shots. With --rule pumps=true, double-pump clichés count too, at two dice for one. Its score is its mean as
    the aggressor against each foe of the field alone, when both play best. The field is a (3), a (4), a (5), a (6) and
    a 4/3/2/1 rival, unless you give sheets, or a scenario whose second side is the field. No cliché of a build is
    unusable, tough, frail or fast, and --weapon Build=medium arms every build. The ranking takes seconds, but with
    pumps or advanced combat it can take minutes.

    The JSON has "foe", "aim", "target" and "assumptions". Its "candidates" are the nearest sizes, nearest first, each
    with a "scenario" that is ready to use. "tried" has every size from the smallest up, and "without_all_out" has both
    lists by the book, or is null if that is the rule already. A size has "dice", "count" and the odds as advice gives
    them. One that was played also has a forecast's "danger", "falls", "someone_falls", "games" and "margin".

    With --builds, the JSON has the "field", the ranks of "four_four_two", the "assumptions" and all the "builds". Each
    build has "rank", "label", "score", "exact", "dice", "double_pump", "lucky_shots", and its odds "against" each foe.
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
