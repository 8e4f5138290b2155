"""What an exchange can cost those who roll it."""

from collections.abc import Iterator

from risus_gym.game.fight import Position, setup_of, state_of
from risus_gym.game.narration import after_roll
from risus_gym.rules.fighters import side_of
from risus_gym.rules.harm import counted_hits
from risus_gym.rules.outcomes import roll_outcomes
from risus_gym.rules.records import is_advanced

_MOST_WORK = 3e8  # a huge pool is not worth a long wait here


def exchange_costs(position: Position) -> Iterator[tuple[float, list[int], Position]]:
    """As `Position.outcomes`, with the cost to each role: hits in advanced combat, else dice, pumps included.

    The positions alone would not do, since a gauntlet's party has already recovered in the one after a win.
    """
    setup, state = setup_of(position.fight), state_of(position)
    for outcome in roll_outcomes(setup, state, _MOST_WORK):
        costs = list(counted_hits(setup, state, outcome.first, outcome.second))
        for role, row in enumerate(() if is_advanced(setup) else state.who):
            costs[role] += state.pump[role]
            if not state.teamed[side_of(setup, row)]:
                costs[role] = min(costs[role], state.fighters[row].dice[state.cliche[role]])
        yield outcome.chance, costs, after_roll(position, outcome.first, outcome.second)
