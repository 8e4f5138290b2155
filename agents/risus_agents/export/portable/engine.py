"""The compiled rules that `npc.mjs` runs on, and what it has to know of their records and codes."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import numpy as np

from risus_agents.export.portable.plain import PHASES, ROLLS, Plain
from risus_agents.networks.npc import agent  # noqa: F401  (it imports the NPC's kernels)
from risus_agents.networks.npc.fighters import front_of
from risus_agents.networks.npc.network import FACT_RECORDS
from risus_gym.base import limits
from risus_gym.base.records import dtype_of
from risus_gym.jit.kernel import EXPORTS, functions_of
from risus_gym.jit.shipped import WasmModule
from risus_gym.rules import records
from risus_gym.rules.choices import MAX_CHOICES, WAIT, meaning_of
from risus_gym.rules.faces import Roller, roll, score_faces, score_so_far
from risus_gym.rules.fighters import count_standing
from risus_gym.rules.harm import counted_hits, gear_to_roll
from risus_gym.rules.options import SWITCHES
from risus_gym.rules.pools import declared_pool
from risus_gym.rules.records import REGROUP, TURN, Setup, State, copy_state
from risus_gym.rules.scores import Scoring, scoring_of
from risus_gym.rules.setup import make_leader, sum_up
from risus_gym.rules.steps import apply_choice, apply_roll, begin
from risus_gym.rules.teams import has_contributed
from risus_gym.rules.turns import pass_phase, proceed
from risus_gym.scenario.dice import SIZES, UNARMED
from risus_gym.scenario.rules import TEAMING, Rules
from risus_gym.tactics.drastic import is_drastic

_CALLED: list[Callable[..., Any]] = [
    *(sum_up, make_leader, begin, pass_phase, proceed, copy_state, apply_choice, roll, apply_roll),
    *(declared_pool, scoring_of, score_faces, score_so_far, counted_hits, gear_to_roll),
    *(front_of, has_contributed, count_standing, is_drastic),
]
RULES = WasmModule(Path(__file__).with_name("rules.wasm"), _CALLED + functions_of(EXPORTS), inside_pyodide=False)

_CODES = ("ATTACKER", "DEFENDER", "NOBODY", "OVER", "WIN", "BARE_HANDS", "FIRST_ITEM")
_LIMITS = (
    *("cliches", "dice", "sides", "lucky_shots", "bonus_dice", "fighters", "per_side", "health"),
    *("weapons", "items", "uses", "zones", "rounds", "dice_terms"),
)
_GREATEST_AMOUNT = limits.MAX_DICE_TERMS * limits.MAX_DICE * limits.MAX_SIDES + limits.MAX_HEALTH


def _layout(dtype: np.dtype[Any]) -> Plain:
    """A record's fields, an array's item and length, or the name that JavaScript's DataView has for a number."""
    if dtype.fields:
        fields = {name: _layout(field[0]) | {"offset": field[1]} for name, field in dtype.fields.items()}
        return {"size": dtype.itemsize, "fields": fields}
    if dtype.shape:
        return {"size": dtype.itemsize, "item": _layout(dtype.base), "length": dtype.shape[0]}
    return {"size": dtype.itemsize, "number": "BigInt64" if dtype == np.int64 else dtype.name.title()}


def _codes_of(option: str) -> dict[str, int]:
    words = get_args(Rules.model_fields[option].annotation) or ("false", "true")
    return {word: code for code, word in enumerate(words)}


def engine_data() -> Plain:
    """Return the compiled rules and their description, as JSON data."""
    layouts = {kind.__name__: _layout(dtype_of(kind)) for kind in (Setup, State, Roller, *FACT_RECORDS.values())}
    meanings = [
        [meaning_of(phase, choice) for choice in range(WAIT + 1 if phase == TURN else MAX_CHOICES)]
        for phase in range(REGROUP + 1)
    ]
    return {
        "codes": {name: getattr(records, name) for name in _CODES},
        "limits": {name: getattr(limits, f"MAX_{name.upper()}") for name in _LIMITS}
        | {"amount": _GREATEST_AMOUNT, "hits": limits.MAX_POOL},
        "phases": PHASES,
        "rolls": ROLLS,
        "meanings": meanings,
        "switches": SWITCHES,
        "scoring_fields": len(Scoring._fields),
        "options": {option: _codes_of(option) for option in SWITCHES}
        | {"teams": {word: code for code, word in enumerate(TEAMING)}},
        "sizes": SIZES,
        "unarmed": UNARMED,
        "layouts": layouts | {"Int64": _layout(np.dtype(np.int64)), "Float64": _layout(np.dtype(np.float64))},
        "wasm": base64.b64encode(RULES.path.read_bytes()).decode(),
    }
