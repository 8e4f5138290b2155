"""`risus train`."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from risus_gym.base.errors import RisusError
from risus_lab.cli.flags import USUAL_AGENTS, Address, Aims, Backend, WorkerCount
from risus_lab.terminal import command_line, progress, say, warn

if TYPE_CHECKING:
    from risus_agents.training.recipe import Recipe


def train(
    recipe: Annotated[
        str | None, Argument(help="A TOML or JSON recipe, a bundled one by name, or a run's folder. Default: demo.")
    ] = None,
    scenario: Annotated[
        str | None, Option(metavar="FILE", help="With no recipe: train an NPC for this one fight.")
    ] = None,
    side: Annotated[str | None, Option(metavar="NAME", help="The side that it plays. Default: the second.")] = None,
    against: Annotated[
        str | None, Option(metavar="AGENT", help=f"Its opponent: {USUAL_AGENTS}. Default: typical.")
    ] = None,
    aim: Aims = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The run's folder. Default: in runs, by the file's name.")
    ] = None,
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
    """Train an NPC for an aim in one fight, or any agent from a recipe. Run the same command again to resume.

    Notes:

    It needs the train extra. The saved policy can be given to any command as an agent, by its file or its folder.

    These recipes are bundled, in configs/risus_configs/recipes. "demo" makes a quick agent for classic duels.
    "duel-self-play", "advanced-self-play" and "gauntlet-self-play" learn by reinforcement alone, and the first two
    share their weights over clichés. "monsters" is an example of your own monsters against unknown characters. "duel",
    "advanced" and "party" make the shipped policies. "judge-classic" and "judge-advanced" make the networks behind
    estimates, in about 60 and 25 minutes of one core. "npc-classic" and "npc-advanced" make those of the exported NPC,
    in about 50 and 10.

    Each run uses one thread, so on one machine a seed always gives the same policy. Several seeds run side by side, and
    a cluster must share the output folder. Stable-Baselines3 draws from the process's own generators, so runs in one
    process take turns, and each leaves those generators and torch's settings as it found them.
    """
    from risus_agents.training.recipe import load_recipe
    from risus_agents.training.run_folder import RunFolder
    from risus_lab.research.workers import Workers

    changes: dict[str, Any] = {"steps": steps} if steps else {}
    seeds = [{"seed": number} for number in dict.fromkeys(seed or ())] or [{}]
    if scenario is None and (side or against or aim):
        raise RisusError("--side, --against and --aim describe an NPC in one fight, so give --scenario FILE too.")
    if scenario is not None and recipe is not None:
        raise RisusError("Give a recipe or --scenario, not both.")
    source = scenario or recipe or "demo"
    earlier = RunFolder(Path(source))
    if scenario:
        recipes = [_recipe_for(scenario, side, against or "typical", aim or ["win"], changes | each) for each in seeds]
    elif os.path.isfile(earlier.record):
        out = out or earlier.path
        recipes = [earlier.recipe().model_copy(update=changes | each) for each in seeds]
    else:
        recipes = [load_recipe(source, **changes, **each) for each in seeds]
    out = out or Path("runs", Path(source).stem)
    runs = [(each, out / f"seed-{each.seed}" if len(recipes) > 1 else out) for each in recipes]
    for each, path in runs:
        RunFolder(path).check(each)
        if RunFolder(path).checkpoint.exists():
            warn(f"{path} holds this run already; going on from its last checkpoint.", "Note")
    if not all(map(find_spec, ("torch", "sb3_contrib", "tensorboard"))):
        raise RisusError('Training needs the train extra: in the checkout, pip install ".[train]".')

    from risus_agents.training.train import train as run

    try:
        if recipes[0].method == "aim":
            for each, path in runs:
                _train_for_an_aim(each, path)
            return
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


def _recipe_for(source: str, side: str | None, against: str, aim: list[str], changes: dict[str, Any]) -> "Recipe":
    """Every name is checked here, before any work."""
    from risus_agents.training.recipe import recipe_for_an_aim
    from risus_gym.scenario.load import load_scenario
    from risus_lab.cli.fights import side_of

    scenario = load_scenario(source)
    for warning in scenario.warnings:
        warn(warning)
    recipe = recipe_for_an_aim(scenario, side_of(scenario, side or "2", "--side"), against, aim, **changes)
    recipe.challenge()
    return recipe


def _train_for_an_aim(recipe: "Recipe", path: Path) -> None:
    from risus_agents.training.for_an_aim import train_for_an_aim
    from risus_lab.gm.training_report import show_outcome

    with progress("Training", recipe.steps) as advance:
        outcome = train_for_an_aim(recipe, path, advance)
    show_outcome(outcome, recipe.opponents[0])
    export = command_line(["risus", "export", "--network", str(path), "--out", "npc"])
    say(f"\nSaved in {path}, which can be named wherever an agent can. Take it away: {export}")


def _bench_command(recipe: "Recipe", path: Path) -> str:
    """A policy refuses any other fights and rules than its own."""
    suite = "small-party" if recipe.kind == "party" else recipe.kind
    fights = ["--scenario", "FILE"] if recipe.own_fights else ["--suite", suite]
    rules = [f"--rule={key}={value}".lower() for key, value in recipe.rules.model_dump(exclude_unset=True).items()]
    return command_line(["risus", "bench", str(path), *fights, *rules])
