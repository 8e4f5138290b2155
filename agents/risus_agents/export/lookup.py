"""A lookup table: one side's best option in every situation of one fight, as plain JSON data."""

from typing import Any

import numpy as np

from risus_gym.analysis.solution import Solution
from risus_gym.base.errors import TooLargeError
from risus_gym.game.fight import Fight
from risus_gym.rules import records as r
from risus_gym.rules.records import Array

FORMAT, VERSION = "risus-gym-lookup", 1
QUESTIONS = ("turn", "defend", "form", "contribute", "lead", "blow", "regroup")
_MAX_DECISIONS = 1_000_000


def lookup_table(solution: Solution, side: int) -> dict[str, Any]:
    """docs/npcs.md has the format."""
    fight, graph, play = solution.fight, solution._graph, solution._play
    chunks = graph.owned_by(side) or [np.zeros(0, np.int64)]
    nodes = np.concatenate(chunks)
    if len(nodes) > _MAX_DECISIONS:
        raise TooLargeError(f"This fight has {len(nodes):,} decisions, and a table holds {_MAX_DECISIONS:,}.")
    parts, steps = [], []
    for states in map(graph.states, chunks):
        named = _situation(fight, states)
        parts.append(np.column_stack(list(named.values())).astype(np.int16))
        steps.append(_steps(fight, states))
    columns, step = np.concatenate(parts), np.concatenate(steps)
    varying = [0, *(1 + np.flatnonzero((columns[:, 1:] != columns[:1, 1:]).any(axis=0))).tolist()]

    # The engine asks for an option in steps that share a situation. Start at the earliest, and follow the rest.
    situations, of_node = np.unique(columns[:, varying], axis=0, return_inverse=True)
    by_phase = np.lexsort((step[:, 0], of_node))
    starts = by_phase[np.flatnonzero(np.diff(of_node[by_phase], prepend=-1))]
    picks, links, last = play.picks[nodes], graph.links, starts
    for _ in range(2):
        child = links.target[links.first_edge[picks[last]]]
        after = np.minimum(np.searchsorted(nodes, child), len(nodes) - 1)
        goes_on = (nodes[after] == child) & (of_node[after] == of_node[last]) & (step[after, 0] > step[last, 0])
        last = np.where(goes_on, after, last)
    distinct, of_entry = np.unique(
        np.column_stack([step[last], links.choice[picks[last]]]), axis=0, return_inverse=True
    )

    scores = np.abs(side - play.scores(nodes[starts])).round(6).tolist()
    keys = [",".join([QUESTIONS[values[0]], *map(str, values[1:])]) for values in situations.tolist()]
    options = [_option(fight, side, *entry) for entry in distinct.tolist()]
    cast = fight._cast
    return {
        "format": FORMAT,
        "version": VERSION,
        "scenario": fight.scenario.to_dict(),
        "side": cast.sides[side],
        "fighters": [
            {
                "name": name,
                "cliches": [c.name for c in cliches],
                "weapons": [g for s, g in gear.items() if s < r.FIRST_ITEM],
                "items": [g for s, g in gear.items() if s >= r.FIRST_ITEM],
            }
            for name, cliches, gear in zip(cast.names, cast.cliches, cast.gear, strict=True)
        ],
        "fields": [list(named)[i] for i in varying],
        "options": options,
        "table": {key: [option, score] for key, option, score in zip(keys, of_entry.tolist(), scores, strict=True)},
    }


def _situation(fight: Fight, states: Array) -> dict[str, Array]:
    """Everything that an option can depend on, without the steps of the option itself."""
    setup, phase = fight._setup, states["phase"]
    defending = (phase <= r.BOOST) & (states["role"] == r.DEFENDER)
    heard = defending | (phase == r.BLOW)
    fields = {"question": np.where(phase <= r.BOOST, defending, phase - 1)}
    if setup["n"] > 2:
        fields |= {"actor": states["who"][:, r.ATTACKER], "target": states["who"][:, r.DEFENDER] * heard}
    fields |= {"attack.cliche": states["cliche"][:, 0] * heard, "attack.all_out": states["all_out"] * heard}
    fields |= {"attack.pump": states["pump"][:, 0] * heard, "attack.lucky_shot": states["lucky"][:, 0] * heard}
    fields |= {"defence.cliche": states["cliche"][:, 1] * (phase == r.BLOW)}
    fields |= {"hits.attacker": states["hits"][:, 0], "hits.defender": states["hits"][:, 1]}
    fields |= {"rounds_left": states["rounds_left"], "wave": states["wave"]}
    for side in range(2):
        fields |= {f"side{side}.{name}": states[name][:, side] for name in ("teamed", "leader", "legacy")}
        fields[f"side{side}.to_ask"] = states["due"][:, side] > 0
    order_matters = setup["n"] > 2 or setup["round_limit"]
    for row in range(setup["n"]):
        fighter, sheet = states["fighters"][:, row], setup["fighters"][row]
        plain = ["health", "zone", "dodging", "doubled", "contributed", *["acted"] * bool(order_matters)]
        own = {name: fighter[name] for name in plain} | {"lucky_shots": fighter["lucky"], "weapon": fighter["hand"]}
        own |= {f"dice{c}": fighter["dice"][:, c] for c in range(sheet["n_cliches"])}
        own |= {f"weapon{w}.uses": fighter["uses"][:, w] for w in range(sheet["n_weapons"])}
        own |= {f"item{i}.uses": fighter["uses"][:, r.FIRST_ITEM + i] for i in range(sheet["n_items"])}
        fields |= {f"fighter{row}.{name}": values for name, values in own.items()}
        fields |= {f"order{row}": states["order"][:, row]} if order_matters else {}
    return fields


def _steps(fight: Fight, states: Array) -> Array:
    """By decision: phase, role, who decides, the target, and the cliché and all-out if they are settled or forced."""
    each, phase, role = np.arange(len(states)), states["phase"], states["role"]
    row = states["who"][each, role]
    cliche = np.where(phase == r.BOOST, states["cliche"][each, role], states["fighters"]["contributed"][each, row])
    all_out = states["all_out"] | (fight._setup["fighters"]["all_out"][row] == r.ALWAYS)
    return np.column_stack([phase, role, row, states["who"][:, r.DEFENDER], cliche, all_out * (role == r.ATTACKER)])


def _option(
    fight: Fight, side: int, phase: int, role: int, row: int, target: int, cliche: int, all_out: int, choice: int
) -> dict[str, Any]:
    first, enemy = (int(fight._setup["rows"][each]) for each in (side, 1 - side))
    if phase == r.TURN and choice >= r.DRAW:
        if choice >= r.ADVANCE:
            return {"action": ("advance", "retreat", "dodge", "wait")[choice - r.ADVANCE]}
        return (
            {"action": "draw", "weapon": choice - r.DRAW}
            if choice < r.USE
            else {"action": "use", "item": choice - r.USE}
        )
    if phase <= r.BOOST:
        cliche, all_out = divmod(choice, 2) if phase == r.CLICHE else (cliche, all_out)
        pump, lucky = divmod(choice, 2) if phase == r.BOOST else (0, 0)
        roll = {"cliche": cliche, "pump": pump, "lucky_shot": bool(lucky)}
        if role == r.DEFENDER:
            return {"action": "defend", **roll}
        return {
            "action": "attack",
            "target": enemy + choice if phase == r.TURN else target,
            "all_out": bool(all_out),
            **roll,
        }
    if phase == r.REGROUP and choice >= r.DROP_OUT:
        return {"action": "drop_out", "fighter": first + choice - r.DROP_OUT}
    team_options: dict[int, dict[str, Any]] = {
        r.FORM: {"action": "fight_apart" if choice else "team_up"},
        r.CONTRIBUTE: {"action": "contribute", "cliche": choice},
        r.LEAD: {"action": "lead", "fighter": first + choice},
        r.BLOW: {"action": "volunteer" if choice & 1 else "assign", "fighter": first + choice // 2},
        r.REGROUP: {"action": "disband" if choice else "stay_together"},
    }
    return team_options[phase]
