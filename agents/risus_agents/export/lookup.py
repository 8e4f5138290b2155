"""A lookup table: one side's best option in every situation of one fight, as plain JSON data.

It holds up to a million decisions, and with `--values` up to four million scores. Its format is `risus-gym-lookup`, at
version 1. A situation that is not listed has only one legal option, or cannot arise from the scenario's start.

Keys:
    format, version, scenario, side: what the file is, the fight, and whose options these are. A table for an opponent
        or an aim names those too, and its scores are then the aim's worth, scaled to run to 1.
    fighters: the first side's, then the second's, each with its `cliches`, `weapons` and `items`. Numbers elsewhere are
        places in these lists, and the first weapon is always bare hands.
    fields: what a situation's key is made of, which is only the things that vary in this fight.
    table: for each key, a pair of the best option's place in `options`, and the side's score from 0 to 1.
    values: only with `--values`, such a pair for every legal option, best first. Each score assumes best play
        afterwards. Among equal scores keep to the first, since an aggressor who waits for ever loses.
    options: each has an `action`, which is `attack` (with `target`, `cliche`, `all_out`, `pump` and `lucky_shot`),
        `defend`, `draw` (`weapon`), `use` (`item`), `advance`, `retreat`, `dodge`, `wait`, or a team's choice.

A field is 0 wherever it does not apply. For example, `fighter1.dice0` is the dice left in the first cliché of the
second fighter.

Fields:
    question: `turn`, `defend`, or one of a team's, which are `form` (team up?), `contribute` (which cliché?), `lead`,
        `blow` (who takes the hits?) and `regroup` (disband?).
    attack.cliche, .all_out, .pump, .lucky_shot: the attack that is being answered.
    fighterN.diceC, .health, .lucky_shots, .zone, .weapon, .dodging, .weaponW.uses, .itemI.uses: how fighter N stands.
        In classic combat `health` is 1 while it stands.
    rounds_left: with a round limit, the rounds left, counting this one.
    wave: which fight of a gauntlet this is, counting from 0.
    fighterN.before_brevetC: in a gauntlet with brevet dice and before its last fight, the dice of its own that cliché C
        had when this fight began.
    fighterN.acted: with a round limit or a party, whether its turn this round has begun.
    orderN: with a round limit or a party, who is Nth in the turn order.
    actor, target: in a party, whose turn or attack it is, and who defends.
    sideS.teamed, .leader: whether side S is a team, and who leads it.
    sideS.legacy, .to_ask: whether a doubled pool is on its way to a new team, and whether the side has a team choice
        still to come.
    fighterN.contributed, .doubled: the cliché that it brought to its team, and whether it holds a doubled pool.
    replying: with alternating turns, whether the next turn goes to the side that did not open the round.
    hits.spill: for `blow`, whether hits that the member cannot pay will go on to another.
    hits.attacker, hits.defender, defence.cliche: for `blow`, the hits still to land, and the cliché that the defender
        rolled. `attack.cliche` still holds the attacker's.
"""

from itertools import compress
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
    """Return a side's best option in every situation, or with `values` every option's score as well.

    Raises `TooLargeError` if the table would be too large to use.
    """
    fight = solution.fight
    play = play_of(solution)
    chunks = play.graph.owned_by(side) or [np.zeros(0, np.int64)]
    nodes = np.concatenate(chunks)
    if len(nodes) > _MAX_DECISIONS:
        raise TooLargeError(f"This fight has {len(nodes):,} decisions, and a table holds {_MAX_DECISIONS:,}.")

    descriptions, steps = [], []
    for states in map(play.graph.states, chunks):
        by_field = _situation(fight, states)
        descriptions.append(np.column_stack(list(by_field.values())).astype(np.int16))
        steps.append(_steps(fight, states))
    fields, keys, situation_of_node = _keys(list(by_field), np.concatenate(descriptions))
    step_of_node = np.concatenate(steps)

    situations, last_nodes, moves = _whole_options(play, nodes, situation_of_node, step_of_node[:, 0], every=values)
    last_steps = np.column_stack([step_of_node[last_nodes], play.graph.links.choice[moves]])
    distinct_steps, options = np.unique(last_steps, axis=0, return_inverse=True)
    scores = np.abs(side - play.move_scores(moves)).round(6)
    entries: dict[str, list[list[float]]] = {key: [] for key in keys}
    for situation, option, score in zip(situations.tolist(), options.tolist(), scores.tolist(), strict=True):
        entries[keys[situation]].append([option, score])

    table = {
        "format": FORMAT,
        "version": VERSION,
        "scenario": fight.scenario.to_dict(),
        "side": names_of(fight).sides[side],
        "fighters": _fighters(fight),
        "fields": fields,
        "options": [_option(setup_of(fight), side, *step) for step in distinct_steps.tolist()],
        "table": {key: ranked[0] for key, ranked in entries.items()},
    }
    if values:
        table["values"] = entries
    return table


def _keys(fields: list[str], descriptions: Ints) -> tuple[list[str], list[str], Ints]:
    """Return the fields that vary in this fight, the key of each distinct situation, and each row's situation."""
    varies = (descriptions != descriptions[:1]).any(axis=0)
    varies[0] = True  # every key starts with the question
    situations, situation_of_row = np.unique(descriptions[:, varies], axis=0, return_inverse=True)
    keys = [",".join([QUESTIONS[question], *map(str, rest)]) for question, *rest in situations.tolist()]
    return list(compress(fields, varies)), keys, situation_of_row


def _fighters(fight: Fight) -> list[dict[str, Any]]:
    names = names_of(fight)
    return [
        {
            "name": name,
            "cliches": [cliche.name for cliche in cliches],
            "weapons": [thing for slot, thing in gear.items() if slot < FIRST_ITEM],
            "items": [thing for slot, thing in gear.items() if slot >= FIRST_ITEM],
        }
        for name, cliches, gear in zip(names.fighters, names.cliches, names.gear, strict=True)
    ]


def _whole_options(play: Play, nodes: Ints, situations: Ints, phases: Ints, every: bool) -> tuple[Ints, Ints, Ints]:
    """By option: its situation, the place in `nodes` of its last step, and that step's move. Better ones come first.

    The engine asks for an option in steps that share a situation. So start at the earliest, and follow the rest.
    """
    links = play.graph.links
    by_phase = np.lexsort((phases, situations))
    is_earliest = np.diff(situations[by_phase], prepend=-1) != 0
    at = by_phase[is_earliest]
    played = np.ones(len(at), bool)  # whether best play takes every step so far
    finished = [(at[:0], at[:0], played[:0])]
    while len(at):
        if every:
            moves, whose = spans(links.first_move, nodes[at])
            at, played = at[whose], played[whose]
        else:
            moves = play.picks[nodes[at]]
        options = len(moves) + sum(len(lasts) for lasts, _, _ in finished)
        if options > _MAX_OPTIONS:
            raise TooLargeError(f"This fight has at least {options:,} options, and a table can value {_MAX_OPTIONS:,}.")
        played = played & (play.picks[nodes[at]] == moves)
        child = links.target[links.first_edge[moves]]
        after = np.minimum(np.searchsorted(nodes, child), len(nodes) - 1)
        goes_on = (nodes[after] == child) & (situations[after] == situations[at]) & (phases[after] > phases[at])
        finished.append((at[~goes_on], moves[~goes_on], played[~goes_on]))
        at, played = after[goes_on], played[goes_on]
    lasts, moves, played = map(np.concatenate, zip(*finished, strict=True))
    conceded = abs(1 - links.owner[nodes[lasts]] - play.move_scores(moves))
    order = np.lexsort((conceded, ~played))
    return situations[lasts[order]], lasts[order], moves[order]


def _situation(fight: Fight, states: RecordArray) -> dict[str, Ints]:
    """Everything that an option can depend on, without the steps of the option itself."""
    if unknown := {*field_names(State), *field_names(FighterState)} - _KNOWN:
        raise NotImplementedError(f"A lookup table's keys must be told about {unknown}.")
    setup = setup_of(fight)
    phase = states["phase"]
    defending = (phase <= BOOST) & (states["role"] == DEFENDER)
    attack_is_known = defending | (phase == BLOW)
    fields = {"question": np.where(phase <= BOOST, defending, phase - 1)}
    if setup.n > 2:
        fields["actor"] = states["who"][:, ATTACKER]
        fields["target"] = np.where(attack_is_known, states["who"][:, DEFENDER], 0)
    fields |= {
        "attack.cliche": np.where(attack_is_known, states["cliche"][:, ATTACKER], 0),
        "attack.all_out": np.where(attack_is_known, states["all_out"], 0),
        "attack.pump": np.where(attack_is_known, states["pump"][:, ATTACKER], 0),
        "attack.lucky_shot": np.where(attack_is_known, states["lucky"][:, ATTACKER], 0),
        "defence.cliche": np.where(phase == BLOW, states["cliche"][:, DEFENDER], 0),
        "hits.attacker": states["hits"][:, ATTACKER],
        "hits.defender": states["hits"][:, DEFENDER],
        "rounds_left": states["rounds_left"],
        "wave": states["wave"],
        "hits.spill": states["spilling"],
        "replying": states["replying"],
    }
    for side in range(2):
        fields |= {f"side{side}.{name}": states[name][:, side] for name in ("teamed", "leader")}
        fields[f"side{side}.legacy"] = states["pending_double"][:, side]
        fields[f"side{side}.to_ask"] = states["due"][:, side] > 0
    order_matters = setup.n > 2 or setup.rules.round_limit
    for row in range(setup.n):
        fighter = states["fighters"][:, row]
        sheet = setup.sheets[row]
        plain = ["health", "zone", "dodging", "doubled", "contributed"]
        if order_matters:
            plain.append("acted")
        own = {name: fighter[name] for name in plain} | {"lucky_shots": fighter["lucky"], "weapon": fighter["hand"]}
        own |= {f"dice{c}": fighter["dice"][:, c] for c in range(sheet.n_cliches)}
        own |= {f"before_brevet{c}": fighter["before_brevet"][:, c] for c in range(sheet.n_cliches)}
        own |= {f"weapon{w}.uses": fighter["uses"][:, w] for w in range(sheet.n_weapons)}
        own |= {f"item{i}.uses": fighter["uses"][:, FIRST_ITEM + i] for i in range(sheet.n_items)}
        fields |= {f"fighter{row}.{name}": values for name, values in own.items()}
        if order_matters:
            fields[f"order{row}"] = states["order"][:, row]
    return fields


def _steps(fight: Fight, states: RecordArray) -> Ints:
    """By decision: phase, role, the target, and the cliché and all-out if they are settled or forced."""
    each = np.arange(len(states))
    phase = states["phase"]
    role = states["role"]
    row = states["who"][each, role]
    cliche = np.where(phase == BOOST, states["cliche"][each, role], states["fighters"]["contributed"][each, row])
    all_out = states["all_out"] | (columns(setup_of(fight))["sheets"]["all_out"][row] == ALWAYS_ALL_OUT)
    return np.column_stack([phase, role, states["who"][:, DEFENDER], cliche, np.where(role == ATTACKER, all_out, 0)])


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
