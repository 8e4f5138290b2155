"""What never changes in an environment's fights, for variants of the step that are quicker than the general one."""

import numpy as np

from risus_gym.base.limits import MAX_FIGHTERS
from risus_gym.base.records import Record, RecordArray
from risus_gym.encoding.actions import action_map
from risus_gym.encoding.envelope import Envelope
from risus_gym.encoding.features import feature_places
from risus_gym.envs.draws import Sampling
from risus_gym.envs.stepping import Settings
from risus_gym.jit.constants import NO_CONSTANTS, Constants, broken_constants, constants
from risus_gym.rules.options import ADVANCED, CLASSIC, SWITCHES, RuleCodes
from risus_gym.rules.records import ClicheSetup, FighterSetup, FighterState, Setup, State, is_advanced

_ONE_WAVE = constants(Setup, waves=1) | constants(FighterSetup, wave=0) | constants(State, wave=0)
_CLASSIC = constants(RuleCodes, system=CLASSIC) | constants(FighterState, dodging=0)
_CLASSIC |= constants(Setup, most_weapons=0, most_items=0)
_DUEL = _ONE_WAVE | constants(Setup, n=2, rows=(0, 1, 2)) | constants(State, teamed=0, spilling=0)
_DUEL |= constants(FighterState, doubled=0)


def duel_constants(setup: Setup) -> Constants:
    """Return what is the same in every classic duel, or in every advanced one. Any other fight has no constants."""
    if setup.n != 2:
        return NO_CONSTANTS
    return _DUEL | (constants(RuleCodes, system=ADVANCED) if is_advanced(setup) else _CLASSIC)


def default_constants(blank: Setup, sampling: Sampling, envelope: Envelope) -> Constants:
    """Return what is the same in all of an environment's default fights, which are drawn into the `blank` setup."""

    def as_in(record: Record, *fields: str) -> Constants:
        return constants(type(record), **{field: getattr(record, field) for field in fields})

    known = duel_constants(blank) | _ONE_WAVE | as_in(blank.rules, *SWITCHES, "dice_rule")
    known |= as_in(blank, "first", "ordered", "most_cliches", "most_weapons", "most_items")
    known |= as_in(sampling, "kind", "vary_zones", "vary_round_limit")
    known |= constants(FighterSetup, all_out=blank.rules.all_out) | constants(
        ClicheSetup, sides=6, double_pump=0, bonus=0, without_tools=0
    )
    known |= constants(Settings, looks_up=0, places=feature_places(envelope), actions=action_map(envelope))
    return known if is_advanced(blank) else known | _CLASSIC | constants(State, rounds_left=0)


def check_constants(known: Constants, setups: RecordArray, states: RecordArray) -> None:
    """Raise `AssertionError` if any of these fights has a field that differs from its constant.

    A variant of the step never reads such a field, so it would play another game than the one that was drawn.
    """
    is_present = np.arange(MAX_FIGHTERS) < setups["n"][:, None]
    sheets = setups["sheets"][is_present]
    records = {
        Setup: setups,
        RuleCodes: setups["rules"],
        FighterSetup: sheets,
        ClicheSetup: sheets["cliches"][sheets["cliches"]["rating"] > 0],
        State: states,
        FighterState: states["fighters"][is_present],
    }
    broken = [field for kind, each in records.items() for field in broken_constants(known, kind, each)]
    if broken:
        raise AssertionError(f"These fields vary, so take them out of envs/constants.py: {', '.join(broken)}.")
