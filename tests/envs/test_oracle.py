"""The oracle, the model of a fight, and datasets of graded play."""

import pickle

import gymnasium
import numpy as np
import pytest

from risus_agents import record_dataset
from risus_gym import Fight, RisusError, TooLargeError, solve
from risus_gym.envs import ENV_IDS
from support import after, armed, assert_near, duel, party

DUEL = ENV_IDS["duel"]
FIGHTS = {
    "classic": duel({"cliches": "A (3), B (2)", "lucky_shots": 1}, 4, pumps=True),
    "advanced": duel(armed(2, 3, items=[{"heals": "1d2"}]), armed(2, 3), system="advanced"),
    "team": party([2, 2], [4]),
}


@pytest.mark.parametrize("opponent", ["optimal", "random"])
@pytest.mark.parametrize("name", FIGHTS)
def test_an_actions_value_is_the_mean_reward_after_it(name, opponent):
    env = gymnasium.make_vec(ENV_IDS["party"], 2000, scenario=FIGHTS[name], opponent=opponent, seat="random")
    mask, rng = env.reset(seed=0)[1]["action_mask"], np.random.default_rng(0)
    values, actions = env.action_values(opponent), (rng.random(mask.shape) + mask).argmax(axis=1)
    assert np.array_equal(np.isfinite(values), mask)
    promised, paid = values[np.arange(2000), actions], np.full(2000, np.nan)
    while np.isnan(paid).any():
        _, rewards, ended, _, _ = env.step(actions)
        paid = np.where(ended & np.isnan(paid), rewards, paid)
        actions = (
            env.action_values(opponent) + 1e-12 * (np.arange(mask.shape[1]) == env.ask("optimal")[:, None])
        ).argmax(1)
    for part in (promised <= np.median(promised), promised >= np.median(promised)):
        assert_near((paid - promised)[part], 0)


def test_one_envs_values_are_the_solvers():
    env = gymnasium.make(DUEL, scenario="catman", seat=0).unwrapped
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.action_values()
    env.reset(seed=0)
    ranked = solve("catman").ranked(env.position)
    assert sorted(env.action_values()[:2], reverse=True) == pytest.approx([2 * odds.score - 1 for _, odds in ranked])
    assert env.ask("optimal") == env.action_values().argmax() == pickle.loads(pickle.dumps(env)).ask("optimal")


def test_a_fight_with_no_choice_is_worth_its_reward():
    env = gymnasium.make_vec(DUEL, 50, scenario=duel(3, 3, all_out="never"), seat="random")
    env.reset(seed=0)
    assert np.array_equal(env.action_values()[:, 0], env.step(env.ask("greedy"))[1])


def test_asking_changes_no_episode():
    asked, plain = (gymnasium.make_vec(DUEL, 50, opponent=["random", "greedy"]) for _ in range(2))
    for env in (asked, plain):
        env.reset(seed=0)
    for _ in range(5):
        asked.ask("random")
        assert np.array_equal(asked.step(np.zeros(50, int))[0], plain.step(np.zeros(50, int))[0])


def test_a_fight_too_large_to_solve_has_no_values():
    env = gymnasium.make(ENV_IDS["party"], scenario=party(["A (4), B (4), C (2)"] * 5, [9, 9]))
    env.reset(seed=0)
    with pytest.raises(TooLargeError):
        env.unwrapped.action_values()


@pytest.mark.parametrize("agent", ["random", "greedy"])
def test_a_gauntlet_averages_twenty_decisions(agent):
    env, going, decisions = gymnasium.make_vec(ENV_IDS["gauntlet"], 2000), np.ones(2000, bool), 0
    assert not env.reset(seed=0)[1]["seat"].any()
    while going.any():
        decisions += going.sum()
        going &= ~env.step(env.ask(agent))[2]
    assert decisions / 2000 > 20


@pytest.mark.parametrize("name", FIGHTS)
def test_value_iteration_on_the_transitions_finds_the_solvers_scores(name):
    solution = solve(FIGHTS[name])
    model = solution.transitions()
    assert np.add.reduceat(model.chance, model.first_outcome[:-1]) == pytest.approx(1)
    going, score = model.owner != 3, np.where(model.owner == 3, model.score, 0)
    sign = np.where(model.owner == 1, -1, 1)
    for _ in range(400):
        moves = np.add.reduceat(model.chance * score[model.next_state], model.first_outcome[:-1])
        signed = moves * np.repeat(sign, np.diff(model.first_move))
        score[going] = sign[going] * np.maximum.reduceat(signed, model.first_move[:-1][going])
    assert score == pytest.approx(model.score, abs=1e-6)
    assert score[0] == pytest.approx(solution.score(), abs=1e-6)
    deciding = np.flatnonzero(model.owner < 2)[:50]
    for state, mask in zip(deciding, model.batch(deciding).mask, strict=True):
        assert sorted(model.action[model.first_move[state] : model.first_move[state + 1]]) == list(np.flatnonzero(mask))


def test_a_planner_on_positions_finds_the_solvers_score():
    known = {}

    def score(position):
        if position not in known:
            if position.over:
                known[position] = position.score
            elif position.side is None:
                assert sum(chance for chance, _ in position.outcomes()) == pytest.approx(1)
                known[position] = sum(chance * score(each) for chance, each in position.outcomes())
            else:
                known[position] = (min if position.side else max)(score(option.after) for option in position.options)
        return known[position]

    assert score(Fight(duel(3, 3)).start) == pytest.approx(solve(duel(3, 3)).score())
    assert len(known) < 200


def test_positions_are_equal_however_they_were_reached():
    def exchanges(*winners):
        position = Fight(duel(3, 3)).start
        for attacker_wins in winners:
            position = after(position, "attack with Fighter", "defend with Fighter")
            position = next(p for _, p in position.outcomes() if lost(position, p) == attacker_wins)
        return position

    def lost(before, now):
        attacker = 0 if before.prompt.startswith("Red") else 1
        return before.fighters[attacker] == now.fighters[attacker]

    assert len({exchanges(True, True), exchanges(False, False)}) == 1
    assert exchanges(True, True) != exchanges(True, False)
    assert Fight(duel(3, 3)).start != Fight(duel(3, 3, ties="both")).start
    with pytest.raises(RisusError, match="nothing to roll"):
        exchanges().outcomes()


@pytest.mark.filterwarnings("ignore:.* is set to None", "ignore:env_spec is None")
def test_a_dataset_holds_graded_play_that_can_be_replayed(tmp_path, monkeypatch):
    minari = pytest.importorskip("minari")
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    record_dataset("risus/catman/optimal-v0", gymnasium.make(DUEL, scenario="catman"), "optimal", episodes=5)
    dataset = minari.load_dataset("risus/catman/optimal-v0")
    env = dataset.recover_environment()
    for episode, about in zip(dataset, dataset.storage.get_episode_metadata(range(5)), strict=True):
        values = episode.infos["action_values"][:-1]
        assert values[np.arange(len(values)), episode.actions] == pytest.approx(values.max(axis=1))
        env.reset(seed=int(about["seed"]))
        assert np.array_equal([env.step(action)[0] for action in episode.actions], episode.observations[1:])
    with pytest.raises(RisusError, match="already"):
        record_dataset("risus/catman/optimal-v0", env, "optimal")
    drawn = gymnasium.make(DUEL, scenario=lambda _: "catman")
    assert len(record_dataset("risus/drawn-v0", drawn, lambda _, mask: mask.argmax(axis=1), episodes=2)) == 2
