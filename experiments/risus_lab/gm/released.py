"""How version 0.1 numbered options and ruled on fights, by which those that its page kept are still replayed."""

from collections.abc import Iterator

from risus_gym.game.moves import Move
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario

_RULINGS = {"turn_order": "listed", "team_hits": "one"}  # the only ones that it had

_DRAW, _USE, _ADVANCE = 11, 18, 24
_PLAIN = dict(enumerate(("advance", "retreat", "dodge", "wait"), _ADVANCE))


def as_released(scenario: Scenario) -> Scenario:
    """Return the fight under version 0.1's rulings, unless it names others. That version read no gear from a sheet."""
    data = scenario.to_dict()
    data["fighters"] = [fighter | {"bonus_dice": {}, "without_tools": []} for fighter in data["fighters"]]
    return parse(Scenario, data | {"rules": _RULINGS | scenario.rules.model_dump(exclude_unset=True)})


def moves_numbered(numbers: tuple[int, ...]) -> Iterator[Move]:
    """Yield what the numbers meant at each kind of decision. No two of these moves are ever open together."""
    match numbers:
        case (target, cliche, boost):
            yield Move("attack", target, cliche // 2, bool(cliche % 2), boost // 2, bool(boost % 2))
        case (cliche, boost):
            yield Move("defend", 0, cliche // 2, bool(cliche % 2), boost // 2, bool(boost % 2))
        case (number,):
            if number in _PLAIN:
                yield Move(_PLAIN[number])
            elif _DRAW <= number < _ADVANCE:
                yield Move("draw", number - _DRAW) if number < _USE else Move("use", number - _USE)
            if number < 2:
                yield Move(("team_up", "fight_apart")[number])
                yield Move(("stay_together", "disband")[number])
            else:
                yield Move("drop_out", number - 2)
            yield Move("contribute", cliche=number)
            yield Move("lead", number)
            yield Move("volunteer" if number % 2 else "assign", number // 2)
