"""The environments in the hands of other libraries."""

import pickle
from types import SimpleNamespace

import gymnasium
import joblib
import numpy as np
import pytest

from risus_gym import RisusError, solve
from risus_gym.envs import aec, threads
from risus_gym.envs.sb3 import RisusVecEnv
from risus_gym.envs.wrappers import MaskInObservation, VectorMaskInObservation
from support import armed, duel, party

DUEL = "risus_gym/Duel-v0"


@pytest.mark.slow
def test_torchrl_rolls_out_the_gymnasium_and_the_pettingzoo_environment():
    from torchrl.envs import GymEnv, PettingZooWrapper

    assert GymEnv(DUEL).rollout(30, break_when_any_done=False)["next", "done"].any()
    table = PettingZooWrapper(aec.env(DUEL), use_mask=True)
    assert table.rollout(100, break_when_any_done=False)["next", "done"].any()


def test_the_selected_agent_always_has_an_action_in_its_mask():
    table = aec.env(DUEL)
    table.reset(seed=0)
    for _ in table.agent_iter():
        seen, _, ended, _, _ = table.last()
        assert seen["action_mask"].any()
        table.step(None if ended else int(seen["action_mask"].argmax()))


def test_minari_records_infos(tmp_path, monkeypatch):
    from minari import DataCollector

    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    env = DataCollector(gymnasium.make(DUEL), record_infos=True)
    _, info = env.reset(seed=0)
    ended = False
    while not ended:
        _, _, ended, _, info = env.step(int(info["action_mask"].argmax()))
    with pytest.warns(UserWarning, match="is set to None"):
        episode = env.create_dataset("risus/test-v0")[0]
    assert episode.infos["illegal_action"].tolist() == [False] * len(episode.observations)


def test_an_env_from_a_read_only_memory_map_plays_on_as_the_original(tmp_path):
    envs = gymnasium.make_vec(DUEL, 64)
    envs.reset(seed=0)
    joblib.dump(envs, tmp_path / "envs")
    loaded = joblib.load(tmp_path / "envs", mmap_mode="r")
    for _ in range(5):
        actions = envs.action_masks().argmax(axis=1)
        assert (loaded.step(actions)[0] == envs.step(actions)[0]).all()
        assert (loaded.action_masks() == envs.action_masks()).all()


def test_the_advice_for_turning_autoreset_off_works():
    with pytest.raises(RisusError) as refusal:
        gymnasium.make_vec(DUEL, 2, autoreset_mode="Disabled")
    advised = eval(f"dict({str(refusal.value).partition(': ')[2].rstrip('.')})")
    assert gymnasium.make_vec(DUEL, 2, **advised).metadata["autoreset_mode"].value == "Disabled"


def test_a_list_of_seeds_gives_each_episode_the_fight_that_a_lone_env_has():
    envs = gymnasium.make_vec(DUEL, 3)
    alone = [gymnasium.make(DUEL).reset(seed=seed)[0] for seed in (5, 9, 5)]
    assert (envs.reset(seed=[5, 9, 5])[0] == alone).all()
    assert (np.array(envs.call("action_masks")) == envs.action_masks()).all()
    assert envs.get_attr("action_names") == (envs.action_names,) * 3
    with pytest.raises(RisusError, match="2 seeds"):
        envs.reset(seed=[1, 2])


def test_setting_the_opponent_changes_the_fights():
    def outcome(envs):
        envs.seed(0)
        envs.reset()
        return sum(envs.step(envs.action_masks().argmax(axis=1))[1].sum() for _ in range(20))

    changed = RisusVecEnv(f"risus_gym:{DUEL}", 64)
    changed.set_attr("opponent", "random")
    assert outcome(changed) == outcome(RisusVecEnv(DUEL, 64, opponent="random")) != outcome(RisusVecEnv(DUEL, 64))
    for name, indices in (("opponent", [0]), ("seat", None)):
        with pytest.raises(RisusError, match=r"play_against|fixed"):
            changed.set_attr(name, 0, indices)


def test_the_mask_can_be_put_in_the_observation():
    for env in (MaskInObservation(gymnasium.make(DUEL)), VectorMaskInObservation(gymnasium.make_vec(DUEL, 4))):
        seen, _ = env.reset(seed=0)
        seen, *_, info = env.step(seen["action_mask"].argmax(axis=-1))
        assert seen in env.observation_space
        assert (seen["action_mask"] == info["action_mask"]).all()


@pytest.mark.parametrize(
    "fight", ["catman", party([2, 1], [2]), duel("Cook (2), Poet (1)", 2, pumps=True, ties="both")]
)
def test_open_spiels_expectiminimax_finds_the_exact_score(fight):
    from open_spiel.python.algorithms.minimax import expectiminimax

    from risus_gym.envs.open_spiel import game

    value, _ = expectiminimax(game(fight).new_initial_state(), 100, None, 0)
    assert (value + 1) / 2 == pytest.approx(solve(fight).score())


def test_open_spiels_own_checks_pass():
    import pyspiel

    from risus_gym.envs.open_spiel import game

    armed_duel = game(duel(armed(2, 3), armed(2, 3), system="advanced"))
    pyspiel.random_sim_test(armed_duel, num_sims=3, serialize=True, verbose=False)
    assert (
        pyspiel.load_game("python_risus", {"scenario": "catman"}).new_initial_state().position.prompt
        == "Catman attacks"
    )


@pytest.mark.parametrize(("slow_share", "kept"), [(1024, [2048]), (2048, [1024, 1024])])
def test_default_threads_settle_on_the_quicker_way(slow_share, kept, monkeypatch):
    clock, sizes = SimpleNamespace(now=0), []

    def work(rows):
        clock.now += 9 if len(rows) == slow_share else 1
        sizes.append(len(rows))
        return len(rows)

    monkeypatch.setattr(threads, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    monkeypatch.setattr(threads, "_most_that_pay", lambda _: 2)
    sharing = threads.Threads(np.arange(2048), None)
    assert [sharing.total(work) for _ in range(20)] == [2048] * 20
    sizes.clear()
    sharing.total(work)
    assert sizes == kept


def test_an_openspiel_game_survives_pickling_and_refuses_an_illegal_action():
    pytest.importorskip("pyspiel")
    from risus_gym.envs.open_spiel import game

    state = pickle.loads(pickle.dumps(game("two-against-an-ogre"))).new_initial_state()
    state.apply_action(state.legal_actions()[0])
    assert str(pickle.loads(pickle.dumps(state))) == str(state)
    before = str(state), state.history()
    with pytest.raises(RisusError, match="illegal"):
        state.apply_action(next(action for action in range(99) if action not in state.legal_actions()))
    assert (str(state), state.history()) == before
