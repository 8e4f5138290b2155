"""Describing decisions and their moves to the NPC's network."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_agents.networks.npc.fighters import (
    front_of,
    front_roll,
    is_defending,
    roll_of,
    usual_roll,
    write_cliche,
    write_fighter,
    write_roll,
)
from risus_agents.networks.npc.moves import Moves
from risus_agents.networks.npc.records import (
    ALLIES,
    FOES,
    GROUPS,
    OUR_FRONT,
    THEIR_FRONT,
    WAITING,
    ClicheFacts,
    Facts,
    FighterFacts,
    FightFacts,
    MoveFacts,
)
from risus_gym.base.records import Matrix, zeros
from risus_gym.jit.kernel import EXPORTS, NPCS, kernel
from risus_gym.judge.strength import nearest_enemy
from risus_gym.rules import choices
from risus_gym.rules.fighters import is_waiting
from risus_gym.rules.options import (
    AVENGE_AT_ONCE,
    HIGHEST_DIE,
    PAIR_FROM_LOWEST,
    SPILL,
    TIES_HIT_BOTH,
    TIES_TO_UNDERDOG,
)
from risus_gym.rules.pools import is_inappropriate, pool_with
from risus_gym.rules.records import (
    ATTACKER,
    BLOW,
    BOOST,
    CONTRIBUTE,
    DEFENDER,
    FORM,
    LEAD,
    NOBODY,
    REGROUP,
    TURN,
    Setup,
    Situations,
    State,
)


def _write_fight(setup: Setup, state: State, out: FightFacts) -> None:
    phase = state.phase
    rules = setup.rules
    defending = is_defending(state)
    out.turn = phase <= BOOST and not defending
    out.defend = defending
    out.form = phase == FORM
    out.contribute = phase == CONTRIBUTE
    out.lead = phase == LEAD
    out.blow = phase == BLOW
    out.regroup = phase == REGROUP
    out.aggressor = state.side == setup.aggressor
    out.pumps = rules.pumps
    out.extra_zones = rules.zones - 1
    out.pair_from_lowest = rules.pairing == PAIR_FROM_LOWEST
    out.all_out_triples = rules.all_out_triples
    out.ties_to_underdog, out.ties_hit_both = rules.ties == TIES_TO_UNDERDOG, rules.ties == TIES_HIT_BOTH
    out.highest_die, out.spill = rules.compare == HIGHEST_DIE, rules.team_hits == SPILL
    out.avenge_at_once = rules.vengeance == AVENGE_AT_ONCE
    out.urgency = 4 / state.rounds_left if state.rounds_left else 0.0
    out.recover = min(rules.recover[state.wave], 10) * (state.wave + 1 < setup.waves)
    if defending:
        out.heard_all_out = state.all_out
        out.heard_pump = state.pump[ATTACKER]
    if phase == BLOW:
        out.hits = state.hits[state.role]
        out.hits_spill = state.spilling
        out.hits_on_foe = state.hits[1 - state.role]
    ours = front_roll(setup, state, state.side)
    theirs = front_roll(setup, state, 1 - state.side)
    write_roll(ours, theirs, out.ours)
    write_roll(theirs, ours, out.theirs)


def _write_declaration(setup: Setup, state: State, boost: int, out: MoveFacts) -> None:
    role = state.role
    pump = choices.pump_of(boost)
    lucky = choices.spends_lucky_shot(boost)
    row = state.who[role]
    cliche = state.cliche[role]
    foe = state.who[1 - role]
    out.attack = role == ATTACKER
    out.defend = role == DEFENDER
    out.all_out = state.all_out
    out.pump = pump
    out.lucky_shot = lucky
    out.dice_after = state.fighters[row].dice[cliche] - pump
    mine = roll_of(pool_with(setup, state, role, cliche, pump, lucky), is_inappropriate(setup, state, row, cliche))
    theirs = usual_roll(setup, state, foe) if role == ATTACKER else front_roll(setup, state, 1 - state.side)
    write_roll(mine, theirs, out.roll)
    write_cliche(setup, state, row, cliche, theirs, out.cliche)
    write_fighter(setup, state, foe, usual_roll(setup, state, row), out.fighter)


def _write_action(setup: Setup, state: State, choice: int, out: MoveFacts) -> None:
    """Any basic action but an attack."""
    row = state.who[ATTACKER]
    sheet, fighter = setup.sheets[row], state.fighters[row]
    out.draw = choices.is_draw(choice)
    out.use = choices.is_use(choice)
    out.advance = choice == choices.ADVANCE
    out.retreat = choice == choices.RETREAT
    out.dodge = choice == choices.DODGE
    out.wait = choice == choices.WAIT
    if choices.is_draw(choice):
        weapon = sheet.gear[choices.gear_of(choice)]
        out.gain = weapon.mean - sheet.gear[fighter.hand].mean
        out.uses = fighter.uses[choices.gear_of(choice)]
        out.reach = min(weapon.reach, setup.rules.zones - 1) - nearest_enemy(setup, state, row)
    if choices.is_use(choice):
        out.gain = min(sheet.gear[choices.gear_of(choice)].mean, sheet.max_health - fighter.health)
    write_fighter(setup, state, row, front_roll(setup, state, 1 - state.side), out.fighter)


def _write_team_choice(setup: Setup, state: State, choice: int, out: MoveFacts) -> None:
    phase = state.phase
    first = setup.rows[state.side]
    row = NOBODY
    if phase == FORM:
        out.team_up, out.fight_apart = choice == choices.TEAM_UP, choice == choices.FIGHT_APART
    elif phase == CONTRIBUTE:
        out.contribute = 1
        row = state.who[ATTACKER]
    elif phase == LEAD:
        out.lead = 1
        row = first + choice
    elif phase == BLOW:
        out.volunteer = choices.volunteers(choice)
        out.assign = 1 - choices.volunteers(choice)
        row = first + choices.victim_of(choice)
    elif choices.dropped_by(choice) >= 0:
        out.drop_out = 1
        row = first + choices.dropped_by(choice)
    else:
        out.stay_together, out.disband = choice == choices.STAY_TOGETHER, choice == choices.DISBAND
    if row != NOBODY:
        cliche = choice if phase == CONTRIBUTE else state.fighters[row].contributed
        foe = front_roll(setup, state, 1 - state.side)
        write_cliche(setup, state, row, cliche, foe, out.cliche)
        write_fighter(setup, state, row, foe, out.fighter)
        out.dice_after = out.cliche.dice - (out.assign + 2 * out.volunteer) * state.hits[state.role]


def _group(setup: Setup, state: State, row: int) -> int:
    side = setup.sheets[row].side
    if is_waiting(setup, state, row):
        return WAITING
    if row == front_of(setup, state, side):
        return OUR_FRONT if side == state.side else THEIR_FRONT
    return ALLIES if side == state.side else FOES


@kernel(NPCS, EXPORTS)
def _describe(situations: Situations, moves: Moves, facts: Facts) -> tuple[int, int]:
    """Returns how many rows of fighters and of clichés it wrote."""
    fighters = cliches = 0
    for decision in range(len(situations.states)):
        setup = situations.setups[situations.which[decision]]
        state = situations.states[decision]
        _write_fight(setup, state, facts.fights[decision])
        for row in range(setup.n):
            if state.fighters[row].health > 0 or is_waiting(setup, state, row):
                foe = front_roll(setup, state, 1 - setup.sheets[row].side)
                write_fighter(setup, state, row, foe, facts.fighters[fighters])
                facts.group_of[fighters] = GROUPS * decision + _group(setup, state, row)
                for cliche in range(setup.sheets[row].n_cliches):
                    write_cliche(setup, state, row, cliche, foe, facts.cliches[cliches])
                    facts.fighter_of[cliches] = fighters
                    cliches += 1
                fighters += 1
    for move in range(len(moves.decision)):
        setup = situations.setups[situations.which[moves.decision[move]]]
        state = moves.last_state[move]
        if state.phase == BOOST:
            _write_declaration(setup, state, moves.last_choice[move], facts.moves[move])
        elif state.phase == TURN:
            _write_action(setup, state, moves.last_choice[move], facts.moves[move])
        else:
            _write_team_choice(setup, state, moves.last_choice[move], facts.moves[move])
    return fighters, cliches


class Inputs(NamedTuple):
    """`Facts` as plain matrices, with a row for each decision, fighter, cliché or move."""

    fights: Matrix[np.float32]
    fighters: Matrix[np.float32]
    cliches: Matrix[np.float32]
    moves: Matrix[np.float32]
    group_of: NDArray[np.int64]
    fighter_of: NDArray[np.int64]
    decision_of: NDArray[np.int64]  # by move


def describe(situations: Situations, moves: Moves) -> Inputs:
    """Return the network's inputs for some decisions and their moves."""

    def matrix(records: Any, length: int | None = None) -> Matrix[np.float32]:
        return np.asarray(records[:length, None].view(np.float32))

    setups = np.asarray(situations.setups)
    which = situations.which
    sizes = setups["n"][which].astype(np.int64)
    fighters = int(sizes.sum())
    cliches = int(sizes @ setups["most_cliches"][which])
    facts = Facts(
        zeros(FightFacts, len(which)),
        zeros(FighterFacts, fighters),
        zeros(ClicheFacts, cliches),
        zeros(MoveFacts, len(moves.decision)),
        np.empty(fighters, np.int64),
        np.empty(cliches, np.int64),
    )
    fighters, cliches = _describe(situations, moves, facts)
    tables = matrix(facts.fights), matrix(facts.fighters, fighters), matrix(facts.cliches, cliches), matrix(facts.moves)
    return Inputs(*tables, facts.group_of[:fighters], facts.fighter_of[:cliches], moves.decision)
