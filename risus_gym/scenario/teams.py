"""What a scenario may say about a side's team."""

from collections.abc import Collection, Mapping

from risus_gym.base.errors import RisusError, at
from risus_gym.scenario.fighter import Fighter, is_standing
from risus_gym.scenario.rules import Rules


def usual_teaming(fighters: Collection[Fighter]) -> str:
    """For a side of which the GM says nothing. Teams are for characters, so one that is mostly a mob forms none."""
    is_mob = 2 * sum(fighter.mob for fighter in fighters) > len(fighters)
    is_formed = any(fighter.contributes or fighter.leads for fighter in fighters)
    return "never" if is_mob and not is_formed else "may"


def check_formed_team(fighters: Mapping[str, Fighter], teaming: str, rules: Rules) -> None:
    """Raise `RisusError` if any of a side's fighters, given by name, is in a team that could not be so."""
    members = [name for name, fighter in fighters.items() if fighter.contributes or fighter.leads]
    if not members:
        return
    with at(f'fighter "{members[0]}": contributes'):
        if rules.system != "classic":
            raise RisusError("teams exist only in classic combat.")
        if teaming == "never":
            raise RisusError("its side never teams up.")
        if sum(fighter.sheet.count for fighter in fighters.values() if fighter.wave == 1) < 2:
            raise RisusError("a team needs two members.")
    for name, fighter in fighters.items():
        with at(f'fighter "{name}": contributes'):
            if fighter.wave == 1 and not fighter.contributes and is_standing(fighter, advanced=False):
                raise RisusError("every member of a team brings a cliché to it.")
            if fighter.wave > 1 and name in members:
                raise RisusError("only a team in the first fight can be formed already.")
    leaders = [name for name in members if fighters[name].leads]
    if len(leaders) != 1:
        at_fault = leaders[1] if leaders else members[0]
        raise RisusError(f'fighter "{at_fault}": leads: a team needs one leader, not {len(leaders)}.')
