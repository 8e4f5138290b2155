"""`risus bench`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from risus_gym.base.errors import RisusError
from risus_lab.cli.flags import Address, AllowPickle, Backend, DiceRuleFile, Force, Json, RuleFlags, Seed, WorkerCount
from risus_lab.terminal import say_json, warn

_SUITE_PLAYS, _SCENARIO_PLAYS, _PARTY_FIGHTS = 100, 2000, 4000
_MOST = 200_000


def bench(
    agents: Annotated[
        list[str] | None,
        Argument(help="Agents to add: names, run folders, policy files, FILE.py:FUNCTION, module:Class, or SB3 zips."),
    ] = None,
    suite: Annotated[
        str | None,
        Option(
            metavar="NAME", help="A frozen suite, such as advanced or table; or party, which is sampled. Default: duel."
        ),
    ] = None,
    scenario: Annotated[str | None, Option(metavar="FILE", help="One fight of your own, instead of a suite.")] = None,
    seat: Annotated[
        int | None,
        Option(min=0, max=1, metavar="0|1", help="Play just the first side, or the second. Default: both."),
    ] = None,
    rule: RuleFlags = None,
    dice_rule: DiceRuleFile = None,
    only: Annotated[bool, Option("--only", help="Leave out the baselines and the agent called trained.")] = False,
    fights: Annotated[
        int | None,
        Option(min=1, max=_MOST, metavar="N", help="Use only the first N fights of the suite, or draw N parties."),
    ] = None,
    plays: Annotated[
        int | None,
        Option(
            min=2, max=_MOST, metavar="N", help="For a sampled figure: how often to play each fight from each seat."
        ),
    ] = None,
    mistakes: Annotated[int, Option(min=0, max=3, metavar="N", help="Mistakes to print for each agent.")] = 1,
    out: Annotated[
        Path | None, Option(metavar="DIR", file_okay=False, help="Also write JSON, CSV and a plot here.")
    ] = None,
    force: Force = False,
    allow_pickle: AllowPickle = False,
    seed: Seed = 0,
    workers: WorkerCount = None,
    backend: Backend = "local",
    address: Address = None,
    as_json: Json = False,
) -> None:
    """Grade agents against perfect play, and against each other.

    Notes:

    Every pair of agents plays every fight from both seats. The agents that you name join the baselines, trained and
    optimal. With --seat, each is graded from just that side, and they do not play each other. The rating is the Elo
    that best explains the cross-table, with the highest at 0. Mistakes are found in sample plays, and their cost is
    then worked out exactly. They are ranked by that cost times how often they are made.

    Figures are exact wherever the fight can be solved and the agents can be asked about every state. Any others are
    sampled, marked, and given a 95% interval. They come from 100 plays of each fight from each seat in a suite, and
    2,000 in a scenario. A game that lasts 10,000 rounds goes against its aggressor. Under --rule, any fights that
    become too large to solve are left out, with a warning.

    The suite called party is not frozen and gives no regret, since most of its fights cannot be solved. It draws 4,000
    of Party-v1's default fights, and plays each once from each seat. With trained among the agents that can take an
    hour, so try --fights 200 first. The advanced suite takes trained several minutes.

    Results are the same for any number of workers. The backend dask needs the dask extra. The workers of your own
    cluster need this package and your agent's files. A process runs one job at a time, so start them with --nthreads 1.
    """
    from risus_gym.base.files import refuse_to_overwrite
    from risus_gym.rules.dice_rule import loaded_rule
    from risus_gym.scenario.load import load_scenario
    from risus_lab.cli.drafts import rules_of
    from risus_lab.research.bench import report, tournament
    from risus_lab.research.bench.contest import Entry
    from risus_lab.research.bench.field import field_for, suite_to_bench
    from risus_lab.research.workers import Workers

    if suite and scenario:
        raise RisusError("Give --suite or --scenario, not both.")
    if fights and scenario:
        raise RisusError("--fights is for a suite, and --scenario is one fight. Did you mean --plays?")
    refuse_to_overwrite([out / name for name in report.FILES] if out else [], force)
    rules = rules_of(rule, dice_rule)
    if scenario:
        title = scenario
        scenarios = [load_scenario(scenario).with_rules(**rules)]
        plays = plays or _SCENARIO_PLAYS
    else:
        title, scenarios = suite_to_bench(suite or "duel", fights, rules)
        if seat is not None and not scenarios:
            raise RisusError("--seat grades an agent in known fights, so give --scenario or another suite.")
        if plays and not scenarios:
            raise RisusError("Each drawn party is played once from each seat, so give --fights and not --plays.")
        plays = (plays or _SUITE_PLAYS) if scenarios else (fights or _PARTY_FIGHTS)
    title += "".join(f", {flag}" for flag in [*(rule or ()), dice_rule] if flag)
    for warning in scenarios[0].warnings if scenario else ():
        warn(warning)

    with redirect_stdout(sys.stderr):  # a user's agent may print as it loads
        names, methods = field_for(agents or [], only, scenarios, rules, allow_pickle)
    if not (scenarios or only or fights):
        warn(
            "trained looks ahead in every party, which can take an hour. For less, pass --fights 200 or --only.", "Note"
        )
    loaded = loaded_rule(rules["dice_rule"]) if dice_rule else None
    entry = Entry(names, allow_pickle, plays, seed, methods, (0, 1) if seat is None else (seat,), loaded)
    pool = Workers(workers, backend, address)
    if scenarios:
        results = tournament.on_fights(title, entry, [each.to_dict() for each in scenarios], pool)
    else:
        results = tournament.on_parties(title, entry, rules, pool)
    for warning in results.warnings:
        warn(warning)
    try:
        if as_json:
            say_json(results.to_dict())
        else:
            report.show(results, mistakes)
    finally:  # whichever of the two fails, the other has the results
        if out:
            report.write(results, out)
