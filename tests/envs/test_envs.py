"""The Gymnasium and PettingZoo environments."""

import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from episodes import scores_in_env
from risus_agents.grading.matches import play_seat
from risus_gym import Fight, RisusError, solve
from risus_gym.base.records import columns
from risus_gym.envs import ENV_IDS, aec
from risus_gym.envs.spec import Spec
from risus_gym.game.built_in import player
from risus_gym.game.narration import roll_dice
from risus_gym.jit.constants import NO_CONSTANTS
from risus_gym.rules.faces import new_roller
from risus_gym.rules.setup import build_setup
from risus_gym.tactics.styles import STYLES
from support import DATA, armed, assert_near, duel, party

IDS = list(ENV_IDS.values())
DUEL = ENV_IDS["duel"]
FIGHTS = {
    "classic": duel({"cliches": "A [3], B (2)", "inappropriate": "B", "lucky_shots": 1}, "C (4), D (2)", pumps=True),
    "variants": duel("A (2d10)", "C (3), D (2d4)", compare="highest", ties="both", pairing="lowest"),
    "swordsmen apart": duel(armed(3, 6), armed(3, 6), system="advanced", zones=3),
    "gear": duel(
        armed(3, 6, drawn=False, items=[{"heals": "1d6"}], fast="Fighter"),
        {"cliches": 3, "max_health": 5, "weapons": [{"damage": "2d4-1d2", "reach": 1, "uses": 2, "drawn": True}]},
        system="advanced",
        zones=2,
    ),
    "team": party([3, "A (2d8), B (2)"], [5, 1], ties="underdog", turn_order="alternating", team_hits="spill"),
    "advanced party": party([armed(2, 2), armed(2, 2, fast="Fighter")], [armed(3, 4)], system="advanced"),
    "gauntlet": party([4], [2, {"cliches": 3, "wave": 2}], recover=1),
}


def random_actions(masks, rng):
    return (rng.random(masks.shape) + masks).argmax(axis=-1)


def episode(env, seed):
    rng, (observation, info) = np.random.default_rng(seed), env.reset(seed=seed)
    seen, ended = [observation], False
    while not ended:
        observation, reward, ended, _, info = env.step(random_actions(info["action_mask"], rng))
        seen.append(observation)
    return np.array(seen), reward


def trace(env, steps=40):
    rng, (observation, info) = np.random.default_rng(0), env.reset(seed=5)
    seen = [observation]
    for _ in range(steps):
        observation, _, _, _, info = env.step(random_actions(info["action_mask"], rng))
        seen.append(observation)
    return np.array(seen)


@pytest.mark.parametrize("env_id", IDS)
def test_gymnasiums_checker_has_nothing_to_say(env_id):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(env_id).unwrapped)


@pytest.mark.parametrize("env_id", IDS)
def test_a_seed_reproduces_an_episode_and_its_story_has_the_same_end(env_id):
    plain, told = gymnasium.make(env_id), gymnasium.make(env_id, render_mode="ansi")
    for seed in range(12):
        (first, reward), (second, _) = episode(plain, seed), episode(told, seed)
        assert np.array_equal(first, second)
        story, position = told.render(), told.unwrapped.position
        assert story.endswith(position.prompt + ".\n")
        assert abs(2 * position.score - 1) == abs(reward)
        assert told.unwrapped._story._replay.position.fighters == position.fighters
    assert not np.array_equal(episode(plain, 0)[0][0], episode(plain, 1)[0][0])


@pytest.mark.parametrize("env_id", IDS)
def test_released_ids_keep_their_spaces_and_behaviour(env_id):
    """A golden playthrough. If this fails, the change needs a new version of the id."""
    env = gymnasium.make(env_id, render_mode="ansi")
    observations, _ = episode(env, 4)
    names = env.unwrapped
    opening = {name: round(float(v), 3) for name, v in zip(names.feature_names, observations[0], strict=True) if v}
    text = f"{env.observation_space}\n{' '.join(names.action_names)}\n{opening}\n\n{env.render()}"
    assert text == (DATA / f"{env_id.partition('/')[2]}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", FIGHTS)
def test_optimal_play_in_the_env_reaches_the_solvers_score(name):
    optimal, score = player("optimal"), solve(FIGHTS[name]).score()
    for seat in range(2):
        assert_near(scores_in_env(Spec("duel", FIGHTS[name]), optimal, optimal, 3000, seat), abs(seat - score))


@pytest.mark.parametrize("name", FIGHTS)
def test_random_play_in_the_vector_env_reaches_its_exact_score(name):
    env, rng = gymnasium.make_vec(DUEL, 6000, scenario=FIGHTS[name]), np.random.default_rng(0)
    masks, scores = env.reset(seed=1)[1]["action_mask"], np.full(6000, np.nan)
    while np.isnan(scores).any():
        observations, rewards, ended, _, info = env.step(random_actions(masks, rng))
        scores, masks = np.where(ended & np.isnan(scores), (rewards + 1) / 2, scores), info["action_mask"]
        assert masks.any(axis=1).all()
        assert np.abs(observations).max() <= 1
    assert_near(scores, solve(FIGHTS[name]).played_by("random", "greedy").score())


def test_narrated_play_with_real_faces_reaches_the_solvers_score():
    solution, roller, scores = solve(duel(4, 3)), new_roller(7), []
    for _ in range(500):
        position = solution.fight.start
        while not position.over:
            position = roll_dice(position, roller).position if position.side is None else solution.best(position).after
        scores.append(position.score)
    assert_near(scores, solution.score())


def test_equal_swordsmen_who_start_apart_meet_and_finish():
    spec, optimal = Spec("advanced", FIGHTS["swordsmen apart"]), player("optimal")
    env = gymnasium.make(DUEL, scenario=FIGHTS["swordsmen apart"], opponent=optimal).unwrapped
    for seed in range(20):
        env.reset(seed=seed)
        ended = False
        while not ended:
            ended = env.step(env.ask(optimal))[2]
        assert not all(each.standing for each in env.position.fighters)
    assert spec.action_names == env.action_names


@pytest.mark.parametrize("env_id", IDS)
def test_results_depend_on_neither_threads_nor_where_the_opponent_runs(env_id):
    class Wrapped:
        def act(self, batch):
            return player("greedy").act(batch)

    one = trace(gymnasium.make_vec(env_id, 700, threads=1))
    assert np.array_equal(one, trace(gymnasium.make_vec(env_id, 700, threads=3)))
    assert np.array_equal(one, trace(gymnasium.make_vec(env_id, 700, opponent=Wrapped())))


@pytest.mark.parametrize("opponent", ["greedy", "random", "trickster"])
@pytest.mark.parametrize("env_id", [env_id for env_id in IDS if env_id != ENV_IDS["gauntlet"]])
def test_the_build_for_default_fights_agrees_with_the_build_for_any_fight(env_id, opponent):
    special, general = (gymnasium.make_vec(env_id, 700, opponent=opponent) for _ in range(2))
    assert special._episodes.constants
    general._episodes.constants = NO_CONSTANTS
    assert np.array_equal(trace(special), trace(general))


def test_environments_in_different_threads_share_the_pool_without_mixing():
    envs = [gymnasium.make_vec(DUEL, 700, threads=2) for _ in range(4)]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(trace, envs[1:]))
    assert np.array_equal(together, [trace(envs[0])] * 3)


@pytest.mark.parametrize("rules", [{}, {"system": "advanced"}, {"pumps": True, "compare": "highest"}])
@pytest.mark.parametrize("kind", ENV_IDS)
def test_every_baseline_plays_drawn_fights_legally_and_beats_random(kind, rules):
    spec = Spec(kind, rules=rules)
    episodes, rng = spec.episodes(300), np.random.default_rng(0)
    episodes.seed(0)
    masks = episodes.reset().masks
    for _ in range(12):
        batch = episodes.batch(np.flatnonzero(episodes.episodes["choices"]))
        for style in STYLES:
            agent = player(style)
            assert (episodes.episodes["choices"][batch.which] >> agent.choose(batch) & 1).all(), style
        result = episodes.step(random_actions(masks, rng))
        masks = result.masks
        assert np.abs(result.observations).max() <= 1
    for style in STYLES[1:]:
        assert np.mean([play_seat(spec, player(style), player("random"), 400, 0, seat) for seat in (0, 1)]) > 0.55, (
            style
        )


@pytest.mark.parametrize("kind", ENV_IDS)
def test_a_drawn_fight_reads_back_as_the_same_fight(kind):
    episodes = Spec(kind, rules={"pumps": True}).episodes(40)
    episodes.seed(0)
    for _ in range(3):
        episodes.reset()
    for row, setup in enumerate(episodes.setups):
        again = columns(build_setup(episodes.fight(row).scenario))
        assert (again["sheets"] == setup["sheets"])[: setup["n"]].all()
        assert (again["aggressor"], again["rules"]) == (setup["aggressor"], setup["rules"])


def test_an_illegal_action_is_flagged_and_becomes_the_first_legal_one():
    env, twin = (gymnasium.make(DUEL, scenario=duel(9, 9)) for _ in range(2))
    for each in (env, twin):
        each.reset(seed=0)
    ours, theirs = env.step(7), twin.step(0)
    assert (ours[4]["illegal_action"], theirs[4]["illegal_action"]) == (True, False)
    assert np.array_equal(ours[0], theirs[0])
    strict = gymnasium.make(DUEL, scenario=duel(9, 9), strict=True)
    strict.reset(seed=0)
    with pytest.raises(RisusError, match=r"Legal: 0 \(cliche_0\), 1 \(cliche_0_all_out\)"):
        strict.step(7)


def test_nothing_handed_out_is_written_to_again():
    for env, action in (
        (gymnasium.make(DUEL, scenario=duel(9, 9)), 0),
        (gymnasium.make_vec(DUEL, 4), np.zeros(4, int)),
    ):
        observation, info = env.reset(seed=0)
        handed = [observation, info["action_mask"], env.unwrapped.action_masks()]
        kept = [array.copy() for array in handed]
        later = env.step(action)
        assert all(map(np.array_equal, handed, kept))
        assert not any(np.shares_memory(array, new) for array in handed for new in (later[0], later[4]["action_mask"]))


def test_a_result_on_the_last_step_is_terminated_and_not_truncated():
    env = gymnasium.make_vec(DUEL, 200, scenario=duel(2, 2), max_episode_steps=1)
    env.reset(seed=0)
    _, rewards, terminated, truncated, _ = env.step(np.zeros(200, int))
    assert 0 < terminated.sum() < 200
    assert (terminated != truncated).all()
    assert not rewards[truncated].any()


def test_same_step_autoreset_hands_over_the_last_observation():
    modes = {mode: gymnasium.make_vec(DUEL, 50, autoreset_mode=mode) for mode in ("NextStep", "SameStep")}
    steps = []
    for env in modes.values():
        env.reset(seed=0)
        steps.append(env.step(np.ones(50, int)))
    ended = steps[1][4]["_final_obs"]
    assert ended.any()
    assert np.array_equal(steps[1][4]["final_obs"][ended], steps[0][0][ended])
    assert np.array_equal(steps[1][0][ended], modes["NextStep"].step(np.zeros(50, int))[0][ended])


def test_a_fight_with_no_choices_still_pays_its_reward():
    spec = Spec("duel", duel(3, 2, all_out="never"))
    assert_near(scores_in_env(spec, player("random"), player("random"), 4000, 0), 0.918)


def test_arguments_and_scenarios_widen_the_envelope():
    sizes = [
        gymnasium.make(DUEL, **more).observation_space.shape[0] for more in ({}, {"dice": 9}, {"scenario": duel(15, 1)})
    ]
    assert sizes[0] == 128 < sizes[1] < sizes[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"opponent": "greedie"}, 'Did you mean "greedy"'),
        ({"opponent": 3}, "act"),
        ({"opponent": None}, "act"),
        ({"rules": {"pump": True}}, 'Did you mean "pumps"'),
        ({"senario": "catman"}, 'Did you mean "scenario"'),
        ({"seat": 2}, "seat"),
        ({"dice": 99}, "dice must be"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(RisusError, match=message):
        gymnasium.make(DUEL, **arguments)


def test_an_env_survives_pickling_mid_episode():
    env = gymnasium.make(DUEL, scenario=duel(9, 9)).unwrapped
    env.reset(seed=0)
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(3):
        assert np.array_equal(env.step(0)[0], twin.step(0)[0])


@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array", "ignore:Observation space for each agent")
@pytest.mark.parametrize("env_id", IDS)
def test_pettingzoo_passes_its_own_tests(env_id):
    api_test(aec.env(env_id), num_cycles=200)
    seed_test(lambda: aec.env(env_id), num_cycles=100)


def test_pettingzoo_says_why_it_takes_no_opponent():
    with pytest.raises(RisusError, match="no opponent to give"):
        aec.env(opponent="greedy")


def test_each_pettingzoo_seat_gets_its_own_reward():
    env, rng, returns = aec.env(scenario=duel(4, 3)), np.random.default_rng(0), {"side_0": [], "side_1": []}
    for seed in range(600):
        env.reset(seed=seed, options={"unknown": 1})
        for agent in env.agent_iter():
            observation, reward, ended, _, _ = env.last()
            assert ended or not env.observe("side_1" if agent == "side_0" else "side_0")["action_mask"].any()
            returns[agent] += [reward] * ended
            env.step(None if ended else random_actions(observation["action_mask"], rng))
    score = solve(duel(4, 3)).played_by("random", "random").score()
    assert_near(returns["side_0"], 2 * score - 1)
    assert_near(returns["side_1"], 1 - 2 * score)


@pytest.mark.parametrize(
    ("style", "fight", "label"),
    [
        ("cautious", duel("A (2), B (4)", 6), "attack with B"),
        ("berserker", duel(4, 4), "go all-out with Fighter"),
        ("bully", duel(5, 3), "go all-out with Fighter"),
        ("bully", duel(4, 3), "attack with Fighter"),
        ("underdog", duel(3, 4), "go all-out with Fighter"),
        ("underdog", duel(4, 4), "attack with Fighter"),
        ("trickster", duel({"cliches": "A (4), B (3)", "inappropriate": "B"}, 4), "attack with B"),
        ("greedy", duel({"cliches": "A (4), B (4)", "inappropriate": "B"}, 3, all_out="never"), "attack with B"),
        ("cautious", party([3], [4, 2, 5], system="advanced") | {"first": "A"}, "attack V with Fighter"),
        ("cautious", duel(armed(3, drawn=False), 3, system="advanced"), "draw sword"),
        ("cautious", duel(armed(3), 3, system="advanced", zones=2), "advance"),
        ("cautious", duel(armed(3, items=[{"heals": "1d6"}]) | {"health": 3}, 3, system="advanced"), "use potion"),
        ("skirmisher", duel(armed(3, reach=1, zone=1), armed(3, zone=1), system="advanced", zones=2), "retreat"),
        ("turtle", duel(armed(3), armed(3), system="advanced", round_limit=3) | {"aggressor": "Blue"}, "dodge"),
    ],
)
def test_each_baseline_has_its_character(style, fight, label):
    start = Fight({"first": "Red"} | fight).start
    assert start.ask(player(style), np.random.default_rng(0)).label == label
