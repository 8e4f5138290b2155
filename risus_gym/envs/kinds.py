"""What each environment id stands for."""

from typing import Any, NamedTuple

from risus_gym.base.names import find
from risus_gym.encoding.envelope import ADVANCED_DUEL, DUEL, PARTY, Envelope
from risus_gym.envs import ENV_IDS
from risus_gym.envs.draws import DUELS, GAUNTLETS, PARTIES, WAVES


class Kind(NamedTuple):
    """The spaces and the default fights of one environment id."""

    envelope: Envelope
    rules: dict[str, Any]  # of its default fights
    draws: int


_CLASSIC, _ADVANCED = {"system": "classic"}, {"system": "advanced"}
_NO_REST = _ADVANCED | {"pumps": True, "recover": 0, "zones": 1, "round_limit": None}

KINDS = {
    "duel": Kind(DUEL, _CLASSIC, DUELS),
    "advanced": Kind(ADVANCED_DUEL, _ADVANCED, DUELS),
    "party": Kind(PARTY, _CLASSIC, PARTIES),
    "gauntlet": Kind(PARTY | ADVANCED_DUEL | Envelope(waves=WAVES), _NO_REST, GAUNTLETS),
}


def kind_of(env_id: str) -> str:
    """The kind of fight behind an environment's id, with or without "risus_gym:" before it, or a kind's own name."""
    known = {name: kind for kind, full in ENV_IDS.items() for name in (kind, full, full.partition("/")[2])}
    return list(known.values())[find(env_id.removeprefix("risus_gym:"), list(known), "environment")]
