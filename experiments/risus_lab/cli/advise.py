"""`risus advise`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from risus_gym.base.errors import RisusError
from risus_lab.cli.flags import USUAL_AGENTS, FightFlags, Full, Json, MaxStates, takes_a_fight
from risus_lab.terminal import note_slow_solve, say_json, warn, working


@takes_a_fight
def advise(
    flags: FightFlags,
    against: Annotated[
        str,
        Option(metavar="AGENT", help=f"How the foe plays: {USUAL_AGENTS}."),
    ] = "optimal",
    attacked_with: Annotated[
        str | None, Option(metavar="CLICHE", help="Advise the defence: the foe has just attacked with this.")
    ] = None,
    all_out: Annotated[bool, Option("--all-out", help="That attack is all-out.")] = False,
    pump: Annotated[int, Option(min=0, metavar="N", help="That attack is pumped by N dice.")] = 0,
    lucky_shot: Annotated[bool, Option("--lucky-shot", help="That attack spends a Lucky Shot.")] = False,
    target: Annotated[str | None, Option(metavar="FIGHTER", help="Whom that attack is on, in a party.")] = None,
    max_states: MaxStates = None,
    full: Full = False,
    as_json: Json = False,
) -> None:
    """Give the best move for the side listed first, with the odds.

    Any flag marked "Advanced combat" switches the fight to those rules. Repeat a flag to mark more clichés, or to add
    more fighters or weapons.

    Notes:

    Each option's odds assume that both sides play best after it. Options are ranked by score, which is the chance to
    win plus half the chance that both sides fall. Of options that are all but equal, the cheapest comes first, so its
    score can be a trifle below another's. Options share a row if their figures look the same. They are also called
    equal if their scores are within 0.05 in 100. An estimate lists up to 8, and calls two equal if each one's score
    lies in the other's range.

    Dice lost, or health lost, is how far your side can expect to be down at the end. Pumps count as lost, and healing
    is deducted. The headline adds the odds by the book if all-out moves the score by 15 in 100 or more. In an estimate,
    those follow the options.

    The reason under the headline compares all-out with holding back, or else the best option with the next best. It
    follows both as far as the next exchange, exactly even in an estimate, and gives a cause only if those figures bear
    it out.

    Until initiative is rolled, the advice covers going first and going second. With --attacked-with, your party is
    taken to be fighting apart, unless you give its team with --contributes and --leads.

    The JSON is that of Advice.to_dict, in docs/reference/python.md#class-advice.
    """
    from risus_lab.cli.fights import scenario_of

    scenario = scenario_of(flags)
    if attacked_with is None and (all_out or pump or lucky_shot or target):
        raise RisusError(
            "--all-out, --pump, --lucky-shot and --target describe the attack in --attacked-with. "
            "To change what is allowed, use --rule, as in --rule pumps=true."
        )
    for warning in scenario.warnings:
        warn(warning)

    from risus_agents.loading.names import load_agent
    from risus_gym.analysis.adviser import Adviser, Attack, opening
    from risus_gym.solver.graph import MAX_STATES
    from risus_lab.gm.advice_text import show_advice, show_asides

    heard = (
        None
        if attacked_with is None
        else Attack(attacked_with, all_out=all_out, pump=pump, lucky_shot=lucky_shot, target=target)
    )
    position = opening(scenario, heard)
    foe = load_agent(against)
    with working("Working out the odds"):
        adviser = Adviser(position.fight, foe, max_states or MAX_STATES, on_slow_solve=note_slow_solve)
        advice = adviser.advice(position, compare_without_all_out=as_json or adviser.exact)
    for warning in advice.warnings[len(scenario.warnings) :]:
        warn(warning)
    if as_json:
        say_json(advice.to_dict())
        return
    show_advice(advice, full)
    if not adviser.exact:  # an estimate is shown without waiting for this
        with working("Working out the odds by the book"):
            advice = replace(advice, without_all_out=adviser.without_all_out(position))
    show_asides(scenario, advice, full)
