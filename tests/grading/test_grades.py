"""Suites, `grade`, the callback and the scorecard."""

import csv
import json
from contextlib import closing
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import FlattenObservation, FrameStackObservation, TimeLimit, TransformObservation
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN
from stable_baselines3.common.logger import configure
from stable_baselines3.common.vec_env import SubprocVecEnv, VecNormalize

from risus_agents import grade, load_agent, load_suite
from risus_agents.grading.parts import losses_by_part
from risus_agents.grading.suites import read_suite
from risus_agents.sb3 import RegretCallback
from risus_agents.training.recipe import load_recipe
from risus_gym import Fight, RisusError, load_scenario, solve
from risus_gym.analysis.solution import play_of
from risus_gym.encoding.envelope import envelope_for
from risus_gym.envs.kinds import KINDS
from risus_gym.envs.sb3 import RisusVecEnv
from risus_gym.envs.wrappers import MaskInObservation
from risus_gym.game.fight import setup_of
from risus_gym.rules.choices import naming
from risus_lab.research.bench import baselines
from risus_lab.research.bench.all_out_map import exact_gains, shares_all_out
from risus_lab.research.bench.draws import DRAWS, draw_suite
from risus_lab.research.bench.intervals import half_interval
from risus_lab.research.bench.scorecard import _kinds_in_turn
from risus_lab.research.workers import Workers
from support import ROOT, armed, duel, party, risus

FIGHTS = [duel(4, 3), duel("A (3), B (2)", 4, pumps=True)]
KIND_OF_SUITE = {"small-party": "party", "unseen-sheets": "duel", "unseen-rules": "duel"}


def first_legal(_, mask):
    return mask.argmax(axis=-1)


@pytest.mark.parametrize("name", DRAWS)
def test_a_suite_is_what_its_seed_draws_and_fits_its_env(name):
    fights, plain = read_suite(name).fights, name.removesuffix("-v1")
    assert len(fights) == DRAWS[name].size
    highest = 0.85 if plain == "small-party" else 0.8  # those were drawn under a ruling that made teams weaker
    assert all(0.2 <= fight["score"] <= highest for fight in fights)
    assert draw_suite(name, 2) == [
        each | {"scenario": load_scenario(each["scenario"]).to_dict()} for each in fights[:2]
    ]
    envelopes = {envelope_for(setup_of(Fight(scenario))) for scenario in load_suite(plain)}
    assert envelopes == {KINDS[KIND_OF_SUITE.get(plain, plain)].envelope}


@pytest.mark.parametrize("agent", ["bully", "random"])
@pytest.mark.parametrize("fight", [*FIGHTS, party([3, 2], [5]), duel(armed(2, 4), armed(3, 3), system="advanced")])
def test_grades_are_the_solvers(agent, fight):
    solution, found = solve(fight), grade(agent, [fight])
    for points, foe in ((found.regret, "optimal"), (found.exploitability, None)):
        first, second = solution.played_by(agent, foe).score(), solution.played_by(foe, agent).score()
        assert points == pytest.approx(50 * (second - first))
    second_seat = 100 * (solution.played_by("optimal", agent).score() - solution.score())
    assert grade(agent, [fight], seat=1).regret == pytest.approx(second_seat, abs=1e-6)
    assert (found.margin, found.illegal) == (None, 0)


def test_without_exploitability_fewer_states_give_the_same_regret():
    def counted(observations, masks):
        asked[-1].update(map(bytes, observations))
        return first_legal(observations, masks)

    asked, regrets = [], []
    for wanted in (True, False):
        asked.append(set())
        regrets.append(grade(counted, FIGHTS, exploitability=wanted).regrets)
    assert regrets[0] == pytest.approx(regrets[1])
    assert asked[1] < asked[0]


def test_a_function_may_take_one_decision_or_a_batch():
    def one(observation, mask):
        return 0 if mask[0] else int(np.flatnonzero(mask)[0])

    assert grade(one, FIGHTS, batched=False) == grade(first_legal, FIGHTS)
    with pytest.raises(RisusError, match="pass batched=False"):
        grade(lambda _, mask: mask.argmax(), FIGHTS)
    with pytest.raises(ValueError, match="pass batched=False"):
        grade(one, FIGHTS)
    with pytest.raises(IndexError):
        grade(lambda *_: [][0], FIGHTS)


def test_a_model_is_graded_behind_its_normaliser_or_refused(tmp_path):
    envs = VecNormalize(RisusVecEnv("Duel-v0", 16))
    model = MaskablePPO("MlpPolicy", envs, n_steps=8, n_epochs=1, seed=0).learn(128)
    model.save(path := tmp_path / "model.zip")
    loaded = MaskablePPO.load(path)

    def raw(observations, masks):
        return model.predict(observations, deterministic=True, action_masks=masks)[0]

    assert grade(loaded, FIGHTS, env=envs) == grade(model, FIGHTS) == grade(raw, FIGHTS, env=envs) != grade(raw, FIGHTS)
    for ungradable in (loaded, MaskablePPO.load(path, env=RisusVecEnv("Duel-v0", 16))):
        with pytest.raises(RisusError, match="VecNormalize"):
            grade(ungradable, FIGHTS)
    with pytest.raises(RisusError, match="VecNormalize"):
        load_agent(path, allow_pickle=True)


def test_gymnasiums_wrappers_are_applied_or_refused_by_name():
    plain = gymnasium.make("risus_gym/Duel-v0")
    shifted = MaskInObservation(TransformObservation(plain, lambda seen: seen + 5, None))

    def unshifted(observations, _):
        assert observations["observation"].min() >= 4
        return observations["action_mask"].argmax(axis=1)

    assert grade(unshifted, FIGHTS, env=shifted) == grade(first_legal, FIGHTS)
    with pytest.raises(RisusError, match="wrapper FrameStackObservation"):
        grade(first_legal, FIGHTS, env=FrameStackObservation(plain, 2))


def test_a_wrapper_may_take_a_dict_but_not_hide_its_own_step_behind_a_harmless_name():
    class Mirrored(TimeLimit):
        def step(self, action):
            return super().step(-action)

    plain = gymnasium.make("risus_gym/Duel-v0")
    flat = FlattenObservation(MaskInObservation(plain))
    by_the_mask = grade(lambda seen, _: seen[:, -plain.action_space.n :].argmax(axis=1), FIGHTS, env=flat)
    assert by_the_mask == grade(first_legal, FIGHTS)
    with pytest.raises(RisusError, match="wrapper Mirrored"):
        grade(first_legal, FIGHTS, env=Mirrored(plain, 10))


@pytest.mark.parametrize(
    "vectorised",
    [partial(SubprocVecEnv, start_method="fork"), partial(gymnasium.vector.AsyncVectorEnv, context="fork")],
)
def test_wrappers_in_other_processes_are_refused_unless_harmless(vectorised):
    with closing(vectorised([lambda: gymnasium.make("risus_gym/Duel-v0")])) as plain:
        assert grade(first_legal, FIGHTS, env=plain) == grade(first_legal, FIGHTS)
    stacked = vectorised([lambda: FrameStackObservation(gymnasium.make("risus_gym/Duel-v0"), 2)])
    with closing(stacked), pytest.raises(RisusError, match="FrameStackObservation is in another process"):
        grade(first_legal, FIGHTS, env=stacked)


def test_a_shipped_policy_has_a_name():
    assert grade("duel", FIGHTS) == grade(ROOT / "agents/risus_agents/shipped/duel.npz", FIGHTS)


def test_illegal_actions_are_counted_and_played_as_the_first_legal_one():
    never = grade(lambda _, mask: mask.argmin(axis=-1), FIGHTS)
    assert (never.illegal, never.regret) == (1, grade(first_legal, FIGHTS).regret)
    assert 0 < grade(lambda *_: 0, FIGHTS, batched=False).illegal < 1


def test_an_agent_that_randomises_unseen_is_sampled():
    rng = np.random.default_rng(0)
    found = grade(lambda _, mask: (rng.random(mask.shape) + mask).argmax(axis=-1), FIGHTS)
    assert found.exploitability is None
    assert abs(found.regret - grade("random", FIGHTS).regret) < 2 * found.margin < 10


def test_a_sampled_stalemate_is_lost_by_the_aggressor():
    class Idler:
        def act(self, batch):
            idle = np.array([name in ("wait", "dodge") for name in batch.action_names])
            return (batch.rng.random(batch.mask.shape) + batch.mask * (1 + idle)).argmax(axis=1)

    fight = duel(armed(3, 3), armed(2, 2), system="advanced", zones=2)
    assert grade(Idler(), [fight], seat=0).regret == pytest.approx(100 * solve(fight).score(), abs=1)


def test_a_function_sees_the_spaces_of_its_env():
    env = gymnasium.make("risus_gym/Party-v1")
    all_out = env.unwrapped.action_names.index("cliche_0_all_out")

    def berserk(observations, masks):
        assert observations.shape[1:] == env.observation_space.shape
        return np.full(len(masks), all_out)

    assert grade(berserk, FIGHTS[:1], env=env).regret == grade("berserker", FIGHTS[:1]).regret
    with pytest.raises(RisusError, match=r"fight 2: .* advanced combat"):
        grade(berserk, [FIGHTS[0], duel(2, 2, system="advanced")], env=env)


def test_the_callback_logs_what_grade_gives(tmp_path):
    model = MaskablePPO("MlpPolicy", RisusVecEnv("Duel-v0", 8, dice=9), n_steps=8, n_epochs=1, seed=0)
    model.set_logger(configure(str(tmp_path), ["csv"]))
    model.learn(128, callback := RegretCallback(FIGHTS, every=64))
    assert list(callback.history) == [0, 64, 128]
    assert callback.history[128].regret == pytest.approx(grade(model, FIGHTS).regret)
    rows = list(csv.DictReader((tmp_path / "progress.csv").read_text().splitlines()))
    assert float(rows[-1]["grade/regret"]) == callback.history[128].regret
    assert any(row["rollout/ep_rew_mean"] for row in rows)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((3, FIGHTS), "act"),
        (("greedy", "dual"), 'Did you mean "duel"'),
        (("greedy", []), "empty"),
        (("greedy", [party(["A (4), B (4), C (2)"] * 5, [9, 9])]), "fight 1: .* budget"),
        ((lambda _, masks: [99] * len(masks), FIGHTS), "Actions run from"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(RisusError, match=cause):
        grade(*arguments)


def test_the_scorecard_joins_seeds_and_marks_what_does_not_fit(tmp_path):
    zips = [tmp_path / f"seed-{seed}.zip" for seed in range(2)]
    for seed, path in enumerate(zips):
        DQN("MlpPolicy", RisusVecEnv("Duel-v0", 4), buffer_size=10, seed=seed).save(path)
    suites = [f"--suite={name}" for name in ("duel", "unseen-rules", "small-party")]
    flags = ["--fights", 2, "--allow-pickle", "--workers", 1, "--out", tmp_path]
    ran = risus("scorecard", *zips, *suites, *flags)
    assert (ran.code, "gap: rules" in ran.out, "Illegal actions" in ran.out) == (0, True, True), ran.err
    dqn, greedy, *_ = json.loads((tmp_path / "scorecard.json").read_text())["agents"]
    each = [grade(DQN.load(path), load_suite("duel")[:2]).regret for path in zips]
    assert each[0] == grade(load_agent(zips[0], allow_pickle=True), load_suite("duel")[:2]).regret
    assert [dqn["suites"]["duel-v1"][key] for key in ("low", "high")] == pytest.approx(sorted(each))
    assert (dqn["name"].endswith("seed-*.zip"), dqn["suites"]["small-party-v1"]) == (True, None)
    seen, unseen = (grade("greedy", load_suite(name)[:2]).regret for name in ("duel", "unseen-rules"))
    assert greedy["gaps"] == {"unseen-rules": pytest.approx(unseen - seen)}
    assert sum(dqn["suites"]["duel-v1"]["parts"].values()) == pytest.approx(np.mean(each))
    for plot in ("scorecard.png", "all-out.png"):
        assert (tmp_path / plot).read_bytes().startswith(b"\x89PNG")
    assert "--force" in risus("scorecard", *flags).err
    assert "runs code" in risus("scorecard", zips[0]).err


def test_a_few_fights_of_a_suite_take_its_kinds_in_turn():
    assert [fight["kind"] for fight in _kinds_in_turn([{"kind": kind} for kind in "aaabbc"])] == list("abcaba")


def test_an_interval_covers_the_mean_over_fresh_fights_and_seeds():
    rng = np.random.default_rng(0)
    tables = [5 + rng.normal(0, 0.5, (3, 1)) + rng.normal(0, 3, 50) + rng.normal(0, 1, (3, 50)) for _ in range(1000)]
    assert 0.94 <= np.mean([abs(table.mean() - 5) <= half_interval(table) for table in tables]) <= 0.99
    assert half_interval([[1.0, 2.0, 3.0]]) == pytest.approx(4.30 / 3**0.5)
    assert half_interval([[1.0], [2.0]]) is None


@pytest.mark.parametrize(
    ("fight", "agent", "part"),
    [
        (duel(3, 5), "cautious", "all_out"),
        (duel("Cook (4), Poet (2)", 4, all_out="never"), "random", "cliche"),
        (duel(4, 4, all_out="never", pumps=True), "random", "boost"),
        (duel(armed(3, 4), armed(3, 4), system="advanced", all_out="never"), "random", "action"),
        (party([3, 3], [5], all_out="never"), "random", "team"),
    ],
)
def test_regret_is_put_down_to_the_kind_of_choice_that_is_open(fight, agent, part):
    found = grade(agent, [fight])
    assert found.regret > 1
    assert found.parts[part] == pytest.approx(found.regret)


def test_a_loss_is_split_between_going_all_out_and_the_cliche():
    solution = solve(duel("Cook (4), Poet (2)", 3))
    scores = {(option.all_out, "Poet" in option.label): odds.score for option, odds in solution.ranked()}
    best = play_of(solution)
    choices = best.graph.links.choice[: best.graph.links.first_move[1]].tolist()
    (losses,) = losses_by_part(best, 0, np.array([0]), np.array([choices.index(naming(1, all_out=1))]))
    best_all_out = max(scores[True, False], scores[True, True])
    assert losses.tolist() == pytest.approx(
        [solution.score() - best_all_out, best_all_out - scores[True, True], 0, 0, 0]
    )
    assert losses[:2].min() > 0.01


def test_tree_search_is_seeded_and_far_better_than_its_rollouts():
    fights = [duel(3, 5), duel("Cook (4), Poet (2)", 4)]
    found = grade("mcts", fights)
    assert found == grade("mcts", fights)
    assert found.regret + found.margin < grade("random", fights).regret / 2


def test_the_all_out_map_shows_an_agents_habit_beside_the_exact_gain():
    gains, shares = exact_gains(), shares_all_out([load_agent("underdog"), load_agent("cautious")])
    assert gains[2, 4] > 0 > gains[4, 2]
    assert (shares[2, 4], shares[4, 2]) == (0.5, 0)


@pytest.mark.slow
def test_one_command_trains_and_grades_the_baselines(tmp_path, monkeypatch):
    brief = {"envs": 16, "batch_size": 64, "stages": 1, "graded_fights": 1}
    monkeypatch.setattr(baselines, "load_recipe", lambda name, **changes: load_recipe(name, **brief, **changes))
    learner, *others = baselines.remake(tmp_path, ["duel"], 64, 2, Workers(1)).rows
    assert list(learner.suites) == ["unseen-sheets-v1", "unseen-rules-v1", "duel-v1"]
    runs = [grade(run, load_suite("duel")[:2]).regret for run in sorted((tmp_path / "ppo-duel").iterdir())]
    assert (len(runs), learner.suites["duel-v1"].regret) == (3, pytest.approx(np.mean(runs)))
    assert {"trained", "mcts", "underdog"} <= {row.name for row in others}
