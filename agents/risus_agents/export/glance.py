"""The fighters of a position, a line for each."""

from risus_gym.game.fight import Position, setup_of
from risus_gym.game.wording import Status


def at_a_glance(position: Position) -> list[tuple[Status, str]]:
    """Each standing fighter, with its summary and its inappropriate clichés."""
    found = []
    for fighter, sheet in zip(position.fighters, setup_of(position.fight).sheets, strict=False):
        inappropriate = [
            c.name for c, rated in zip(fighter.cliches, sheet.cliches, strict=False) if rated.inappropriate
        ]
        if fighter.standing:
            found.append(
                (fighter, fighter.summary + (f"; inappropriate: {', '.join(inappropriate)}" if inappropriate else ""))
            )
    return found
