"""Policy files, shipped agents, difficulty levels and search."""

import io
import json
import pickle
import zipfile
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import risus_agents
from risus_agents import Optimal, OutsideTrainingWarning, Policy, Search, load_agent
from risus_agents.grading.matches import play_out, play_seat
from risus_agents.grading.regret import regret, sample_plays
from risus_agents.grading.suites import load_suite
from risus_agents.training.recipe import Recipe, load_recipe
from risus_gym import Fight, RisusError, solve
from risus_gym.base.records import columns, stack
from risus_gym.envs.spec import Spec
from risus_gym.game.fight import fight_batch, settled, setup_of, state_of
from risus_gym.game.levels import LEVELS, Noisy
from risus_gym.scenario.fields import parse
from risus_gym.solver.graph import Graph
from risus_gym.tactics.styles import STYLES
from support import armed, assert_near, duel, party

SHIPPED = Path(risus_agents.__file__).parent / "shipped"
RNG = np.random.default_rng(0)


def test_asking_by_name_solves_a_fight_once():
    start = Fight(duel(3, 4)).start
    with mock.patch("risus_gym.game.players.Graph", wraps=Graph) as solving:
        assert start.ask("optimal").label == start.ask("optimal").label
        assert pickle.loads(pickle.dumps(start)).ask("greedy")
    assert solving.call_count == 1


def test_an_agent_can_be_asked_for_its_option_in_a_position():
    start = Fight(duel(3, 4)).start
    assert start.ask("optimal").label == "go all-out with Fighter" != start.ask("cautious").label
    novice = load_agent("novice")
    taken = [start.ask(novice, seed).label for seed in range(40)]
    assert set(taken) == {option.label for option in start.options}
    assert taken == [start.ask(novice, seed).label for seed in range(40)]
    assert start.ask("novice", 0).label == taken[0]
    with pytest.raises(RisusError, match="load_agent"):
        start.ask("runs/mine")
    with pytest.raises(RisusError, match="Nobody has a choice"):
        start.options[0].after.options[0].after.ask(novice)


def test_a_fight_is_solved_once_whatever_lies_between_the_fields_of_its_setup():
    optimal, start = Optimal(), settled(Fight(duel(3, 4)).start)
    for filler in range(3):
        batch = fight_batch(start.fight, stack([state_of(start)]), RNG)
        batch.setups.view(np.uint8)[:] = filler
        batch.setups[:] = columns(setup_of(start.fight))
        optimal.act(batch)
    assert len(optimal.solved._kept) == 1


@pytest.mark.parametrize("kind", ["duel", "advanced", "party"])
def test_each_shipped_policy_is_small_and_made_by_its_recipe(kind):
    policy = Policy.load(SHIPPED / f"{kind}.npz")
    assert (SHIPPED / f"{kind}.npz").stat().st_size < 1_000_000
    assert parse(Recipe, policy.about["recipe"]) == load_recipe(kind)


@pytest.mark.parametrize(("suite", "most"), [("duel", 0.5), ("advanced", 1.5)])
@pytest.mark.slow
def test_the_shipped_duellists_beat_every_baseline_against_optimal_play(suite, most):
    solutions = [solve(scenario) for scenario in load_suite(suite)[:5]]
    regrets = {
        name: np.mean([regret(each, load_agent(name)) for each in solutions]) for name in ("trained", *STYLES[1:])
    }
    assert regrets.pop("trained") < min(most, *regrets.values())


@pytest.mark.parametrize("style", STYLES[:7])
def test_the_shipped_party_policy_beats_each_baseline_head_to_head(style):
    scores = play_out(
        Spec("party"),
        load_agent(SHIPPED / "party.npz"),
        load_agent(style),
        2000 if style in ("greedy", "underdog") else 400,
        0,
    )
    assert scores.mean() - 3 * scores.std() / np.sqrt(len(scores)) > 0.5


def test_a_saved_policy_plays_as_it_did(tmp_path):
    policy, observations = Policy.load(SHIPPED / "duel.npz"), RNG.random((5, 128), np.float32)
    policy.save(tmp_path / "copy.npz")
    assert np.array_equal(load_agent(tmp_path / "copy.npz").logits(observations), policy.logits(observations))


def edited(**changes):
    arrays = dict(np.load(SHIPPED / "duel.npz"))
    meta = json.loads(arrays["meta"].tobytes()) | changes.pop("meta", {})
    np.savez(packed := io.BytesIO(), **arrays | changes | {"meta": np.frombuffer(json.dumps(meta).encode(), np.uint8)})
    return packed.getvalue()


def zipped(name):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(name, "")
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lambda: (SHIPPED / "duel.npz").read_bytes()[:5000], "truncated"),
        (lambda: b"", "not a Risus Gym policy"),
        (lambda: zipped("notes.txt"), "not a Risus Gym policy"),
        (lambda: zipped("policy.pth"), "--allow-pickle"),
        (lambda: edited(meta={"version": 99}), "version 99"),
        (lambda: edited(meta={"envelope": {"dice": 9}}), "do not match"),
        (lambda: edited(biases_0=np.zeros(3)), "do not match"),
        (lambda: edited(biases_0=np.full(192, np.nan)), "not numbers"),
        (lambda: edited(seen=np.array([print], object)), "damaged"),
    ],
)
def test_a_bad_policy_file_is_refused_with_the_reason(content, reason, tmp_path):
    (tmp_path / "policy.npz").write_bytes(content())
    with pytest.raises(RisusError, match=reason):
        load_agent(tmp_path / "policy.npz")


@pytest.mark.parametrize(
    ("fight", "reason"),
    [
        (duel(3, 3, pumps=True), "pumps = false"),
        (duel(9, 3), "9 dice"),
        (party([3, 3], [3]), "2 fighters"),
        (duel(3, 3, system="advanced") | {"first": "Red"}, "system"),
    ],
)
def test_a_policy_refuses_other_rules_and_larger_fights(fight, reason):
    with pytest.raises(RisusError, match=reason):
        Fight(fight).start.ask(load_agent(SHIPPED / "duel.npz"), RNG)


def test_a_policy_warns_of_what_it_never_met():
    with pytest.warns(OutsideTrainingWarning, match="funky"):
        Fight(duel("A (3d10)", 3)).start.ask(load_agent(SHIPPED / "duel.npz"), RNG)


@pytest.mark.parametrize(
    "fight",
    [
        duel("A (4), B (2d8)", 4, pumps=True, ties="both"),
        duel(armed(3, 6, drawn=False), armed(3, 6), system="advanced"),
    ],
)
def test_difficulty_levels_get_stronger_in_order_under_any_rules(fight):
    solution = solve(fight)
    regrets = [regret(solution, load_agent(name)) for name in ("random", *LEVELS, "perfect")]
    assert (np.diff(regrets) < 0).all()
    assert regrets[-1] < 0.05
    novice = pickle.loads(pickle.dumps(load_agent("novice")))
    asked = solution.played_by("optimal", novice).score() - solution.played_by(novice, "optimal").score()
    assert regrets[1] == pytest.approx(50 * asked)
    assert_near(
        play_seat(Spec("duel", fight), novice, load_agent("greedy"), 3000, 0, 0),
        solution.played_by(novice, "greedy").score(),
    )


def test_a_difficulty_level_falls_back_on_the_judge():
    start = Fight(duel(3, 4)).start
    assert start.ask(Noisy(0.005, 1), RNG).label == "go all-out with Fighter"


@pytest.mark.parametrize(
    "fight",
    [
        duel(armed(3, 8, drawn=False), armed(3, 7, "small"), system="advanced", zones=2) | {"first": "Red"},
        party([3, 2], [5]),
    ],
)
def test_search_gives_up_little(fight):
    solution, rng = solve(fight), np.random.default_rng(0)
    plays = [sample_plays(solution, Search(budget=100_000), side, 3, rng) for side in range(2)]
    assert np.mean([each.given_up.sum(axis=1) for each in plays]) < 0.03
