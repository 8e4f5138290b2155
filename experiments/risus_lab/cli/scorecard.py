"""`risus scorecard`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from risus_gym.base.errors import RisusError
from risus_lab.cli.flags import Address, AllowPickle, Backend, Force, Json, WorkerCount
from risus_lab.terminal import say_json

_BASELINES = ("greedy", "underdog", "random")


def scorecard(
    agents: Annotated[
        list[str] | None,
        Argument(help="Agents, as for risus bench. Those that differ only in seed-N share a row."),
    ] = None,
    suite: Annotated[list[str] | None, Option(metavar="NAME", help="Just this suite. Repeat it for more.")] = None,
    fights: Annotated[
        int | None, Option(min=1, metavar="N", help="Just N fights of each suite, taking any kinds of fight in turn.")
    ] = None,
    plays: Annotated[
        int, Option(min=2, metavar="N", help="For a sampled figure: how often to play each fight from each seat.")
    ] = 50,
    only: Annotated[bool, Option("--only", help="Leave out greedy, underdog and random.")] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", file_okay=False, help="Also write JSON, CSV and plots here.")
    ] = None,
    force: Force = False,
    allow_pickle: AllowPickle = False,
    workers: WorkerCount = None,
    backend: Backend = "local",
    address: Address = None,
    as_json: Json = False,
) -> None:
    """Give each agent's exact regret on every suite, and how it fares on unseen sheets and rules.

    Notes:

    A gap is the regret on unseen-sheets or unseen-rules, less that on duel. The suites also differ in how much there is
    to lose, so read a learner's gap beside that of greedy, which learned nothing. A regret that is sampled is marked
    with ~. An agent has no figure for a suite in which any fight is too large for its observations. A policy plays
    under any rules here.

    Further tables give the regret by kind of choice, by kind of fight where a suite has kinds, and the share of illegal
    actions, if there are any.
    """
    from risus_gym.base.files import refuse_to_overwrite
    from risus_lab.research.bench import scorecard_report
    from risus_lab.research.bench.contest import Entry
    from risus_lab.research.bench.scorecard import families, score, suites_for
    from risus_lab.research.workers import Workers

    if only and not agents:
        raise RisusError("With --only, name at least one agent.")
    refuse_to_overwrite([out / name for name in scorecard_report.FILES] if out else [], force)
    suites = suites_for(suite or (), fights)
    entry = Entry(tuple(dict.fromkeys([*(agents or ()), *(() if only else _BASELINES)])), allow_pickle, plays)
    with redirect_stdout(sys.stderr):  # a user's agent may print as it loads
        # They are loaded now, so that a bad one is refused before any work.
        loaded = {row: [entry.agent(name) for name in runs] for row, runs in families(entry.names).items()}
    card = score(entry, suites, Workers(workers, backend, address))
    try:
        if as_json:
            say_json(card.to_dict())
        else:
            scorecard_report.show(card)
    finally:  # whichever of the two fails, the other has the results
        if out:
            with redirect_stdout(sys.stderr):
                scorecard_report.write(card, loaded, out)
