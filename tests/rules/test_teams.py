"""The team rulings, and gear."""

import json

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from risus_gym import Fight, advise, solve
from risus_gym.envs import ENV_IDS
from risus_gym.game.fight import setup_of, state_of
from risus_gym.game.hands import hands
from risus_gym.rules.choices import each_of, volunteers
from risus_gym.rules.faces import new_roller, roll
from risus_gym.rules.fighters import count_standing, rows_of, side_of
from risus_gym.rules.records import BLOW, EXCHANGE, OVER, TURN, State, is_choice
from risus_gym.rules.steps import apply_choice, apply_roll, begin, legal
from risus_gym.rules.turns import proceed
from risus_gym.scenario.rules import FIRST_RULINGS
from support import DATA, after, dice_of, duel, party

CASES = json.loads((DATA / "parties.json").read_text())["cases"]
SIDES = st.lists(st.integers(1, 5), min_size=1, max_size=4)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_known_answers(case):
    assert solve(case["scenario"]).score() == pytest.approx(case["score"], abs=2e-6)


def percent(fight):
    return round(100 * solve(fight).score(), 1)


def test_the_order_of_typing_decides_a_fight_only_with_listed_turns():
    assert [percent(party(ours, [5], **FIRST_RULINGS)) for ours in ([3, 1], [1, 3])] == [69.9, 38.4]
    assert [percent(party(ours, [5])) for ours in ([3, 1], [1, 3])] == [35.8, 35.8]


def test_all_out_hits_vanish_into_helpers_only_if_one_member_takes_them_all():
    assert round(percent(party([2] * 4, [10], **FIRST_RULINGS))) == 86
    assert round(percent(party([2] * 4, [10]))) == 45


def random_play(fight, seed):
    """Each state of a fight that is played at random, with the choice that is made in it."""
    setup, state, rng, roller = setup_of(Fight(fight)), State(), np.random.default_rng(seed), new_roller(seed)
    begin(setup, state)
    proceed(setup, state)
    while state.phase != OVER:
        choice = int(rng.choice(each_of(legal(setup, state)))) if is_choice(state) else None
        before = state.copy()
        apply_roll(setup, state, *roll(setup, state, roller)) if choice is None else apply_choice(setup, state, choice)
        yield setup, before, choice, state.copy()
        proceed(setup, state)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(SIDES, SIDES, st.integers(0, 2**32))
def test_no_all_out_hit_on_a_team_goes_unpaid_while_a_member_stands(ours, theirs, seed):
    owed = {}
    for setup, before, choice, now in random_play(party(ours, theirs, all_out="always"), seed):
        if before.phase == EXCHANGE:
            owed = {side_of(setup, row): hits for row, hits in zip(now.who, now.hits, strict=True)}
            owed = {side: hits for side, hits in owed.items() if now.teamed[side]}
        elif before.phase == BLOW:
            lost = sum(was.dice[0] - left.dice[0] for was, left in zip(before.fighters, now.fighters, strict=True))
            owed[before.side] -= min(lost, owed[before.side])
            assert not (volunteers(choice) and owed[before.side])
            if not count_standing(setup, now, before.side):
                owed[before.side] = 0
        else:
            assert not any(owed.values())


@settings(derandomize=True, deadline=None, max_examples=150)
@given(SIDES, SIDES, st.sampled_from([{}, {"first": "U"}, {"aggressor": "Blues"}]), st.integers(0, 2**32))
def test_no_side_acts_twice_running_while_the_other_has_someone_left(ours, theirs, opening, seed):
    last = None
    for setup, state, _, _ in random_play(party(ours, theirs) | opening, seed):
        if state.phase == TURN:
            others = [state.fighters[row] for row in range(*rows_of(setup, 1 - state.side))]
            assert last != (state.round, state.side) or not any(each.health and not each.acted for each in others)
            last = state.round, state.side


def test_the_first_fighter_goes_to_the_head_of_its_side():
    position, turns = after(party([9, 9, 9], [9, 9], all_out="never") | {"first": "C"}, "fight apart"), []
    while len(turns) < 7:
        turns += [position.prompt[0]] * (state_of(position).phase == TURN)
        position = position.roll(0) if position.side is None else position.options[0].after
    assert "".join(turns) == "CUAVBCU"


def test_a_pool_is_halved_and_then_gains_its_bonus_but_hits_come_off_the_rating():
    viking = {"cliches": 5, "without_tools": ["Fighter"], "bonus_dice": {"Fighter": 2}, "lucky_shots": 1}
    attack = "attack with Fighter, pumping 4 dice and spending a Lucky Shot"
    rolling = after(duel(viking, 3, pumps=True), attack, "defend with Fighter")
    assert hands(rolling)[0].dice == 3 + 2 + 4 + 1
    assert dice_of(after(rolling, ([6] * 10, [1] * 3))) == [1, 2]


@pytest.mark.filterwarnings("ignore:.*other combat system")
@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_every_id_plays_a_scenario_as_it_is_written_and_shows_its_gear(env_id):
    fight = party([{"cliches": 3, "bonus_dice": {"Fighter": 2}}, 1], [5])
    env = gymnasium.make(env_id, scenario=fight)
    seen = dict(zip(env.unwrapped.feature_names, env.reset(seed=0)[0], strict=True))
    assert env.unwrapped.position == Fight(fight).start
    assert (seen["me.slot_0.cliche_0.bonus_dice"], seen["foe.slot_0.cliche_0.bonus_dice"]) == (0.5, 0)


def test_a_scenario_of_the_other_system_gets_a_note_and_so_do_spaces_that_are_told_to_hide_gear():
    with pytest.warns(UserWarning, match="other combat system"):
        gymnasium.make("risus_gym/Duel-v0", scenario="bob-and-randy")
    fight = duel({"cliches": 3, "bonus_dice": {"Fighter": 2}}, 3)
    with pytest.warns(UserWarning, match="gear=1"):
        assert gymnasium.make("risus_gym/Duel-v0", scenario=fight, gear=0).observation_space.shape == (128,)


def test_the_headline_says_when_all_out_changes_the_fight():
    assert "By the book" in advise(duel(3, 4)).headline
    assert "By the book" not in advise(duel(1, 1)).headline
