"""`risus advise`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from risus_gym.base.errors import RisusError
from risus_lab.cli.flags import FightFlags, Json, MaxStates, takes_a_fight
from risus_lab.terminal import note_slow_solve, say, say_json, say_table, warn

if TYPE_CHECKING:
    from risus_gym import Advice, Odds, Scenario
    from risus_gym.analysis.report import Outlook


@takes_a_fight
def advise(
    flags: FightFlags,
    against: Annotated[
        str,
        Option(metavar="AGENT", help="How the foe plays: optimal, or another agent such as novice or cautious."),
    ] = "optimal",
    attacked_with: Annotated[
        str | None, Option(metavar="CLICHE", help="Advise the defence: the foe has just attacked with this.")
    ] = None,
    all_out: Annotated[bool, Option("--all-out", help="That attack is all-out.")] = False,
    pump: Annotated[int, Option(min=0, metavar="N", help="That attack is pumped by N dice.")] = 0,
    lucky_shot: Annotated[bool, Option("--lucky-shot", help="That attack spends a Lucky Shot.")] = False,
    target: Annotated[str | None, Option(metavar="FIGHTER", help="Whom that attack is on, in a party.")] = None,
    max_states: MaxStates = None,
    as_json: Json = False,
) -> None:
    """Give the best move for the side listed first, with the odds.

    Any flag marked "Advanced combat" switches the fight to those rules.
    Repeat a flag to mark more clichés, or to add more fighters or weapons.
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

    heard = (
        None
        if attacked_with is None
        else Attack(attacked_with, all_out=all_out, pump=pump, lucky_shot=lucky_shot, target=target)
    )
    position = opening(scenario, heard)
    adviser = Adviser(position.fight, load_agent(against), max_states or MAX_STATES, on_slow_solve=note_slow_solve)
    advice = adviser.advice(position, compare_without_all_out=True)
    for warning in advice.warnings[len(scenario.warnings) :]:
        warn(warning)
    if as_json:
        say_json(advice.to_dict())
    else:
        _show(scenario, advice)


def _show(scenario: "Scenario", advice: "Advice") -> None:
    from risus_gym.analysis.sentences import chance_to_win

    say(advice.headline, "bold")
    say(advice.why)
    for outlook in advice.outlooks:
        if outlook.options:
            say()
            _show_options(outlook, advice)
    if calm := advice.without_all_out:
        say(
            f"\nIf nobody may go all-out in this fight: {chance_to_win(scenario, calm, 1)}, "
            f"in {calm.exchanges:.1f} exchanges, losing {calm.lost:.1f} {advice.unit}."
        )
    say("\nAssumed:" if advice.exact else "\nEstimated, not exact. Assumed:")
    for assumption in advice.assumptions:
        say(f"- {assumption}")


def _show_options(outlook: "Outlook", advice: "Advice") -> None:
    from risus_gym.analysis.sentences import equally_good, heading, plan_text, shows_draws
    from risus_gym.base.phrases import count, percent

    say(f"{heading(outlook)}:")
    draws = shows_draws(odds for _, odds in outlook.options)

    def figures(odds: "Odds") -> list[str]:
        chances = (odds.win, odds.draw, odds.score) if draws else (odds.win,)
        shown = [percent(chance, 1) for chance in chances]
        shown += [f"{odds.interval[0]:.1%} to {odds.interval[1]:.1%}"] if odds.interval else []
        return [*shown, f"{odds.exchanges:.1f}", f"{odds.lost:.1f}"]

    headings = ["option", "win", "both fall", "score"] if draws else ["option", "win"]
    if not advice.exact:
        headings.append("range of score")
    rows = []
    for option, odds in outlook.options:
        label = f"{option.label} *" if option.inappropriate else option.label
        rows.append([label, *figures(odds)])
    say_table([*headings, "exchanges", f"{advice.unit} lost"], rows)
    if equal := [option.label for option, odds in outlook.options[1:] if equally_good(outlook.options[0][1], odds)]:
        which = f": {equal[0]}" if len(equal) == 1 else ""
        say(f"The best option has {count(len(equal), 'equal')}{which}.")
    if outlook.plan:
        say(plan_text(outlook))
    if draws:
        say("The score, which ranks them, counts both falling as half a win.")
    if any(option.inappropriate for option, _ in outlook.options):
        say("* inappropriate: it takes an entertaining, plausible description")
