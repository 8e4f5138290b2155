"""The greatest value that each field of a state can take in a given fight, which says how many bits a key needs."""

from typing import Any

import numpy as np

from risus_gym.base.limits import MAX_FIGHTERS, MAX_POOL
from risus_gym.base.records import Record, columns, field_names
from risus_gym.rules.fighters import teaming_of
from risus_gym.rules.options import NEVER_TEAMS
from risus_gym.rules.pools import TRIPLE
from risus_gym.rules.records import OVER, REGROUP, TALLIES, WIN, FighterState, Setup, State, is_advanced


def _greatest(kind: type[Record], record: Any, **bounds: Any) -> None:
    """A new field of the state must be given its bound here. 0 means that the field never changes."""
    if missing := set(field_names(kind)) - set(bounds):
        raise NotImplementedError(f"solver/bounds.py must say how large {kind.__name__}'s {missing} can be.")
    for field, bound in bounds.items():
        record[field] = bound


def _may_team_up(setup: Setup, side: int) -> bool:
    waves = [setup.sheets[row].wave for row in range(setup.rows[side], setup.rows[side + 1])]
    has_allies = len(set(waves)) < len(waves)
    is_allowed = any(teaming_of(setup, side, wave) != NEVER_TEAMS for wave in range(setup.waves))
    return has_allies and is_allowed and not is_advanced(setup)


def greatest_state(setup: Setup) -> State:
    """A state in which every field holds its bound."""
    top = State()
    sheets = columns(setup)["sheets"][: setup.n]
    advanced = is_advanced(setup)
    teams = np.array([_may_team_up(setup, side) for side in range(2)])
    last_row = setup.n - 1
    dice_change = not advanced or setup.rules.pumps or setup.waves > 1
    order_changes = advanced or setup.waves > 1
    _greatest(
        State,
        columns(top),
        **dict.fromkeys(TALLIES, 0),
        phase=OVER,
        side=1,
        role=1,
        all_out=1,
        who=last_row,
        cliche=setup.most_cliches - 1,
        pump=sheets["cliches"]["rating"].max() - 1 if setup.rules.pumps else 0,
        lucky=sheets["lucky"].any(),
        hits=TRIPLE * MAX_POOL,
        spilling=teams.any(),
        replying=setup.n > 2 and not advanced,
        item=max(0, setup.most_items - 1),
        result=WIN,
        rounds_left=setup.rules.round_limit,
        wave=setup.waves - 1,
        teamed=teams,
        leader=np.where(teams, last_row, 0),
        due=np.where(teams, REGROUP, 0),
        pending_double=teams,
        order=np.where(np.arange(MAX_FIGHTERS) < setup.n, last_row, 0) if order_changes else 0,
        fighters=0,
    )
    brevet_gauntlet = setup.rules.brevet and setup.waves > 1
    for sheet, fighter in zip(sheets, columns(top)["fighters"], strict=False):
        _greatest(
            FighterState,
            fighter,
            health=sheet["max_health"],
            acted=1,
            lucky=sheet["lucky"],
            zone=setup.rules.zones - 1,
            hand=max(0, sheet["n_weapons"] - 1),
            dodging=advanced,
            doubled=teams[sheet["side"]] or columns(setup)["sheets"]["now"]["doubled"].any(),
            contributed=sheet["n_cliches"] - 1 if teams[sheet["side"]] else 0,
            dice=sheet["cliches"]["rating"] if dice_change else 0,
            uses=sheet["gear"]["uses"],
            before_brevet=sheet["cliches"]["rating"] if brevet_gauntlet and sheet["side"] == 0 else 0,
        )
    return top
