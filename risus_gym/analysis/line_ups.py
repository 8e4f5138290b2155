"""A team's line-up in words: what each member brings, who leads, and why anyone holds its best cliché back."""

from collections.abc import Iterator, Sequence

from risus_gym.game.fight import Option, Position, names_of, state_of
from risus_gym.game.moves import move_of
from risus_gym.rules.records import ATTACKER, CONTRIBUTE
from risus_gym.scenario.model import allows_all_out

LineUp = Sequence[tuple[Position, Option]]  # each choice that forms a team, after the position in which it is made


def steps_of(line_up: LineUp) -> tuple[str, ...]:
    """Return a phrase for each choice, such as "have Ann bring Knight"."""
    return tuple(
        f"have {names_of(at.fight).decider(state_of(at))} {option.label}"
        if state_of(at).phase == CONTRIBUTE
        else option.label
        for at, option in line_up
    )


def reasons_for(line_up: LineUp) -> Iterator[str]:
    """Yield a sentence for each member who brings less than its largest cliché."""
    bringing = [(at, option) for at, option in line_up if state_of(at).phase == CONTRIBUTE]
    for at, option in bringing:
        member = at.fighters[state_of(at).who[ATTACKER]]
        brought = member.cliches[move_of(option).cliche]
        largest = max(member.cliches, key=lambda cliche: cliche.dice)
        if brought.dice == largest.dice:
            continue
        choice = f"{member.name} brings {brought.name} and not {largest.name}"
        if all(each.inappropriate for _, each in bringing):
            yield f"{choice}, since a team hits triple only if all that it brings is inappropriate."
        elif allows_all_out(at.fight.scenario) and _largest_brought(bringing) < largest.dice:
            yield f"{choice}, which keeps the team's pool small. All-out, matching dice hurt the bigger pool."
        else:
            yield f"{choice}. Only what is brought takes losses, so {largest.name} stays whole for a later team."


def _largest_brought(bringing: LineUp) -> int:
    return max(at.fighters[state_of(at).who[ATTACKER]].cliches[move_of(option).cliche].dice for at, option in bringing)
