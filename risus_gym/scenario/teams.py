"""What a scenario may say about a side's team."""

from collections.abc import Collection, Mapping, Sequence

from risus_gym.base.errors import RisusError, at
from risus_gym.base.names import unnumbered
from risus_gym.scenario.character import known_as
from risus_gym.scenario.fighter import Fighter, is_standing
from risus_gym.scenario.rules import Rules


def usual_teaming(sides: Sequence[Collection[Fighter]], side: int) -> str:
    """Return whether a side teams up if the GM has not said, given who is on each side in one fight.

    The rulebook keeps teams for player characters, who are known by having more than one cliché.
    """
    is_formed = any(fighter.contributes or fighter.leads for fighter in sides[side])
    is_alone = len(sides[side]) < 2  # the word then makes no difference
    if is_formed or is_alone or _has_two_characters(sides[side]):
        return "may"
    is_the_party = side == 0 and not _has_two_characters(sides[1])
    return "may" if is_the_party and _count_sheets(sides[0]) >= 2 else "never"


def _has_two_characters(fighters: Collection[Fighter]) -> bool:
    return _count_sheets([fighter for fighter in fighters if len(fighter.cliches) > 1]) >= 2


def _count_sheets(fighters: Collection[Fighter]) -> int:
    """A head count is one sheet, however many heads it has."""
    head_counts = {(unnumbered(known_as(each)), each.cliches) for each in fighters if each.mob}
    return len(head_counts) + sum(not each.mob for each in fighters)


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
        if sum(fighter.count for fighter in fighters.values() if fighter.wave == 1) < 2:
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
