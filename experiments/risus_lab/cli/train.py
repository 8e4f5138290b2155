"""`risus train`."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from risus_gym.base.errors import RisusError
from risus_lab.cli.flags import Address, Backend, WorkerCount
from risus_lab.terminal import command_line, progress, say, warn

if TYPE_CHECKING:
    from risus_agents.training.recipe import Recipe


def train(
    recipe: Annotated[str, Argument(help="A TOML or JSON recipe, a bundled one by name, or a run's folder.")] = "demo",
    out: Annotated[Path | None, Option(metavar="DIR", help="The run's folder. Default: runs/RECIPE.")] = None,
    steps: Annotated[
        int | None, Option(min=1, metavar="N", help="How many steps to train for. Default: the recipe's.")
    ] = None,
    seed: Annotated[
        list[int] | None,
        Option(
            min=0,
            max=2**32 - 1,
            metavar="N",
            help="The run's seed. Default: the recipe's. Repeat it for several runs, each in DIR/seed-N.",
        ),
    ] = None,
    workers: WorkerCount = None,
    backend: Backend = "local",
    address: Address = None,
) -> None:
    """Train an agent from a recipe. Run the same command again to resume."""
    from risus_agents.training.recipe import load_recipe
    from risus_agents.training.run_folder import RunFolder
    from risus_lab.research.workers import Workers

    changes: dict[str, Any] = {"steps": steps} if steps else {}
    seeds = [{"seed": number} for number in dict.fromkeys(seed or ())] or [{}]
    earlier = RunFolder(Path(recipe))
    if os.path.isfile(earlier.record):
        out = out or earlier.path
        recipes = [earlier.recipe().model_copy(update=changes | each) for each in seeds]
    else:
        out = out or Path("runs", Path(recipe).stem)
        recipes = [load_recipe(recipe, **changes, **each) for each in seeds]
    runs = [(each, out / f"seed-{each.seed}" if len(recipes) > 1 else out) for each in recipes]
    for each, path in runs:
        RunFolder(path).check(each)
        if RunFolder(path).checkpoint.exists():
            warn(f"{path} holds this run already; going on from its last checkpoint.", "Note")
    if not all(map(find_spec, ("torch", "sb3_contrib", "tensorboard"))):
        raise RisusError('Training needs the train extra: in the checkout, pip install ".[train]".')

    from risus_agents.training.train import train as run

    try:
        if len(runs) == 1 and backend == "local" and not address:
            with progress("Training", recipes[0].steps) as advance:
                results = [run(*runs[0], advance)]
        else:
            jobs = [(each, path.resolve()) for each, path in runs]
            results = Workers(workers, backend, address).map(run, jobs, "Training")
    except KeyboardInterrupt:
        warn("Run the same command again to resume from the last checkpoint.", "Stopped")
        raise Exit(130) from None
    for (each, path), (measure, value) in zip(runs, results, strict=True):
        folder = RunFolder(path)
        say(f"Saved {folder.policy}, with {measure.replace('_', ' ')} {value:.2f} points on the tuning fights.")
        say(f"Its learning curve is {folder.plot}. Compare it: {_bench_command(each, path)}")


def _bench_command(recipe: "Recipe", path: Path) -> str:
    """A policy refuses any other fights and rules than its own."""
    suite = "small-party" if recipe.kind == "party" else recipe.kind
    fights = ["--scenario", "FILE"] if recipe.own_fights else ["--suite", suite]
    rules = [f"--rule={key}={value}".lower() for key, value in recipe.rules.model_dump(exclude_unset=True).items()]
    return command_line(["risus", "bench", str(path), *fights, *rules])
