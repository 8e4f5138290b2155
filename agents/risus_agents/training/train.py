"""Running a recipe in a folder, from the start or from its last checkpoint."""

import io
import pickle
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from torch.utils.tensorboard import SummaryWriter

from risus_agents.loading.isolation import sole_use_of_torch
from risus_agents.loading.names import load_agent
from risus_agents.training.aiming import AimLearner
from risus_agents.training.distil import Distiller
from risus_agents.training.evaluation import AimEvaluation, Evaluation
from risus_agents.training.learner import METHODS, Learner
from risus_agents.training.npc import NpcLearner
from risus_agents.training.ppo import PPOLearner
from risus_agents.training.recipe import Recipe
from risus_agents.training.run_folder import RunFolder
from risus_agents.training.self_play import SelfPlay
from risus_gym.base.errors import RisusError
from risus_gym.base.files import being, csv_text, png_bytes, write_file

Curve = list[tuple[int, float]]
VERSION = 1  # of a checkpoint
_LEARNERS: dict[str, Callable[[Recipe], Learner]] = {
    "ppo": PPOLearner,
    "distil": Distiller,
    "judge": SelfPlay,
    "npc": NpcLearner,
    "aim": AimLearner,
}
_DAMAGE = RuntimeError, OSError, EOFError, LookupError, TypeError, ValueError, pickle.PickleError, zipfile.BadZipFile
_LABELS = {
    "worth": "worth of the aim (points)",
    "regret": "regret (points; lower is better)",
    "score_against_greedy": "score against greedy (%)",
}


def train(recipe: Recipe, path: Path, advance: Callable[[int], None] = lambda _: None) -> tuple[str, float]:
    """Run a recipe in a folder, and return the name and last value of the learning curve.

    `advance` is told of steps as they are taken. It runs on one thread, so that a seed gives the same policy however
    many cores there are. Raises `RisusError` if the folder holds another run, or cannot be written to.
    """
    folder = RunFolder(path)
    folder.check(recipe)
    with sole_use_of_torch():
        return _train(folder.as_begun(recipe), folder, advance)


def _train(recipe: Recipe, folder: RunFolder, advance: Callable[[int], None]) -> tuple[str, float]:
    learner = _LEARNERS[recipe.method](recipe)
    has_aim = recipe.method == "aim"
    evaluation = AimEvaluation(recipe) if has_aim else Evaluation(recipe)
    marks = {name: evaluation(load_agent(name)) for name in evaluation.rivals}
    folder.open(recipe)  # only now, so that a recipe with a bad opponent or function leaves nothing behind
    curve = _resume(learner, folder.checkpoint) if folder.checkpoint.exists() else []
    advance(curve[-1][0] if curve else 0)
    write_curve = _CurveWriter()
    for stage in range(len(curve), recipe.stages):
        with being("written", folder.logs):
            steps = learner.learn(stage, advance, folder.logs)
        curve.append((steps, evaluation(learner.policy())))
        if has_aim and curve[-1][1] == max(value for _, value in curve):  # it keeps its best stage, and not its last
            learner.policy().save(folder.policy)
        saved = io.BytesIO()
        torch.save({"version": VERSION, "curve": curve, "learner": learner.state()}, saved)
        write_file(folder.checkpoint, saved.getvalue())
        with being("written", folder.logs), SummaryWriter(str(folder.logs), filename_suffix=".curve") as log:
            log.add_scalar(f"grade/{evaluation.name}", curve[-1][1], steps)
        write_curve(folder.curve, csv_text([("steps", evaluation.name), *curve]))
    if not has_aim:
        learner.policy().save(folder.policy)
    write_curve(folder.curve, csv_text([("steps", evaluation.name), *curve]))  # it may have been locked until now
    write_curve(folder.plot, _plot(recipe, evaluation.name, curve, marks))
    return evaluation.name, curve[-1][1]


class _CurveWriter:
    """People open a curve to watch a run, and a spreadsheet then locks it. The checkpoint holds the curve too."""

    def __init__(self) -> None:
        self._warned: set[Path] = set()

    def __call__(self, path: Path, content: str | bytes) -> None:
        try:
            write_file(path, content)
        except RisusError as error:
            if path not in self._warned:
                self._warned.add(path)
                remedy = "If it is open in another program, close it. Resuming the run brings it up to date."
                warnings.warn(f"{error} Training is not affected. {remedy}", stacklevel=2)


def _resume(learner: Learner, checkpoint: Path) -> Curve:
    with being("read", checkpoint):
        stored = io.BytesIO(checkpoint.read_bytes())
    try:
        if zipfile.ZipFile(stored).testzip():  # torch does not check the sums that it wrote
            raise zipfile.BadZipFile
        stored.seek(0)
        saved: dict[str, Any] = torch.load(stored, weights_only=True)
        if saved["version"] == VERSION:
            learner.restore(saved["learner"])
            return list(saved["curve"])
    except _DAMAGE:
        raise RisusError(f"{checkpoint}: it is damaged or from another run. Move it away to start again.") from None
    raise RisusError(f"{checkpoint}: it has format version {saved['version']}; this release reads {VERSION}.")


def _plot(recipe: Recipe, measure: str, curve: Curve, marks: dict[str, float]) -> bytes:
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip(*curve, strict=True), marker="o", color="#0072b2", label="this run")
    for (name, value), dashes in zip(marks.items(), ("--", ":"), strict=False):
        axes.axhline(value, linestyle=dashes, color="0.3", label=name)
    subject = ", ".join(recipe.aim).replace("$", r"\$") if recipe.method == "aim" else recipe.env
    axes.set(xlabel="steps", ylabel=_LABELS[measure], title=f"{subject}: {METHODS[recipe.method]}")
    axes.set_xlim(left=0)
    axes.set_ylim(bottom=0 if measure == "regret" else None)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.legend()
    return png_bytes(figure)
