"""What is where in an observation, for a given envelope."""

from functools import cache
from typing import Annotated

import numpy as np

from risus_gym.base.records import Int32, Record, Row, size_of, view
from risus_gym.encoding.envelope import Envelope

_PHASES = ("turn", "attack_cliche", "attack_boost", "defence_cliche", "defence_boost")
_TEAM_PHASES = ("form", "contribute", "lead", "blow", "regroup")

# The plain fields of each block. The constants below are their places.
RULES = ("pumps", "pairing_lowest", "all_out_triples", "ties_underdog", "ties_both", "compare_highest")
PUMPS, PAIRING, TRIPLES, UNDERDOG_TIES, BOTH_TIES, HIGHEST = range(len(RULES))
FIGHT = (
    "aggressor",
    "urgency",
    "declared_all_out",
    "declared_inappropriate",
    "declared_pump",
    "declared_lucky",
)
AGGRESSOR, URGENCY, ALL_OUT, DECLARED_INAPPROPRIATE, DECLARED_PUMP, DECLARED_LUCKY = range(len(FIGHT))
FIGHTER = ("lucky_shots", "never_all_out", "always_all_out")
LUCKY, CANNOT_GO_ALL_OUT, MUST_GO_ALL_OUT = range(len(FIGHTER))
CLICHE_PARTS = ("inappropriate", "double_pump", "funky", "declared")
INAPPROPRIATE, DOUBLE_PUMP, FUNKY, DECLARED = range(len(CLICHE_PARTS))
BODY = ("health", "max_health", "dodging", "acted", "damage", "reach", "limited", "in_reach")
HEALTH, FULL_HEALTH, DODGING, ACTED, HELD_DAMAGE, REACH, LIMITED, IN_REACH = range(len(BODY))
WEAPON = ("usable", "in_hand", "damage", "reach", "uses", "in_reach")
USABLE, IN_HAND, WEAPON_DAMAGE, WEAPON_REACH, WEAPON_USES, WEAPON_IN_REACH = range(len(WEAPON))
ITEM = ("uses", "heals")
ITEM_USES, HEALS = range(len(ITEM))
SIDE = ("standing", "teamed", "helpers_dice", "doubled", "hits_due")
STANDING, TEAMED, HELPERS, DOUBLED, HITS_DUE = range(len(SIDE))
MEMBER = (
    "standing",
    "acted",
    "in_focus",
    "leader",
    "lucky_shots",
    "contributed",
    "contributed_inappropriate",
)
UP, HAS_ACTED, IN_FOCUS, LEADER, MEMBER_LUCKY, CONTRIBUTED, CONTRIBUTED_INAPPROPRIATE = range(len(MEMBER))
MEMBER_BODY = ("health", "zone", "dodging", "damage", "reach", "place_in_order")
MEMBER_HEALTH, MEMBER_ZONE, MEMBER_DODGING, MEMBER_DAMAGE, MEMBER_REACH, PLACE = range(len(MEMBER_BODY))

_Pair = Annotated[Row[Int32], 2]  # mine, then the foe's


class Places(Record):
    """The envelope's sizes, and where each block starts: -1 if the envelope has none."""

    size: Int32
    fighters: Int32
    cliches: Int32
    dice: Int32
    health: Int32
    zones: Int32
    member_size: Int32
    phase: Int32
    rules: Int32
    fight: Int32
    pool: Int32
    system: Int32
    gap: Int32
    vengeance: Int32
    gauntlet: Int32
    fighter: _Pair
    cliche: _Pair
    body: _Pair
    health_level: _Pair
    zone: _Pair
    weapon: _Pair
    item: _Pair
    side: _Pair
    member: _Pair
    gear: _Pair


@cache
def _layout(envelope: Envelope) -> tuple[Places, tuple[str, ...]]:
    places = view(Places, np.full(size_of(Places), -1, np.int8))
    names: list[str] = []

    def block(field: str, labels: list[str], whose: int | None = None) -> None:
        if whose is None:
            setattr(places, field, len(names))
        else:
            getattr(places, field)[whose] = len(names)
        names.extend(labels if whose is None else [f"{('me', 'foe')[whose]}.{label}" for label in labels])

    party = envelope.fighters > 1
    dice = range(1, envelope.dice + 1)
    cliches = range(envelope.cliches)
    member = [*MEMBER, *(f"cliche_{c}.{part}" for c in cliches for part in ("dice", "inappropriate"))]
    member += MEMBER_BODY if envelope.health else ()
    block("phase", [f"phase={phase}" for phase in _PHASES + (_TEAM_PHASES if party else ())])
    block("rules", [f"rule.{rule}" for rule in RULES])
    block("fight", list(FIGHT))
    block("pool", [f"declared_pool={size}" for size in range(1, envelope.dice + 2)])
    for whose in range(2):
        block("fighter", list(FIGHTER), whose)
        parts = [*CLICHE_PARTS, *(f"dice={d}" for d in dice)]
        block("cliche", [f"cliche_{c}.{part}" for c in cliches for part in parts], whose)
    if envelope.health:
        block("system", ["rule.advanced", "rule.zones"])
        block("gap", [f"distance={gap}" for gap in range(envelope.zones)])
        for whose in range(2):
            block("body", list(BODY), whose)
            block("health_level", [f"health={level}" for level in range(1, envelope.health + 1)], whose)
            block("zone", [f"zones_behind={zone}" for zone in range(envelope.zones)], whose)
            block("weapon", [f"weapon_{w}.{part}" for w in range(envelope.weapons) for part in WEAPON], whose)
            block("item", [f"item_{i}.{part}" for i in range(envelope.items) for part in ITEM], whose)
    if party:
        block("vengeance", ["rule.vengeance_exchange"])
        for whose in range(2):
            block("side", [f"side.{part}" for part in SIDE], whose)
            block("member", [f"slot_{s}.{part}" for s in range(envelope.fighters) for part in member], whose)
    if envelope.waves > 1:
        block(
            "gauntlet",
            ["rule.recover", "running_the_gauntlet", *(f"wave={w + 1}" for w in range(envelope.waves))],
        )
    for whose in range(2 * envelope.gear):
        gear = [f"cliche_{c}.{part}" for c in cliches for part in ("bonus_dice", "without_tools")]
        block("gear", [f"slot_{s}.{part}" for s in range(envelope.fighters) for part in gear], whose)

    places.size = len(names)
    places.member_size = len(member)
    places.fighters = envelope.fighters
    places.cliches = len(cliches)
    places.dice = len(dice)
    places.health = envelope.health
    places.zones = envelope.zones
    return places, tuple(names)


def feature_places(envelope: Envelope) -> Places:
    """Return where each block of features starts, in an envelope's observations."""
    return _layout(envelope)[0]


def feature_names(envelope: Envelope) -> tuple[str, ...]:
    """Return the name of each feature in an envelope's observations."""
    return _layout(envelope)[1]
