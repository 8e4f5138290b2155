"""The solver's keys lose nothing of any state that play reaches."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from any_rules import any_rules
from risus_gym import Fight
from risus_gym.game.fight import setup_of
from risus_gym.rules.choices import each_of
from risus_gym.rules.faces import roll
from risus_gym.rules.records import OVER, TALLIES, State
from risus_gym.rules.steps import apply_choice, apply_roll, begin, settle
from risus_gym.rules.tables import scratch
from risus_gym.solver.keys import key_layout, pack, unpack
from support import armed, party

POTION = {"items": [{"name": "potion", "heals": "1d6"}]}
GRENADES = {"weapons": [{"name": "grenade", "damage": "1d6", "reach": 1, "uses": 2}]}
FIGHTERS = st.sampled_from(
    [
        3,
        {"cliches": "A (3), B [2]", "inappropriate": ["B"], "lucky_shots": 2},
        armed(2, 6, **POTION),
        armed(3) | GRENADES,
    ]
)
SIDES = st.sampled_from([(1, 1), (2, 1), (1, 2)]).flatmap(
    lambda sizes: st.tuples(*(st.lists(FIGHTERS, min_size=size, max_size=size) for size in sizes))
)
NEXT_WAVE = st.sampled_from([[], [{"cliches": 2, "wave": 2}]])


@settings(derandomize=True, deadline=None, max_examples=100)
@given(SIDES, NEXT_WAVE, any_rules(), st.integers(0, 2**32))
def test_keys_round_trip_on_random_play(sides, next_wave, rules, seed):
    setup = setup_of(Fight(party(sides[0], sides[1] + next_wave * (len(sides[0] + sides[1]) == 2), **rules)))
    rng, state, unpacked = np.random.default_rng(seed), State(), State()
    roller = scratch.seeded(rng)
    begin(setup, state)
    settle(setup, state)
    layout = key_layout(setup, state)
    for _ in range(200):
        choices = settle(setup, state)
        unpack(setup, layout, *pack(layout, state), unpacked)
        for tally in TALLIES:
            setattr(unpacked, tally, getattr(state, tally))
        assert unpacked == state
        if state.phase == OVER:
            break
        if choices:
            apply_choice(setup, state, int(rng.choice(each_of(choices))))
        else:
            apply_roll(setup, state, *roll(setup, state, roller))
