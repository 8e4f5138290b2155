"""A tactics card as text, for the page and the terminal alike."""

from risus_agents.export.card import make_card
from risus_agents.export.vocabulary import at_a_glance
from risus_gym.analysis.solution import Solution, solve
from risus_gym.base.errors import TooLargeError
from risus_gym.scenario.model import Scenario

CARD_STATES = 2_000_000


def solved_for_export(scenario: Scenario, max_states: int) -> Solution:
    try:
        return solve(scenario, max_states=max_states)
    except TooLargeError as error:
        raise TooLargeError(f"{error} Exports are exact, so leave out some clichés, items or fighters.") from None


def card_text(scenario: Scenario, side: int, lines: int = 6) -> str:
    solution = solved_for_export(scenario, CARD_STATES)
    made = make_card(solution, side, lines)
    text = [f"Tactics for {made.npc} against {scenario.side_names[1 - side]}", ""]
    text += [f"{fighter.name}: {summary}" for fighter, summary in at_a_glance(solution.fight.start)]
    text += ["", "Follow the first line that fits and that you are able to do."]
    waves = [fighter.wave for fighter, its in zip(scenario.fighters, scenario.sides, strict=True) if its == side]
    if scenario.rules.system == "classic" and len(set(waves)) < len(waves):
        text += ["They fight apart, and do not form a team."]
    for occasion, said in made.sections.items():
        text += ["", f"{occasion}:", *(f"  {number}. {line}" for number, line in enumerate(said, start=1))]
    if any("your biggest cliché." in line for line in text):
        text += ["", "Of equally big clichés, take an inappropriate one, or else the one listed first above."]
    text += [
        "",
        f"Best play scores {100 * made.best_score:.1f} points out of 100. This card gives up {made.regret:.1f} of them "
        f"against best play,\nand {made.exploitability:.1f} against a foe who has read it. Both figures are exact.",
    ]
    return "\n".join(text)
