"""Environments given lists and functions for their fights and opponents."""

import gymnasium
import numpy as np
import pytest

from risus_agents import Policy
from risus_gym import RisusError, load_scenario, solve
from risus_gym.encoding.envelope import DUEL as DUEL_ENVELOPE
from risus_gym.envs import aec
from risus_gym.scenario.rules import Rules
from support import armed, assert_near, duel, party

DUEL = "risus_gym/Duel-v0"
MIXED = [duel(4, 3), duel(2, 4, pumps=True), party([3, 2], [4]), duel(armed(3, 4), armed(2, 4), system="advanced")]
LOADED = [load_scenario(fight).with_rules(turn_order="listed", team_hits="one") for fight in MIXED]


def first_scores(env, agent):
    env.reset(seed=0)
    scores = np.full(env.num_envs, np.nan)
    while np.isnan(scores).any():
        _, rewards, ended, _, _ = env.step(env.ask(agent))
        scores = np.where(ended & np.isnan(scores), (rewards + 1) / 2, scores)
    return scores


def fights_met(env, seed, episodes=30):
    env.reset(seed=seed)
    return [(env.reset(), env.unwrapped.position.fight.scenario)[1] for _ in range(episodes)]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_list_of_fights_under_different_rules_is_worth_their_mean(mode):
    scores = first_scores(gymnasium.make_vec(DUEL, 4000, scenario=MIXED, autoreset_mode=mode), "bully")
    assert_near(scores, np.mean([solve(fight).played_by("bully", "greedy").score() for fight in LOADED]))


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize(
    "scenario", [[duel(2, 2), duel(2, 2, pumps=True)], lambda rng: duel(2, 2, pumps=rng.random() < 0.5)]
)
def test_an_episode_that_restarts_gets_a_new_fight(scenario, mode):
    env = gymnasium.make_vec(DUEL, 8, scenario=scenario, autoreset_mode=mode)
    env.reset(seed=0)
    pumps = np.array([env.step(env.ask("berserker"))[0][:, env.feature_names.index("rule.pumps")] for _ in range(50)])
    assert (np.ptp(pumps, axis=0) == 1).all()


@pytest.mark.parametrize("scenario", [MIXED[:2], lambda rng: duel(int(rng.integers(2, 4)), 3)])
def test_a_seed_reproduces_the_fights(scenario):
    env = gymnasium.make(DUEL, scenario=scenario)
    assert fights_met(env, 1) == fights_met(env, 1) != fights_met(env, 2)
    assert len(set(fights_met(env, 1))) == 2


def test_rules_apply_to_every_fight():
    for scenario in (MIXED[:2], lambda _: MIXED[0]):
        env = gymnasium.make(DUEL, scenario=scenario, rules={"ties": "both"})
        assert {fight.rules.ties for fight in fights_met(env, 0, 5)} == {"both"}


def test_a_fight_that_comes_too_late_to_widen_the_spaces_says_how():
    with pytest.raises(RisusError, match="Make it with dice=9"):
        gymnasium.make(DUEL, scenario=lambda _: duel(9, 3)).reset()
    assert gymnasium.make(DUEL, scenario=lambda _: duel(9, 3), dice=9).reset()[1]["action_mask"].any()
    with pytest.raises(RisusError, match="fighters=2"):
        gymnasium.make(DUEL).reset(options={"scenario": MIXED[2]})


def test_a_scenario_given_to_reset_lasts_one_episode():
    env, twin = gymnasium.make(DUEL, render_mode="ansi"), gymnasium.make(DUEL)
    first = [env.reset(seed=1, options={"scenario": "catman"})[0] for _ in range(2)]
    assert np.array_equal(*first)
    while not env.step(env.unwrapped.ask("greedy"))[2]:
        pass
    assert "Catman" in env.render()
    env.reset()
    assert "Catman" not in env.render()
    assert np.array_equal(env.reset(seed=2)[0], twin.reset(seed=2)[0])
    table = aec.env(render_mode="ansi")
    table.reset(seed=1, options={"scenario": "catman"})
    assert "Catman" in table.render()
    with pytest.raises(RisusError, match='"scenario"'):
        gymnasium.make_vec(DUEL, 2).reset(options={"scenario": "catman"})


def test_a_list_of_opponents_is_worth_their_mean():
    solution, opponents = solve(duel(4, 3)), ["cautious", "optimal", "random"]
    scores = first_scores(gymnasium.make_vec(DUEL, 8000, scenario=duel(4, 3), opponent=opponents), "cautious")
    assert_near(scores, np.mean([solution.played_by("cautious", name).score() for name in opponents]))


@pytest.mark.parametrize("fight", MIXED)
def test_optimal_plays_the_same_inside_the_compiled_step(fight):
    inside, asked = (gymnasium.make_vec(DUEL, 300, scenario=fight, opponent=["optimal"] * n) for n in (1, 2))
    assert np.array_equal(first_scores(inside, "greedy"), first_scores(asked, "greedy"))


def test_an_episode_keeps_its_opponent():
    class Signed:
        def act(self, batch):
            asked.append(self)
            return batch.mask.argmax(axis=1)

    env, met = gymnasium.make(DUEL, scenario=duel(6, 6), opponent=[Signed(), Signed()]), []
    for seed in range(10):
        asked = []
        env.reset(seed=seed)
        while not env.step(0)[2]:
            pass
        met.append(frozenset(asked))
    assert [len(each) for each in set(met)] == [1, 1]


@pytest.mark.filterwarnings("ignore::risus_agents.OutsideTrainingWarning")
def test_an_opponent_is_any_name_that_load_agent_knows(tmp_path):
    always_all_out = ((np.zeros((128, 24), np.float32), np.eye(24, dtype=np.float32)[1]),)
    Policy({}, DUEL_ENVELOPE, Rules(), always_all_out, np.zeros((2, 128), np.float32)).save(tmp_path / "policy.npz")

    def scores(opponent):
        return first_scores(gymnasium.make_vec(DUEL, 200, scenario=duel(4, 3), opponent=opponent), "cautious").tolist()

    assert scores(tmp_path) == scores(str(tmp_path / "policy.npz")) == scores("berserker") != scores("novice")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scenario": []}, "empty"),
        ({"scenario": ["catman", 3]}, "scenario 2"),
        ({"scenario": lambda _: None}, "scenario: a scenario is"),
        ({"opponent": []}, "empty"),
        ({"opponent": "runs/missing"}, "runs/missing"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(RisusError, match=message):
        gymnasium.make(DUEL, **arguments).reset()
