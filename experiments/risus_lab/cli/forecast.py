"""`risus forecast`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from risus_gym.base.limits import MAX_GAMES
from risus_lab.cli.flags import FightFlags, Full, Json, Seed, takes_a_fight
from risus_lab.terminal import progress, say, say_json, say_table, warn

if TYPE_CHECKING:
    from risus_gym import Forecast, Scenario

_AGENTS = "typical, best, a level such as casual, a temperament such as reckless, or any other agent"


@takes_a_fight
def forecast(
    flags: FightFlags,
    players: Annotated[str, Option(metavar="AGENT", help=f"How the party plays: {_AGENTS}.")] = "typical",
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

    Give the party, then the foes. Add --then for each further fight.
    """
    from risus_lab.cli.fights import scenario_of

    scenario = scenario_of(flags)
    for warning in scenario.warnings:
        warn(warning)

    import risus_gym
    from risus_agents.loading.names import load_agent

    agents = load_agent(players), load_agent(foes)
    with progress("Playing", 1) as advance:
        found = risus_gym.forecast(
            scenario, players=agents[0], foes=agents[1], games=games, seed=seed, progress=advance
        )
    for warning in found.warnings[len(scenario.warnings) :]:
        warn(warning)
    if as_json:
        say_json(found.to_dict() | {"players": players, "foes": foes})
        return
    _show(scenario, found)
    _show_basis(found, players, foes, full)


def _show(scenario: "Scenario", found: "Forecast") -> None:
    from risus_lab.gm import forecast_words as words

    say(found.headline, "bold")
    for sentence in filter(None, (words.small_pools_gain(scenario, found), found.plan)):
        say(sentence)
    say(words.cost_and_length(scenario, found))
    falls = ", ".join(f"{name} {words.chance(share)}" for name, share in words.who_falls(found))
    say(f"Chance to win: {words.chance(found.win)}. Chance to fall: {falls}.")
    if len(found.fights) > 1:
        say()
        say_table(*words.fight_by_fight(scenario, found))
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
