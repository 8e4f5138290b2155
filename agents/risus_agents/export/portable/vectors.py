"""Test vectors: decisions of every kind, with each step from their JSON to the chance of each move.

The format of `vectors.json` is `risus-gym-vectors`, at version 1. For each combat system it has 100 `vectors`, or as
many as `--vectors` says, and a fifth as many `playthroughs`. It also gives the default `rules`, the `levels`, the
`temperaments`, the figures that weigh moves as `sense`, and the names of the `columns`. For an NPC with an aim,
`purposes` has the names of those who are `protected` and `hunted`, which two columns of a fighter mark.

A vector has:
    moves: the legal moves, as `networks/npc/moves.py` lists them.
    inputs: the fight and each move as rows of numbers, from `facts.py` and `fighters.py` in that folder. A port should
        agree to 0.0001.
    prospects: what the network makes of those, in `js/network.mjs` or as ONNX. A port should agree to 0.002.
    preferences, chances: the result of the vector's `temperament` and `level`, in `js/weighing.mjs`. A port should
        agree to 0.002 and to 0.01. A move that is ruled out has a preference of null.

Our tests hold Node and ONNX Runtime to those figures, on 500 vectors of each system.
"""

import math
from collections.abc import Iterator
from itertools import islice
from random import Random

import numpy as np

from risus_agents.export.portable.plain import Plain, plain_move, plain_state
from risus_agents.networks.npc.agent import weigh_moves
from risus_agents.networks.npc.facts import describe
from risus_agents.networks.npc.fighters import is_defending
from risus_agents.networks.npc.moves import moves_in
from risus_agents.networks.npc.network import NpcNetwork
from risus_agents.networks.npc.purpose import Purpose
from risus_agents.training.wide_fights import WideFights
from risus_gym.base.records import Floats, stack, view
from risus_gym.game.levels import LEVELS
from risus_gym.game.sense import chances_of
from risus_gym.game.temperaments import TEMPERAMENTS, blend
from risus_gym.rules.choices import each_of
from risus_gym.rules.faces import new_roller, roll
from risus_gym.rules.records import CLICHE, OVER, Setup, Situations, State, is_choice, is_declaring
from risus_gym.rules.steps import apply_choice, apply_roll, begin, legal
from risus_gym.rules.turns import proceed

_LONGEST = 60  # steps of one fight
_TAKEN = 0.3  # the share of decisions that become vectors
_MOST_MOVES = 40  # in one vector, so that the file stays small


def _decisions(system: str, rng: Random) -> Iterator[tuple[Setup, State]]:
    """From haphazard play of widely drawn fights, without end. The first choice is favoured, as it is to attack."""
    draws = WideFights(system, 0, every_rule=True)
    roller = new_roller(0)
    while True:
        setup = draws.draw()
        state = State()
        begin(setup, state)
        for _ in range(_LONGEST):
            proceed(setup, state)
            if state.phase == OVER:
                break
            if not is_choice(state):
                apply_roll(setup, state, *roll(setup, state, roller))
                continue
            begins_a_move = not is_declaring(state) or (is_defending(state) and state.phase == CLICHE)
            if begins_a_move and rng.random() < _TAKEN:
                state.quiet_rounds = 0  # which a plain state does not tell
                yield setup, state.copy()
            choices = each_of(legal(setup, state))
            apply_choice(setup, state, choices[0] if rng.random() < 0.4 else rng.choice(choices))


def _named_at_random(setup: Setup, purpose: Purpose | None, rng: Random) -> dict[int, str]:
    """Give some rows the names in an NPC's purpose, and mark them in the setup as that purpose would."""
    if not purpose:
        return {}
    names = dict(zip(rng.sample(range(setup.n), setup.n), [*purpose.protected, *purpose.hunted], strict=False))
    for row in range(setup.n):
        setup.sheets[row].protected = names.get(row) in purpose.protected
        setup.sheets[row].hunted = names.get(row) in purpose.hunted
    return names


def _listed(numbers: Floats) -> object:
    return numbers.astype(float).round(5).tolist()


def _vectors(network: NpcNetwork) -> Iterator[Plain]:
    rng = Random(0)
    for setup, state in _decisions(network.system, rng):
        names = _named_at_random(setup, network.purpose, rng)
        decision = Situations(stack([setup]), np.zeros(1, np.int64), stack([state]))
        moves = moves_in(decision)
        if not 1 < len(moves.decision) <= _MOST_MOVES:
            continue
        inputs = describe(decision, moves)
        prospects = network.prospects(inputs)
        level = rng.choice(list(LEVELS))
        temperament = rng.sample(list(TEMPERAMENTS), rng.choice((0, 1, 1, 2)))
        (wanted,), (thrifty,) = weigh_moves(decision, moves, prospects, blend(temperament), bool(network.purpose))
        tables = {"fight": inputs.fights, "fighters": inputs.fighters, "cliches": inputs.cliches, "moves": inputs.moves}
        plain = plain_state(setup, state)
        for row, name in names.items():
            plain["fighters"][row]["name"] = name
        yield {
            "state": plain,
            "moves": [
                plain_move(setup, view(State, moves.last_state, move), choice)
                for move, choice in enumerate(moves.last_choice.tolist())
            ],
            "inputs": {name: _listed(table) for name, table in tables.items()}
            | {"group_of": inputs.group_of.tolist(), "fighter_of": inputs.fighter_of.tolist()},
            "prospects": _listed(np.column_stack(prospects)),
            "temperament": " ".join(temperament),
            "preferences": [round(each, 5) if math.isfinite(each) else None for each in wanted.tolist()],
            "level": level,
            "chances": _listed(chances_of(wanted, thrifty, LEVELS[level])),
        }


def vectors_of(network: NpcNetwork, count: int) -> list[Plain]:
    """Return so many test vectors for a network. They are the same every time."""
    return list(islice(_vectors(network), count))
