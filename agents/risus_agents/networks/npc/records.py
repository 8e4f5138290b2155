"""What the NPC's network is told. Each fact is a plain count or measure, and 0 where it doesn't apply.

Each side has a *front*: the fighter who decides or whose attack is being answered, else a team's leader, else whoever
rolls highest. Leads and edges are over the other side's front. Changing any fact means training the networks again.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Float32, Record, Row

OUR_FRONT, ALLIES, THEIR_FRONT, FOES, WAITING = range(5)  # how fighters are grouped; "we" are the side that decides
GROUPS = 5


class RollFacts(Record):
    """What the network is told of one roll."""

    size: Float32  # its dice, with a sixth of any helpers'
    mean: Float32
    size_lead: Float32
    edge: Float32  # the lead in mean, over the spread of the two rolls
    inappropriate: Float32


class ClicheFacts(Record):
    """What the network is told of one cliché."""

    dice: Float32
    last_die: Float32
    extra_sides: Float32
    double_pump: Float32
    in_use: Float32  # it was brought to a team, or named in the attack being answered
    recovery: Float32  # dice that come back before a gauntlet's next fight
    over_allies: Float32  # its dice, less the most that an ally has brought to a team or could
    roll: RollFacts


class FighterFacts(Record):
    """What the network is told of one fighter."""

    ally: Float32
    fights_away: Float32
    acted: Float32
    leader: Float32
    helper: Float32
    doubled: Float32
    lucky_shots: Float32
    never_all_out: Float32
    always_all_out: Float32
    spare_dice: Float32
    health: Float32  # this and the rest are for advanced combat
    wounds: Float32
    hits_to_fall: Float32
    gap: Float32  # to the nearest enemy
    room_behind: Float32
    dodging: Float32
    damage: Float32  # of what it holds
    reach: Float32  # beyond the gap
    uses: Float32
    best_damage: Float32  # of what it carries
    best_damage_now: Float32  # of what would reach
    healing: Float32
    roll: RollFacts
    protected: Float32  # an ally whom our aim is to keep standing
    hunted: Float32  # a foe whom our aim is to fell


class FightFacts(Record):
    """What the network is told of the question, the rules and the two fronts."""

    turn: Float32
    defend: Float32
    form: Float32
    contribute: Float32
    lead: Float32
    blow: Float32
    regroup: Float32
    aggressor: Float32
    pumps: Float32
    pair_from_lowest: Float32
    all_out_triples: Float32
    ties_to_underdog: Float32
    ties_hit_both: Float32
    highest_die: Float32
    avenge_at_once: Float32
    spill: Float32
    extra_zones: Float32
    urgency: Float32
    recover: Float32
    heard_all_out: Float32
    heard_pump: Float32
    hits: Float32
    hits_spill: Float32
    hits_on_foe: Float32
    ours: RollFacts
    theirs: RollFacts


class MoveFacts(Record):
    """What the network is told of one move."""

    attack: Float32
    defend: Float32
    draw: Float32
    use: Float32
    advance: Float32
    retreat: Float32
    dodge: Float32
    wait: Float32
    team_up: Float32
    fight_apart: Float32
    contribute: Float32
    lead: Float32
    assign: Float32
    volunteer: Float32
    stay_together: Float32
    disband: Float32
    drop_out: Float32
    all_out: Float32
    pump: Float32
    lucky_shot: Float32
    dice_after: Float32  # in its cliché, once a pump or a blow is paid for
    gain: Float32  # in damage or health, from a weapon or an item
    reach: Float32
    uses: Float32
    roll: RollFacts  # against the foe in this exchange
    cliche: ClicheFacts  # that it rolls, brings or pays with
    fighter: FighterFacts  # the foe in the exchange, the member named, or else the one who decides


class Facts(NamedTuple):
    """Many decisions. Each has any number of fighters and moves, and each fighter any number of clichés."""

    fights: Row[FightFacts]
    fighters: Row[FighterFacts]
    cliches: Row[ClicheFacts]
    moves: Row[MoveFacts]
    group_of: NDArray[np.int64]  # by fighter: GROUPS * its decision + its group
    fighter_of: NDArray[np.int64]  # by cliché
