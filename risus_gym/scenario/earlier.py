"""What a scenario meant to earlier releases, by which a fight or a run that one of them began goes on."""

from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario, fighters_of, fights_with_allies, side_labels, teaming_given


def with_earlier_teaming(scenario: Scenario) -> Scenario:
    """Return the scenario saying outright who teams up, as 0.2.0 had it: any side may, unless it is mostly a mob."""
    words = teaming_given(scenario)
    for side in range(2):
        fighters = fighters_of(scenario, side).values()
        is_mob = 2 * sum(fighter.mob for fighter in fighters) > len(fighters)
        is_formed = any(fighter.leads for fighter in fighters)
        if fights_with_allies(scenario, side):
            words.setdefault(side, "never" if is_mob and not is_formed else "may")
    teams = {side_labels(scenario)[side]: word for side, word in words.items()}
    return parse(Scenario, scenario.to_dict() | {"teams": teams})
