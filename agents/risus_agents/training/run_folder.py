"""The folder of one training run.

Files:
    run.json: the whole recipe, the seed, and the versions of Python and the libraries. Its format is `risus-gym-run`,
        at version 2.
    policy.npz: the finished policy, judge or NPC.
    curve.csv, curve.png: exact regret against steps. For parties, or where there are no small, even fights, it is the
        sampled score against `greedy`. The fights are from a tuning draw or from your own, and never from a suite.
    tensorboard/: the same curve, and SB3's logs with the mean reward, for `tensorboard --logdir runs`.
    checkpoint.pt: tensors and plain data, written after each stage.

After Ctrl-C or a kill, run the same command again, or `risus train FOLDER`. It goes on from the last checkpoint, and
ends with the same policy as an unbroken run. The methods `judge` and `npc` come out a little differently, since their
checkpoints leave out the recent positions that they learn from. A folder that holds another recipe, or anything else,
is refused. So is one whose scenario function has been edited since, or whose checkpoint is damaged.

A full disk stops the run, and leaves its last checkpoint as it was. A curve that is open in a spreadsheet only brings a
warning. If it is still locked when the run ends, close it and resume the run, which then just writes the files again.
"""

import json
import platform
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from risus_agents.networks.policy import RUN_POLICY
from risus_agents.training.recipe import Recipe
from risus_gym.base.errors import RisusError, at
from risus_gym.base.files import being, check_writable, write_file
from risus_gym.envs import ENV_IDS
from risus_gym.scenario.earlier import with_earlier_teaming
from risus_gym.scenario.fields import parse
from risus_gym.scenario.load import load_scenario
from risus_gym.scenario.model import Scenario

FORMAT, VERSION = "risus-gym-run", 2
_PACKAGES = ("risus-gym", "gymnasium", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib")


class _Version1Recipe(Recipe):
    """The recipe of a run that was begun when any side but a mob might team up by default."""

    @property
    def arguments(self) -> dict[str, Any]:
        given = super().arguments
        fights = given["scenario"]
        if callable(fights):
            given["scenario"] = lambda rng: with_earlier_teaming(load_scenario(fights(rng)))
        elif isinstance(fights, Scenario):
            given["scenario"] = with_earlier_teaming(fights)
        elif fights:
            given["scenario"] = [with_earlier_teaming(each) for each in fights]
        return given


class RunFolder:
    """The paths of a run's files, and its record of its own recipe."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.record = path / "run.json"
        self.checkpoint = path / "checkpoint.pt"
        self.policy = path / RUN_POLICY
        self.curve = path / "curve.csv"
        self.plot = path / "curve.png"
        self.logs = path / "tensorboard"

    def recipe(self) -> Recipe:
        """Return the recipe of the run that is here. Raises `RisusError` if its record cannot be read."""
        record = self._read_record()
        with at(str(self.record)):
            recipe = parse(Recipe, record.get("recipe"))
            return recipe.model_copy(update={"gear": 0}) if _hid_its_gear(record["recipe"], recipe) else recipe

    def as_begun(self, recipe: Recipe) -> Recipe:
        """Return a recipe for this folder, with its fights as they were when the run was begun."""
        if self.record.exists() and self._read_record()["version"] == 1:
            return _Version1Recipe.model_construct(recipe.model_fields_set, **dict(recipe))
        return recipe

    def _read_record(self) -> dict[str, Any]:
        with being("read", self.record):
            stored = self.record.read_bytes()  # it may be larger than a file that a person writes is allowed to be
        with suppress(ValueError, AttributeError):
            record: dict[str, Any] = json.loads(stored)
            if record.get("format") == FORMAT and record.get("version") in (1, VERSION):
                return record
        raise RisusError(f"{self.record}: it is not a run record of format version 1 or {VERSION}.")

    def check(self, recipe: Recipe) -> None:
        """Raise `RisusError` unless the folder is free, or holds a run of this very recipe, and can be written to."""
        with being("read", self.path):
            begun = self.record.exists()
            used = self.path.exists() and (
                not self.path.is_dir() or any(p.suffix != ".tmp" for p in self.path.iterdir())
            )
        if begun:
            theirs = _recorded(self.recipe())
            ours = _recorded(recipe)
            if differing := [key for key in ours if ours[key] != theirs[key]]:
                raise RisusError(
                    f"{self.path} holds a run that differs in {', '.join(differing)}. Choose another --out."
                )
            record = self._read_record()
            digest = record.get("function_digest") if record["version"] > 1 else None  # that of 1 was of sheets' text
            if digest and digest != recipe.function_digest():
                raise RisusError(
                    f"{self.path} holds a run on other fights: {recipe.scenario} has been edited. Choose another --out."
                )
        elif used:
            raise RisusError(f"{self.path} is not empty, and is not a training run. Choose another --out.")
        for path in (self.checkpoint, self.policy):
            check_writable(path)

    def open(self, recipe: Recipe) -> None:
        """Check the folder, and write the run's record if it has none yet."""
        self.check(recipe)
        if not self.record.exists():
            versions = {"python": platform.python_version()} | {name: metadata.version(name) for name in _PACKAGES}
            whole = _recorded(recipe)
            record = {"format": FORMAT, "version": VERSION, "seed": recipe.seed, "recipe": whole, "versions": versions}
            if digest := recipe.function_digest():
                record["function_digest"] = digest
            write_file(self.record, json.dumps(record, indent=2) + "\n")


def _hid_its_gear(stored: dict[str, Any], recipe: Recipe) -> bool:
    """Before recipes had the key `gear`, only Party-v1 and Gauntlet-v0 widened their spaces for it."""
    if "gear" in stored or stored.get("env") in (ENV_IDS["party"], ENV_IDS["gauntlet"]):
        return False
    return not isinstance(recipe.scenario, str) and bool(recipe.spec().envelope.gear)


def _recorded(recipe: Recipe) -> dict[str, Any]:
    """Every key, but only the rules that were given: the environment varies some of the others."""
    whole = recipe.model_dump(mode="json") | {"rules": recipe.rules.model_dump(exclude_unset=True)}
    if isinstance(recipe.scenario, tuple):  # hundreds of them, in full, would make a very large record
        whole["scenario"] = [scenario.to_dict() for scenario in recipe.scenario]
    return whole
