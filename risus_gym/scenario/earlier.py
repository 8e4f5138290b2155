"""What a scenario meant to earlier releases, by which a fight or a run that one of them began goes on."""

from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario, fighters_of, has_allies, side_labels, teaming_given, wave_count


def with_earlier_teaming(scenario: Scenario) -> Scenario:
    """Return the scenario saying outright who teams up, as 0.2.0 had it: any side may, unless it is mostly a mob."""
    words = teaming_given(scenario)
    for side in range(2):
        fighters = fighters_of(scenario, side).values()
        is_mob = 2 * sum(fighter.mob for fighter in fighters) > len(fighters)
        is_formed = any(fighter.leads for fighter in fighters)
        if any(has_allies(scenario, side, wave + 1) for wave in range(wave_count(scenario))):
            words.setdefault(side, "never" if is_mob and not is_formed else "may")
    teams = {side_labels(scenario)[side]: word for side, word in words.items()}
    return parse(Scenario, scenario.to_dict() | {"teams": teams})
