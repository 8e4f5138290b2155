"""Writing a position as a scenario, which opens where the position stands and has the same score."""

from risus_gym.base.errors import RisusError
from risus_gym.game.fight import Position, names_of, setup_of, state_of
from risus_gym.game.leftovers import Fields, dice_as_they_stand, items_left, luck_left, weapons_left
from risus_gym.rules.chances import wave_rows
from risus_gym.rules.fighters import count_standing
from risus_gym.rules.order import sides_alternate
from risus_gym.rules.records import (
    ATTACKER,
    BLOW,
    CONTRIBUTE,
    DAMAGE,
    EXCHANGE,
    FORM,
    HEAL,
    INITIATIVE,
    LEAD,
    REGROUP,
    TURN,
    State,
    is_advanced,
    is_declaring,
)
from risus_gym.rules.setup import fighter_rows
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.model import Scenario, side_labels, teaming_given


def is_between_turns(position: Position) -> bool:
    """Whether the fight goes on, and no roll has yet to take its effect."""
    return not position.over and state_of(position).phase not in (BLOW, DAMAGE, HEAL)


def scenario_at(position: Position, opening: Position | None = None) -> Scenario:
    """Return a scenario that opens at this position. An attack that is not rolled yet, or half a team, is taken back.

    `opening` matters only in the last fight of a gauntlet with brevet dice, where a position does not record which
    dice are a fighter's own. Given the position in which that fight began, the scenario tells them apart.

    Raises `RisusError` if the fight is over, or if hits or healing have yet to land.
    """
    if not is_between_turns(position):
        raise RisusError(f"A fight can be changed or saved only between turns. {position.prompt}.")
    scenario = position.fight.scenario
    wave = state_of(position).wave  # from 0, where a scenario counts from 1
    labels = side_labels(scenario)
    fighters = []
    for listed, fighter in enumerate(scenario.fighters):
        row = fighter_rows(scenario).index(listed)  # the engine keeps each side's fighters together
        side = scenario.sides[listed]
        fields = fighter.to_dict() | {"name": scenario.names[listed], "side": labels[side]}
        if side == 0 or fighter.wave == wave + 1:
            fighters.append(fields | _as_it_stands(position, opening, fighter, row) | {"wave": 1})
        elif fighter.wave > wave + 1:
            fighters.append(fields | {"wave": fighter.wave - wave})

    rules = scenario.rules.to_dict()
    if isinstance(scenario.rules.recover, tuple):
        rules["recover"] = scenario.rules.recover[wave:] or "all"
    whole = {
        "aggressor": labels[setup_of(position.fight).aggressor],
        "teams": {labels[side]: word for side, word in teaming_given(scenario).items()},
        "under_way": _progress(position, labels),
        "rules": rules,
        "fighters": fighters,
    }
    return parse(Scenario, whole | _order_of_turns(position))


def _is_in_a_turn(state: State) -> bool:
    return state.phase in (TURN, EXCHANGE) or is_declaring(state)


def _is_forming(state: State, side: int) -> bool:
    return state.side == side and state.phase in (FORM, CONTRIBUTE, LEAD)


def _order_of_turns(position: Position) -> Fields:
    setup = setup_of(position.fight)
    state = state_of(position)
    scenario = position.fight.scenario
    if state.phase == INITIATIVE:
        return {}
    if is_advanced(setup):
        present = wave_rows(setup, state.wave)
        order = dict.fromkeys(row for row in list(state.order)[: setup.n] if row in present)
        return {"order": [names_of(position.fight).fighters[row] for row in order]}
    return {"first": scenario.first, "order": scenario.order} if state.wave == 0 else {}


def _progress(position: Position, labels: tuple[str, str]) -> Fields:
    setup = setup_of(position.fight)
    state = state_of(position)
    is_asked = [_is_forming(state, side) or (state.side == side and state.phase == REGROUP) for side in range(2)]
    progress: Fields = {
        "fights_won": setup.progress.fights_won + state.wave,
        "to_decide": [labels[side] for side in range(2) if is_asked[side] or state.due[side]],
    }
    if setup.rules.round_limit:
        progress["round"] = 1 + setup.rules.round_limit - state.rounds_left
    if sides_alternate(setup, state) and _is_in_a_turn(state):
        progress["next"] = labels[setup.sheets[state.who[ATTACKER]].side]
    elif state.replying:
        progress["next"] = labels[1 - setup.sheets[state.order[0]].side]
    return progress


def _as_it_stands(position: Position, opening: Position | None, fighter: Fighter, row: int) -> Fields:
    """The keys of a fighter that the fight can change."""
    state = state_of(position)
    status = position.fighters[row]
    actor = state.who[ATTACKER]
    acts_with_it = status.team_role is not None and actor == state.leader[status.side]
    has_the_turn = _is_in_a_turn(state) and (row == actor or acts_with_it)
    could_team_up = count_standing(setup_of(position.fight), state, status.side) > 1
    awaits_a_doubled_pool = status.standing and could_team_up and bool(state.pending_double[status.side])
    is_gone = state.wave == 0 and fighter.now is not None and fighter.now.gone  # `now` lasts for one fight
    own, brevet = dice_as_they_stand(position, opening, fighter, row)
    now = {
        "acted": bool(state.fighters[row].acted) and not has_the_turn,
        "doubled": status.doubled or awaits_a_doubled_pool,
        "gone": is_gone,
        "brevet_dice": brevet,
    }
    fields = luck_left(fighter, status.lucky_shots) | {
        "dice": own,
        "contributes": status.contributed.name if status.contributed else None,
        "leads": status.team_role == "leader",
    }
    if status.health is not None:
        weapons, holding = weapons_left(state, fighter, row)
        now |= {"dodging": status.dodging, "zone": status.zone, "holding": holding}
        fields |= {"weapons": weapons, "items": items_left(state, fighter, row)}
        fields["health"] = fighter.health if is_gone else status.health
    return fields | {"now": now}
