"""Describing positions to the network."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Matrix, dtype_of, size_of
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.jit.primitives import clear_bytes
from risus_gym.judge.bodies import write_body
from risus_gym.judge.records import (
    GROUPS,
    IN_RESERVE,
    OURS,
    THEIRS,
    BodyFacts,
    ClicheFacts,
    Facts,
    FighterFacts,
    FightFacts,
    SideFacts,
    SideTotals,
)
from risus_gym.judge.strength import (
    Strength,
    champion_of,
    chance_to_hit,
    cliche_strength,
    lead,
    side_strength,
    squash,
    strongest_cliche,
)
from risus_gym.judge.teaming import highest_ally, new_team_strength, write_tricks
from risus_gym.rules.fighters import count_standing, dice_in, side_of, teaming_of
from risus_gym.rules.options import (
    ALTERNATING,
    ALWAYS_ALL_OUT,
    ALWAYS_TEAMS,
    AVENGE_AT_ONCE,
    HIGHEST_DIE,
    NEVER_ALL_OUT,
    NEVER_TEAMS,
    PAIR_FROM_LOWEST,
    SPILL,
    TIES_HIT_BOTH,
    TIES_TO_UNDERDOG,
)
from risus_gym.rules.order import next_to_act
from risus_gym.rules.pools import helper_dice, hit_value, pumped_dice
from risus_gym.rules.records import (
    ATTACKER,
    BLOW,
    CONTRIBUTE,
    DAMAGE,
    DEFENDER,
    FORM,
    INITIATIVE,
    LEAD,
    NOBODY,
    REGROUP,
    TURN,
    Setup,
    Situations,
    State,
    is_advanced,
)
from risus_gym.rules.recovery import dice_after_rest
from risus_gym.rules.teams import has_contributed


def _hits_due(setup: Setup, state: State, side: int) -> int:
    for role in range(2):
        if state.hits[role] and side_of(setup, state.who[role]) == side:
            return state.hits[role]
    return 0


def _write_cliche(setup: Setup, state: State, row: int, cliche: int, foe: Strength, ally: int, out: ClicheFacts) -> int:
    """`ally` is the fighter's `highest_ally`. Returns the cliché's dice."""
    sheet, fighter = setup.sheets[row], state.fighters[row]
    rated = sheet.cliches[cliche]
    mine = cliche_strength(setup, state, row, cliche, 0)
    dice = dice_in(setup, state, row, cliche)
    out.dice = 2 * squash(dice, 4.0) - 1
    out.many_dice = squash(dice, 16.0)
    out.last_die = dice == 1
    out.two_dice = dice == 2
    out.three_dice = dice == 3
    out.pool = squash(mine.mean, 14.0)
    out.funky = 3 * lead(rated.sides, 6)
    out.extra_dice = squash(mine.size - dice, 2.0)
    out.inappropriate = rated.inappropriate
    out.in_team = has_contributed(state, row, sheet.side) and cliche == fighter.contributed
    if ally > 0:
        out.over_allies = squash(dice - ally, 1.0)
        out.would_lead = dice >= ally

    chance = chance_to_hit(mine, foe)
    dealt = hit_value(setup, False, mine.inappropriate > 0, foe.inappropriate > 0)
    taken = hit_value(setup, False, foe.inappropriate > 0, mine.inappropriate > 0)
    out.chance_to_hit = 2 * chance - 1
    out.expected_hits = (chance * dealt - (1 - chance) * taken) / 2
    out.dice_lead = squash(mine.size - foe.size, 2.0)
    out.size_lead = 2 * lead(mine.size, foe.size)
    out.face_lead = 3 * lead(mine.face, foe.face)
    out.may_go_all_out = sheet.all_out != NEVER_ALL_OUT
    if setup.rules.pumps and dice > 1:
        pumped = cliche_strength(setup, state, row, cliche, pumped_dice(rated, dice - 1))
        out.may_pump = 1
        out.double_pump = rated.double_pump
        out.chance_if_pumped = 2 * chance_to_hit(pumped, foe) - 1

    role = ATTACKER if side_of(setup, state.who[ATTACKER]) == sheet.side else DEFENDER
    rolled = out.in_team > 0 if state.teamed[sheet.side] else row == state.who[role] and cliche == state.cliche[role]
    if state.phase == BLOW and rolled and state.hits[role]:
        out.hits_due = squash(state.hits[role], dice)
        out.falls = state.hits[role] >= dice
    if sheet.side == 0 and state.wave + 1 < setup.waves:
        out.dice_next_fight = squash(dice_after_rest(setup, sheet, fighter, cliche, state.wave), 4.0)
        out.rating = squash(rated.rating, 4.0)
    return dice


def _write_turn(setup: Setup, state: State, row: int, next_up: int, out: FighterFacts) -> None:
    fighter = state.fighters[row]
    out.acted = fighter.acted
    out.next_up = row == next_up
    out.deciding = row == state.who[ATTACKER] and state.phase in (TURN, CONTRIBUTE)
    ahead = waiting = 0
    passed = False
    for place in range(0 if state.phase == INITIATIVE else setup.n):
        other = state.fighters[state.order[place]]
        passed |= state.order[place] == row
        if other.health > 0:
            ahead += not passed
            waiting += (fighter.acted > other.acted) or (fighter.acted == other.acted and not passed)
    out.place, out.wait = squash(ahead, 2.0), squash(waiting, 2.0)


def _write_fighter(setup: Setup, state: State, row: int, best: Strength, foe: Strength, out: FighterFacts) -> None:
    sheet, fighter = setup.sheets[row], state.fighters[row]
    lucky = sheet.lucky if sheet.wave > state.wave else fighter.lucky
    out.standing = fighter.health > 0
    out.doubled = fighter.doubled
    out.lucky_shots = squash(lucky, 4.0)
    out.one_lucky_shot = lucky >= 1
    out.two_lucky_shots, out.three_lucky_shots = lucky >= 2, lucky >= 3
    out.never_all_out, out.always_all_out = sheet.all_out == NEVER_ALL_OUT, sheet.all_out == ALWAYS_ALL_OUT
    if state.teamed[sheet.side] and fighter.health > 0:
        out.leader = row == state.leader[sheet.side]
        out.helper = row != state.leader[sheet.side]
    out.pool = squash(best.mean, 14.0)
    out.chance_to_hit = 2 * chance_to_hit(best, foe) - 1
    out.size_lead = 2 * lead(best.size, foe.size)
    out.inappropriate = best.inappropriate
    if sheet.wave > state.wave:
        out.fights_away = squash(sheet.wave - state.wave, 2.0)
        out.in_next_fight = sheet.wave == state.wave + 1
        allies = -1
        for other in range(setup.rows[1], setup.n):
            allies += setup.sheets[other].wave == sheet.wave
        out.allies_in_wave = squash(allies, 1.0)


def _write_side(setup: Setup, state: State, side: int, mine: Strength, foe: Strength, out: SideFacts) -> None:
    standing = count_standing(setup, state, side)
    doubled = side_strength(setup, state, side, True)
    out.standing = squash(standing - 1, 3.0)
    out.alone = standing == 1
    out.teamed = state.teamed[side]
    out.helpers, out.hits_due = squash(helper_dice(setup, state, side), 8.0), squash(_hits_due(setup, state, side), 3.0)
    out.must_form, out.may_regroup = state.due[side] == FORM, state.due[side] == REGROUP
    out.legacy = state.pending_double[side]
    out.pool = squash(mine.mean, 14.0)
    out.size_lead = 2 * lead(mine.size, foe.size)
    out.chance_to_hit, out.chance_if_doubled = 2 * chance_to_hit(mine, foe) - 1, 2 * chance_to_hit(doubled, foe) - 1
    if standing > 1 and not is_advanced(setup):
        team = new_team_strength(setup, state, side)
        out.new_team_chance = 2 * chance_to_hit(team, foe) - 1
        out.new_team_size_lead = 2 * lead(team.size, foe.size)
        out.new_team_inappropriate = team.inappropriate
    out.inappropriate = mine.inappropriate


def _write_teaming(setup: Setup, state: State, side: int, out: SideTotals) -> None:
    """Only while it can still matter, so that like positions look alike."""
    if is_advanced(setup) or setup.n == 2:
        return
    fights_on = state.wave + 1 < setup.waves
    out.never_teams = fights_on and teaming_of(setup, side, state.wave + 1) == NEVER_TEAMS
    always_teams = teaming_of(setup, side, state.wave) == ALWAYS_TEAMS
    out.always_teams = always_teams and (fights_on or count_standing(setup, state, side) > 1)


def _write_fight(setup: Setup, state: State, next_up: int, out: FightFacts) -> None:
    phase = state.phase
    rules = setup.rules
    us = state.side
    out.turn = phase == TURN
    out.form = phase == FORM
    out.contribute = phase == CONTRIBUTE
    out.lead = phase == LEAD
    out.blow, out.regroup = phase == BLOW, phase == REGROUP
    out.damage, out.initiative = phase == DAMAGE, phase == INITIATIVE
    out.aggressor = us == setup.aggressor
    out.zones = squash(rules.zones - 1, 2.0)
    fights_left = setup.waves - 1 - state.wave
    out.running, out.barring = setup.waves > 1 and us == 0, setup.waves > 1 and us == 1
    if fights_left:
        out.fights_left = squash(fights_left, 2.0)
        out.last_but_one = fights_left == 1
        out.recover = squash(rules.recover[state.wave], 3.0)
    if state.rounds_left:
        out.time_limit = squash(20.0, state.rounds_left)
        out.last_round = state.rounds_left == 1
        out.urgency = 1 / state.rounds_left
        out.rounds_left = squash(4.0, state.rounds_left)
    out.we_open = phase != INITIATIVE and side_of(setup, state.order[0]) == us
    if next_up != NOBODY:
        out.we_are_next = side_of(setup, next_up) == us
        out.they_are_next = side_of(setup, next_up) != us
    out.replying = state.replying
    out.spilling = state.spilling
    out.pumps = rules.pumps
    out.pair_from_lowest = rules.pairing == PAIR_FROM_LOWEST
    out.all_out_triples = rules.all_out_triples
    out.ties_to_underdog, out.ties_hit_both = rules.ties == TIES_TO_UNDERDOG, rules.ties == TIES_HIT_BOTH
    out.highest_die = rules.compare == HIGHEST_DIE
    if setup.n > 2 and not is_advanced(setup):
        out.avenge_at_once, out.spill = rules.vengeance == AVENGE_AT_ONCE, rules.team_hits == SPILL
        out.alternating = rules.turn_order == ALTERNATING and not (setup.ordered and state.wave == 0)


def _describe_side(
    setup: Setup, state: State, side: int, next_up: int, facts: Facts, position: int, used: tuple[int, int]
) -> tuple[int, int]:
    """`used` is how many rows of fighters and of clichés are written, and the result is that count afterwards."""
    fighters, cliches = used
    out = facts.fights[position].ours if side == state.side else facts.fights[position].theirs
    totals = facts.fights[position].our_totals if side == state.side else facts.fights[position].their_totals
    _write_teaming(setup, state, side, totals)
    foe = side_strength(setup, state, 1 - side, False)
    champion = champion_of(setup, state, side)
    foe_row = champion_of(setup, state, 1 - side)
    _write_side(setup, state, side, side_strength(setup, state, side, False), foe, out)
    tricks = facts.fights[position].our_tricks if side == state.side else facts.fights[position].their_tricks
    write_tricks(setup, state, side, foe, tricks)
    to_act = spare_dice = waiting = health = threat = 0.0
    for row in range(setup.rows[side], setup.rows[side + 1]):
        sheet = setup.sheets[row]
        standing = state.fighters[row].health > 0
        will_return = side == 0 and state.wave + 1 < setup.waves and setup.rules.recover[state.wave] > 0
        if not (standing or will_return or sheet.wave > state.wave):
            continue
        strongest = strongest_cliche(setup, state, row)
        spare = 0
        ally = 0 if is_advanced(setup) else highest_ally(setup, state, row, side)
        for cliche in range(sheet.n_cliches):
            clear_bytes(facts.cliches[cliches], _CLICHE_BYTES)
            spare += max(0, _write_cliche(setup, state, row, cliche, foe, ally, facts.cliches[cliches]) - 1)
            facts.cliches[cliches].strongest = cliche == strongest
            facts.fighter_of[cliches] = fighters
            cliches += 1
        best = cliche_strength(setup, state, row, strongest, 0)
        written = facts.fighters[fighters]
        clear_bytes(written, _FIGHTER_BYTES)
        _write_fighter(setup, state, row, best, foe, written)
        written.champion = row == champion
        written.spare_dice = squash(spare, 6.0)
        stamina = spare + 1.0
        damage = 1.0
        if is_advanced(setup):
            stamina, damage = write_body(setup, state, row, foe_row, chance_to_hit(best, foe), facts.bodies[fighters])
        if standing:
            _write_turn(setup, state, row, next_up, written)
            to_act = to_act + (not state.fighters[row].acted)
            spare_dice = spare_dice + spare
            health = health + stamina
            threat = threat + damage * chance_to_hit(best, foe)
            totals.fighters += 1 / 4
            totals.best_dice += best.size / 12
            totals.spare_dice += spare / 24
            totals.champions_dice += best.size / 8 if row == champion else 0.0
        else:
            waiting += best.mean
            totals.dice_in_next_fight += best.size / 12 if sheet.wave == state.wave + 1 else 0.0
        group = IN_RESERVE if not standing else OURS if side == state.side else THEIRS
        facts.group_of[fighters] = GROUPS * position + group
        fighters += 1
    out.to_act = squash(to_act, 2.0)
    out.spare_dice = squash(spare_dice, 12.0)
    out.waiting = squash(waiting, 30.0)
    out.health, out.threat = squash(health, 16.0), squash(threat, 2.0)
    return fighters, cliches


_CLICHE_BYTES, _FIGHTER_BYTES, _FIGHT_BYTES = map(size_of, (ClicheFacts, FighterFacts, FightFacts))


@kernel(ADVICE)
def _describe(situations: Situations, rows: NDArray[np.int64], facts: Facts) -> tuple[int, int]:
    used = 0, 0
    for position in range(len(rows)):
        setup = situations.setups[situations.which[rows[position]]]
        state = situations.states[rows[position]]
        next_up = NOBODY if state.phase == INITIATIVE else next_to_act(setup, state)
        out = facts.fights[position]
        clear_bytes(out, _FIGHT_BYTES)
        _write_fight(setup, state, next_up, out)
        for side in range(2):
            used = _describe_side(setup, state, side, next_up, facts, position, used)
        out.race = 2 * lead(out.ours.health * out.ours.threat, out.theirs.health * out.theirs.threat)
    return used


class Description(NamedTuple):
    """`Facts` as plain matrices, with a row for each position, fighter or cliché."""

    fights: Matrix[np.float32]
    fighters: Matrix[np.float32]
    cliches: Matrix[np.float32]
    group_of: NDArray[np.int64]
    fighter_of: NDArray[np.int64]


def describe_positions(situations: Situations, rows: NDArray[np.int64], advanced: bool) -> Description:
    """Return the facts about these rows of the situations, which are all classic or all `advanced`."""

    def matrix(records: Any, length: int) -> Matrix[np.float32]:
        return np.asarray(records[:length].view(np.float32).reshape(length, -1))

    setups = np.asarray(situations.setups)
    which = situations.which[rows]
    sizes = setups["n"][which].astype(np.int64)
    fighters = int(sizes.sum())
    cliches = int(sizes @ setups["most_cliches"][which])
    lengths = {FightFacts: len(rows), FighterFacts: fighters, BodyFacts: fighters, ClicheFacts: cliches}
    records = [np.empty(length, dtype_of(kind)) for kind, length in lengths.items()]
    facts = Facts(*records, np.empty(fighters, np.int64), np.empty(cliches, np.int64))  # type: ignore[call-arg]
    fighters, cliches = _describe(situations, rows, facts)
    parts = [matrix(part, fighters) for part in (facts.fighters, facts.bodies)]
    return Description(
        matrix(facts.fights, len(rows)),
        np.hstack(parts) if advanced else parts[0],
        matrix(facts.cliches, cliches),
        facts.group_of[:fighters],
        facts.fighter_of[:cliches],
    )
