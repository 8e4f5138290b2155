"""A fight, a decision and its moves as the plain JSON that `npc.mjs` takes and gives. `js/npc.mjs` lists the keys."""

from typing import Any, get_args

from risus_agents.networks.npc.fighters import front_of, is_defending
from risus_gym.base.limits import MAX_HEALTH
from risus_gym.rules.choices import meaning_of
from risus_gym.rules.fighters import dice_in, is_waiting
from risus_gym.rules.options import SWITCHES
from risus_gym.rules.records import (
    ATTACKER,
    BARE_HANDS,
    BLOW,
    BOOST,
    CLICHE,
    CONTRIBUTE,
    DAMAGE,
    DEFENDER,
    EXCHANGE,
    FIRST_ITEM,
    FORM,
    HEAL,
    INITIATIVE,
    LEAD,
    NOBODY,
    REGROUP,
    TURN,
    Setup,
    State,
    is_advanced,
)
from risus_gym.rules.setup import gear_dice
from risus_gym.rules.teams import has_contributed
from risus_gym.scenario.rules import TEAMING, Rules

Plain = dict[str, Any]
_TEAM_QUESTIONS = {FORM: "form", CONTRIBUTE: "contribute", LEAD: "lead", BLOW: "blow", REGROUP: "regroup"}
PHASES = {"turn": TURN, "defend": CLICHE} | {question: phase for phase, question in _TEAM_QUESTIONS.items()}
ROLLS = {EXCHANGE: "exchange", DAMAGE: "damage", HEAL: "heal", INITIATIVE: "initiative"}


def _unless_zero(**fields: Any) -> Plain:
    return {name: value for name, value in fields.items() if value}


def _word(option: str, code: int) -> str | bool:
    """The value that a scenario gives a rule option, from the engine's code for it."""
    words = get_args(Rules.model_fields[option].annotation)
    return str(words[code]) if words else bool(code)


def _body(setup: Setup, state: State, row: int) -> Plain:
    sheet = setup.sheets[row]
    fighter = state.fighters[row]
    waiting = is_waiting(setup, state, row)

    def gear(slot: int, does: str) -> Plain:
        thing = sheet.gear[slot]
        uses = {"uses": thing.uses if waiting else fighter.uses[slot]} if thing.uses else {}
        return {does: round(thing.mean, 5), **_unless_zero(reach=thing.reach), **uses}

    return {
        "health": sheet.health if waiting else fighter.health,
        "max_health": sheet.max_health,
        "weapons": [gear(slot, "damage") for slot in range(1, sheet.n_weapons)],
        "items": [gear(FIRST_ITEM + item, "heals") for item in range(sheet.n_items)],
        "in_hand": _weapon(fighter.hand),
    } | _unless_zero(zone=fighter.zone, dodging=bool(fighter.dodging))


def _weapon(slot: int) -> int | None:
    return None if slot == BARE_HANDS else slot - 1


def _fighter(setup: Setup, state: State, row: int) -> Plain:
    sheet = setup.sheets[row]
    fighter = state.fighters[row]
    waiting = is_waiting(setup, state, row)
    cliches = [
        {"dice": dice_in(setup, state, row, place), "rating": rated.rating, "sides": rated.sides}
        | _unless_zero(inappropriate=bool(rated.inappropriate), double_pump=bool(rated.double_pump))
        | _unless_zero(bonus_dice=rated.bonus, without_tools=bool(rated.without_tools))
        for place, rated in zip(range(sheet.n_cliches), sheet.cliches, strict=False)
    ]
    leads = bool(state.teamed[sheet.side]) and row == state.leader[sheet.side]
    found: Plain = {"side": sheet.side, "cliches": cliches}
    found |= _unless_zero(lucky_shots=sheet.lucky if waiting else fighter.lucky, acted=bool(fighter.acted))
    found |= _unless_zero(fights_away=waiting and sheet.wave - state.wave, leader=leads, doubled=bool(fighter.doubled))
    if sheet.all_out != setup.rules.all_out:
        found["all_out"] = _word("all_out", sheet.all_out)
    if leads or has_contributed(state, row, sheet.side):
        found["contributed"] = fighter.contributed
    return found | _body(setup, state, row) if is_advanced(setup) else found


def plain_state(setup: Setup, state: State) -> Plain:
    """Return a decision as JSON data. It must be the start of a turn or of a defence, or a team's choice."""
    rules: Plain = {option: _word(option, code) for option in SWITCHES if (code := getattr(setup.rules, option))}
    if setup.waves > 1:
        next_rest = setup.rules.recover[state.wave]
        rules["recover"] = "all" if next_rest == MAX_HEALTH else next_rest
    found: Plain = {
        "rules": rules | _unless_zero(zones=is_advanced(setup) and setup.rules.zones),
        "aggressor": setup.aggressor,
        "question": _TEAM_QUESTIONS.get(state.phase, "defend" if is_defending(state) else "turn"),
        "me": front_of(setup, state, state.side),
        "fighters": [_fighter(setup, state, row) for row in range(setup.n)],
    }
    if is_defending(state):
        found["attack"] = {"by": state.who[ATTACKER], "cliche": state.cliche[ATTACKER], "all_out": bool(state.all_out)}
        found["attack"] |= {"pump": state.pump[ATTACKER], "lucky_shot": bool(state.lucky[ATTACKER])}
    if state.phase == BLOW:
        mine = state.hits[state.role]
        theirs = state.hits[1 - state.role]
        found["hits"] = {"count": mine, "spill": bool(state.spilling), "on_foe": theirs}
    return found | _unless_zero(rounds_left=state.rounds_left)


def plain_opening(setup: Setup, state: State) -> Plain:
    """Return what `start` takes, given a fight's first state. Its order of turns must not be a fixed one."""
    rules: Plain = {option: _word(option, code) for option in SWITCHES if (code := getattr(setup.rules, option))}
    rules |= _unless_zero(zones=is_advanced(setup) and setup.rules.zones, round_limit=setup.rules.round_limit)
    if setup.waves > 1:
        rules["recover"] = [setup.rules.recover[wave] for wave in range(setup.waves - 1)]
    fighters: list[Plain] = [_fighter(setup, state, row) | {"acted": False} for row in range(setup.n)]
    for fighter, sheet in zip(fighters if is_advanced(setup) else (), setup.sheets, strict=False):
        fighter |= {"zone": sheet.zone, "in_hand": _weapon(sheet.hand)}
        fighter["initiative"] = {"dice": sheet.fast_dice, "sides": sheet.fast_sides}
        for slot, weapon in enumerate(fighter["weapons"], start=1):
            weapon["damage"] = str(gear_dice(sheet.gear[slot]))
        for slot, item in enumerate(fighter["items"], start=FIRST_ITEM):
            item["heals"] = str(gear_dice(sheet.gear[slot]))
    teams = [TEAMING[code] for code in setup.teams[0].sides]
    opening = {"rules": rules, "aggressor": setup.aggressor, "teams": teams, "fighters": fighters}
    return opening if setup.first == NOBODY else opening | {"first": setup.first}


def plain_move(setup: Setup, state: State, choice: int) -> Plain:
    """Return a move as JSON data, given its last choice and the state in which that is made."""
    action, subject, extra = meaning_of(state.phase, choice)
    if state.phase == BOOST:
        roll = {"cliche": state.cliche[state.role], "pump": subject, "lucky_shot": extra}
        if state.role == DEFENDER:
            return {"action": "defend", **roll}
        return {"action": "attack", "target": state.who[DEFENDER], "all_out": bool(state.all_out), **roll}
    details: dict[str, Plain] = {
        "draw": {"weapon": _weapon(subject)},
        "use": {"item": subject - FIRST_ITEM},
        "contribute": {"cliche": subject},
    }
    member = {"fighter": setup.rows[state.side] + subject}
    return {
        "action": action,
        **details.get(action, member if action in ("lead", "assign", "volunteer", "drop_out") else {}),
    }
