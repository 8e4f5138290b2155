"""What the network is told. Every field is a number of about -1 to 1, and 0 where it doesn't apply.

"The foe" is the other side's champion, as `strength.champion_of` picks it. A new fact goes at the end of its
table, where a stored network can be given no weight for it. Any other change means training the networks again.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Float32, Record, Row

OURS, THEIRS, IN_RESERVE = range(3)  # how fighters are grouped; "we" are the side that decides
GROUPS = 3


class ClicheFacts(Record):
    """What the network is told of one cliché."""

    dice: Float32
    many_dice: Float32
    last_die: Float32
    two_dice: Float32
    three_dice: Float32
    pool: Float32
    funky: Float32
    extra_dice: Float32  # from gear, less those that lost tools cost
    inappropriate: Float32
    strongest: Float32
    in_team: Float32  # it is the one contributed
    over_allies: Float32  # its dice, against the most that an ally brings to a team
    would_lead: Float32
    chance_to_hit: Float32  # the foe, in an ordinary exchange
    chance_if_pumped: Float32  # as far as it can be
    expected_hits: Float32  # dealt less taken, in an ordinary exchange
    dice_lead: Float32  # over the foe
    size_lead: Float32
    face_lead: Float32
    may_pump: Float32
    double_pump: Float32
    may_go_all_out: Float32
    hits_due: Float32
    falls: Float32  # to those hits
    dice_next_fight: Float32  # after recovering
    rating: Float32  # if a fight is still to come


class FighterFacts(Record):
    """What the network is told of one fighter, in either combat system."""

    standing: Float32
    fights_away: Float32  # for a foe who is waiting in a gauntlet
    in_next_fight: Float32
    allies_in_wave: Float32
    deciding: Float32
    acted: Float32
    next_up: Float32
    wait: Float32  # the fighters who go before it
    place: Float32  # in the order
    lucky_shots: Float32
    one_lucky_shot: Float32
    two_lucky_shots: Float32
    three_lucky_shots: Float32
    never_all_out: Float32
    always_all_out: Float32
    leader: Float32
    helper: Float32
    doubled: Float32
    champion: Float32
    pool: Float32
    chance_to_hit: Float32
    size_lead: Float32
    spare_dice: Float32  # that it can lose and stand
    inappropriate: Float32


class BodyFacts(Record):
    """More about a fighter, in advanced combat. Its health is what it can expect once the hits due have landed."""

    health: Float32
    low_health: Float32
    much_health: Float32
    wounds: Float32
    hits_due: Float32
    chance_to_fall: Float32  # to those hits
    hits_to_fall: Float32  # to the foe's weapon
    falls_to_one_hit: Float32
    hits_to_fell: Float32  # the foe
    race: Float32  # hits that it can take against those that it must deal
    dodging: Float32
    initiative: Float32
    gap: Float32  # to the nearest enemy
    face_to_face: Float32
    room_behind: Float32
    threatened: Float32
    damage: Float32  # of what it holds
    damage_now: Float32  # 0 if that doesn't reach
    spread: Float32
    reach: Float32  # beyond the gap
    limited: Float32
    best_damage: Float32  # of what it carries
    best_damage_now: Float32
    best_damage_at_range: Float32
    lasting_damage: Float32  # of what never runs out
    spare_uses: Float32
    healing: Float32  # all that it carries
    useful_healing: Float32  # of one use, now


class SideFacts(Record):
    """What the network is told of one side as a whole."""

    standing: Float32
    alone: Float32
    to_act: Float32
    teamed: Float32
    helpers: Float32
    hits_due: Float32
    must_form: Float32
    may_regroup: Float32
    legacy: Float32  # `State.pending_double`. Stored judges know the fact by this name
    pool: Float32
    chance_to_hit: Float32
    chance_if_doubled: Float32
    size_lead: Float32
    inappropriate: Float32
    new_team_chance: Float32  # to hit, for the team that it could form
    new_team_size_lead: Float32
    new_team_inappropriate: Float32
    spare_dice: Float32
    health: Float32
    threat: Float32  # its fighters' damage, times their chances to hit
    waiting: Float32  # the pools of the foes to come


class SideTotals(Record):
    """Plain counts, which tell large sides and pools apart better than the squashed facts do. These may pass 1."""

    never_teams: Float32
    always_teams: Float32
    fighters: Float32
    champions_dice: Float32
    best_dice: Float32  # each fighter's strongest pool
    spare_dice: Float32
    dice_in_next_fight: Float32  # the strongest pools of the foes who come next


class TrickFacts(Record):
    """Of the team that a side could form from inappropriate clichés alone, now or later. It would hit triple."""

    able: Float32  # the share of those standing who have such a cliché
    all_able: Float32  # the rest is 0 without this
    chance_to_hit: Float32
    chance_if_doubled: Float32
    dice: Float32  # that its members would bring


class FightFacts(Record):
    """What the network is told of the moment, the rules and the two sides."""

    turn: Float32
    form: Float32
    contribute: Float32
    lead: Float32
    blow: Float32
    regroup: Float32
    damage: Float32
    initiative: Float32
    aggressor: Float32
    running: Float32  # a gauntlet
    barring: Float32  # the way in one
    fights_left: Float32
    last_but_one: Float32
    recover: Float32
    time_limit: Float32
    last_round: Float32
    urgency: Float32
    rounds_left: Float32
    zones: Float32
    we_open: Float32
    we_are_next: Float32
    they_are_next: Float32
    replying: Float32
    spilling: Float32
    pumps: Float32
    pair_from_lowest: Float32
    all_out_triples: Float32
    ties_to_underdog: Float32
    ties_hit_both: Float32
    highest_die: Float32
    avenge_at_once: Float32
    alternating: Float32
    spill: Float32
    race: Float32  # our health and threat against theirs
    ours: SideFacts
    theirs: SideFacts
    our_totals: SideTotals
    their_totals: SideTotals
    our_tricks: TrickFacts
    their_tricks: TrickFacts


class Facts(NamedTuple):
    """Many positions. Each has any number of fighters, and each of those any number of clichés."""

    fights: Row[FightFacts]
    fighters: Row[FighterFacts]
    bodies: Row[BodyFacts]  # beside `fighters`
    cliches: Row[ClicheFacts]
    group_of: NDArray[np.int64]  # by fighter: GROUPS * its position + its group
    fighter_of: NDArray[np.int64]  # by cliché
