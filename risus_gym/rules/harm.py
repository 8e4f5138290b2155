"""What hits do: they cost dice in classic combat and health in advanced combat."""

from risus_gym.rules.fighters import lose_dice, reaches, side_of
from risus_gym.rules.options import SPILL
from risus_gym.rules.pools import could_hit, declared_pool, hit_value, is_avenging, is_inappropriate
from risus_gym.rules.records import (
    ATTACKER,
    BARE_HANDS,
    BETWEEN,
    BLOW,
    DAMAGE,
    DEFENDER,
    FIRST_ITEM,
    HEAL,
    LANDING,
    REGROUP,
    Setup,
    State,
    is_advanced,
)
from risus_gym.rules.scores import scoring_of


def can_hurt(setup: Setup, state: State, role: int) -> bool:
    """Whether this role's hits count. A defender's don't if it dodges, can't reach, or holds a grenade."""
    if role == ATTACKER or not is_advanced(setup):
        return True
    row = state.who[DEFENDER]
    defender = state.fighters[row]
    if defender.dodging or setup.sheets[row].gear[defender.hand].uses:
        return False
    return reaches(setup, state, row, state.who[ATTACKER])


def _could_wound(setup: Setup, state: State, role: int) -> bool:
    """Whether any fall of the dice would let this role do damage, in the advanced exchange that is declared."""
    row = state.who[role]
    if not can_hurt(setup, state, role) or setup.sheets[row].gear[state.fighters[row].hand].mean == 0:
        return False
    return could_hit(
        scoring_of(setup, state.all_out), declared_pool(setup, state, role), declared_pool(setup, state, 1 - role)
    )


def counted_hits(setup: Setup, state: State, on_attacker: int, on_defender: int) -> tuple[int, int]:
    """The hits of a roll after tripling, less those that can do no harm."""
    is_tie = not state.all_out and on_attacker == on_defender
    if not is_tie:
        attack = is_inappropriate(setup, state, state.who[ATTACKER], state.cliche[ATTACKER])
        defence = is_inappropriate(setup, state, state.who[DEFENDER], state.cliche[DEFENDER])
        on_attacker *= hit_value(setup, state.all_out, defence, attack)
        on_defender *= hit_value(setup, state.all_out, attack, defence)
    return on_attacker * can_hurt(setup, state, DEFENDER), on_defender


def take_hits(setup: Setup, state: State, on_attacker: int, on_defender: int) -> None:
    """The dice have fallen: pay for pumps and Lucky Shots, and line the hits up to land."""
    if state.quiet_rounds and (_could_wound(setup, state, ATTACKER) or _could_wound(setup, state, DEFENDER)):
        state.quiet_rounds = 0
    state.hits[ATTACKER], state.hits[DEFENDER] = counted_hits(setup, state, on_attacker, on_defender)
    for role in range(2):
        fighter = state.fighters[state.who[role]]
        fighter.dice[state.cliche[role]] -= state.pump[role]
        fighter.lucky -= state.lucky[role]
        fighter.doubled -= is_avenging(setup, state, role)
        state.pump[role] = state.lucky[role] = 0
        if is_advanced(setup):
            state.cliche[role] = 0
    teams = state.teamed[0] or state.teamed[1]
    state.spilling = state.all_out if teams and setup.rules.team_hits == SPILL else 0
    state.all_out = 0
    state.exchanges += 1
    state.phase = LANDING


def land_hits(setup: Setup, state: State) -> None:
    """Land what can be landed without a roll or a choice; when nothing is left, close the exchange."""
    for role in range(2):
        row = state.who[role]
        side = side_of(setup, row)
        if not (is_advanced(setup) or state.teamed[side]):
            lose_dice(state, row, state.cliche[role], state.hits[role])
            state.hits[role] = 0
        elif state.hits[role]:
            state.phase = DAMAGE if is_advanced(setup) else BLOW
            state.role, state.side = role, side
            return
    attacker = state.fighters[state.who[ATTACKER]]
    if is_advanced(setup) and attacker.uses[attacker.hand] > 0:
        attacker.uses[attacker.hand] -= 1
        if attacker.uses[attacker.hand] == 0:
            attacker.hand = BARE_HANDS
    for side in range(2):
        state.due[side] = REGROUP if state.teamed[side] else 0
    state.phase = BETWEEN
    state.spilling = 0


def gear_to_roll(state: State) -> tuple[int, int]:
    """The row and gear slot whose dice are rolled now, for damage or for healing."""
    if state.phase == HEAL:
        return state.who[ATTACKER], FIRST_ITEM + state.item
    striker = state.who[1 - state.role]
    return striker, state.fighters[striker].hand


def take_damage(state: State, damage: int) -> None:
    """Deal one hit's damage. A fighter who falls still deals the hits that it scored."""
    victim = state.fighters[state.who[state.role]]
    victim.health = max(0, victim.health - damage)
    state.hits[state.role] = state.hits[state.role] - 1 if victim.health > 0 else 0
    state.phase = LANDING


def heal(setup: Setup, state: State, amount: int) -> None:
    """Give the fighter whose turn it is the amount that its item rolled, up to its full health."""
    row = state.who[ATTACKER]
    fighter = state.fighters[row]
    fighter.health = min(fighter.health + amount, setup.sheets[row].max_health)
    state.item = 0
    state.phase = BETWEEN
