"""A lookup table: one side's best option in every situation of one fight, as plain JSON data."""

from typing import Any

import numpy as np

from risus_gym.analysis.solution import Solution, play_of
from risus_gym.base.errors import TooLargeError
from risus_gym.base.records import Ints, RecordArray, columns, field_names
from risus_gym.game.fight import Fight, names_of, setup_of
from risus_gym.rules.choices import meaning_of
from risus_gym.rules.options import ALWAYS_ALL_OUT
from risus_gym.rules.records import ATTACKER, BLOW, BOOST, DEFENDER, FIRST_ITEM, TALLIES, FighterState, Setup, State
from risus_gym.solver.links import spans
from risus_gym.solver.play import Play

FORMAT, VERSION = "risus-gym-lookup", 1
QUESTIONS = ("turn", "defend", "form", "contribute", "lead", "blow", "regroup")
_MAX_DECISIONS, _MAX_OPTIONS = 1_000_000, 4_000_000
# The fields of a state that `_situation` has taken account of. The first few are never part of a decision's key.
_KNOWN = {*TALLIES, "side", "item", "result", "phase", "role", "who", "cliche", "all_out", "pump", "lucky", "hits"}
_KNOWN |= {"rounds_left", "wave", "teamed", "leader", "due", "order", "fighters", "spilling", "replying"}
_KNOWN |= {"pending_double"}
_KNOWN |= {"health", "zone", "dodging", "doubled", "contributed", "acted", "hand", "dice", "uses", "before_brevet"}


def lookup_table(solution: Solution, side: int, values: bool = False) -> dict[str, Any]:
    """With `values`, it has every option's score as well. docs/lookup.md has the format."""
    fight, graph, play = solution.fight, play_of(solution).graph, play_of(solution)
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

    situations, of_node = np.unique(columns[:, varying], axis=0, return_inverse=True)
    owners, lasts, moves = _whole_options(play, nodes, of_node, step[:, 0], every=values)
    distinct, of_entry = np.unique(
        np.column_stack([step[lasts], graph.links.choice[moves]]), axis=0, return_inverse=True
    )
    options = [_option(setup_of(fight), side, *entry) for entry in distinct.tolist()]
    keys = [",".join([QUESTIONS[question], *map(str, rest)]) for question, *rest in situations.tolist()]
    scores = np.abs(side - play.move_scores(moves)).round(6)
    entries: dict[str, list[list[float]]] = {key: [] for key in keys}
    for owner, option, score in zip(owners.tolist(), of_entry.tolist(), scores.tolist(), strict=True):
        entries[keys[owner]].append([option, score])
    names = names_of(fight)
    return {
        "format": FORMAT,
        "version": VERSION,
        "scenario": fight.scenario.to_dict(),
        "side": names.sides[side],
        "fighters": [
            {
                "name": name,
                "cliches": [c.name for c in cliches],
                "weapons": [g for s, g in gear.items() if s < FIRST_ITEM],
                "items": [g for s, g in gear.items() if s >= FIRST_ITEM],
            }
            for name, cliches, gear in zip(names.fighters, names.cliches, names.gear, strict=True)
        ],
        "fields": [list(named)[i] for i in varying],
        "options": options,
        "table": {key: ranked[0] for key, ranked in entries.items()},
    } | ({"values": entries} if values else {})


def _whole_options(play: Play, nodes: Ints, situations: Ints, phases: Ints, every: bool) -> tuple[Ints, Ints, Ints]:
    """By option: its situation, the place in `nodes` of its last step, and that step's move. Better ones come first.

    The engine asks for an option in steps that share a situation. So start at the earliest, and follow the rest.
    """
    links, by_phase = play.graph.links, np.lexsort((phases, situations))
    at = by_phase[np.flatnonzero(np.diff(situations[by_phase], prepend=-1))]
    played, found = np.ones(len(at), bool), [(at[:0], at[:0], np.zeros(0, bool))]
    while len(at):
        moves, whose = spans(links.first_move, nodes[at]) if every else (play.picks[nodes[at]], np.arange(len(at)))
        if (options := len(moves) + sum(len(each[0]) for each in found)) > _MAX_OPTIONS:
            raise TooLargeError(f"This fight has at least {options:,} options, and a table can value {_MAX_OPTIONS:,}.")
        at, child = at[whose], links.target[links.first_edge[moves]]
        played = played[whose] & (play.picks[nodes[at]] == moves)
        after = np.minimum(np.searchsorted(nodes, child), len(nodes) - 1)
        goes_on = (nodes[after] == child) & (situations[after] == situations[at]) & (phases[after] > phases[at])
        found.append((at[~goes_on], moves[~goes_on], played[~goes_on]))
        at, played = after[goes_on], played[goes_on]
    lasts, moves, played = map(np.concatenate, zip(*found, strict=True))
    conceded = abs(1 - links.owner[nodes[lasts]] - play.move_scores(moves))
    order = np.lexsort((conceded, ~played))
    return situations[lasts[order]], lasts[order], moves[order]


def _situation(fight: Fight, states: RecordArray) -> dict[str, Ints]:
    """Everything that an option can depend on, without the steps of the option itself."""
    if unknown := {*field_names(State), *field_names(FighterState)} - _KNOWN:
        raise NotImplementedError(f"A lookup table's keys must be told about {unknown}.")
    setup, phase = setup_of(fight), states["phase"]
    defending = (phase <= BOOST) & (states["role"] == DEFENDER)
    heard = defending | (phase == BLOW)
    fields = {"question": np.where(phase <= BOOST, defending, phase - 1)}
    if setup.n > 2:
        fields |= {"actor": states["who"][:, ATTACKER], "target": states["who"][:, DEFENDER] * heard}
    fields |= {"attack.cliche": states["cliche"][:, 0] * heard, "attack.all_out": states["all_out"] * heard}
    fields |= {"attack.pump": states["pump"][:, 0] * heard, "attack.lucky_shot": states["lucky"][:, 0] * heard}
    fields |= {"defence.cliche": states["cliche"][:, 1] * (phase == BLOW)}
    fields |= {"hits.attacker": states["hits"][:, 0], "hits.defender": states["hits"][:, 1]}
    fields |= {"rounds_left": states["rounds_left"], "wave": states["wave"]}
    fields |= {"hits.spill": states["spilling"], "replying": states["replying"]}
    for side in range(2):
        fields |= {f"side{side}.{name}": states[name][:, side] for name in ("teamed", "leader")}
        fields[f"side{side}.legacy"] = states["pending_double"][:, side]
        fields[f"side{side}.to_ask"] = states["due"][:, side] > 0
    order_matters = setup.n > 2 or setup.rules.round_limit
    for row in range(setup.n):
        fighter, sheet = states["fighters"][:, row], setup.sheets[row]
        plain = ["health", "zone", "dodging", "doubled", "contributed"]
        if order_matters:
            plain.append("acted")
        own = {name: fighter[name] for name in plain} | {"lucky_shots": fighter["lucky"], "weapon": fighter["hand"]}
        own |= {f"dice{c}": fighter["dice"][:, c] for c in range(sheet.n_cliches)}
        own |= {f"before_brevet{c}": fighter["before_brevet"][:, c] for c in range(sheet.n_cliches)}
        own |= {f"weapon{w}.uses": fighter["uses"][:, w] for w in range(sheet.n_weapons)}
        own |= {f"item{i}.uses": fighter["uses"][:, FIRST_ITEM + i] for i in range(sheet.n_items)}
        fields |= {f"fighter{row}.{name}": values for name, values in own.items()}
        fields |= {f"order{row}": states["order"][:, row]} if order_matters else {}
    return fields


def _steps(fight: Fight, states: RecordArray) -> Ints:
    """By decision: phase, role, the target, and the cliché and all-out if they are settled or forced."""
    each, phase, role = np.arange(len(states)), states["phase"], states["role"]
    row = states["who"][each, role]
    cliche = np.where(phase == BOOST, states["cliche"][each, role], states["fighters"]["contributed"][each, row])
    all_out = states["all_out"] | (columns(setup_of(fight))["sheets"]["all_out"][row] == ALWAYS_ALL_OUT)
    return np.column_stack([phase, role, states["who"][:, DEFENDER], cliche, all_out * (role == ATTACKER)])


def _option(
    setup: Setup, side: int, phase: int, role: int, target: int, cliche: int, all_out: int, choice: int
) -> dict[str, Any]:
    action, subject, extra = meaning_of(phase, choice)
    if action in ("attack", "name", "boost"):
        cliche, all_out = (subject, extra) if action == "name" else (cliche, all_out)
        pump, lucky = (subject, extra) if action == "boost" else (0, False)
        roll = {"cliche": cliche, "pump": pump, "lucky_shot": lucky}
        if role == DEFENDER:
            return {"action": "defend", **roll}
        target = setup.rows[1 - side] + subject if action == "attack" else target
        return {"action": "attack", "target": target, "all_out": bool(all_out), **roll}
    details = {"draw": {"weapon": subject}, "use": {"item": subject - FIRST_ITEM}, "contribute": {"cliche": subject}}
    details |= {name: {"fighter": setup.rows[side] + subject} for name in ("lead", "volunteer", "assign", "drop_out")}
    return {"action": action, **details.get(action, {})}
