"""A training recipe: everything that decides what a run learns."""

import hashlib
import inspect
import json
import os
from collections.abc import Sequence
from functools import cached_property
from itertools import cycle, islice
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from risus_agents.grading.trials import Challenge, challenge_of
from risus_agents.loading.foreign import IN_CODE, named_in_code
from risus_agents.loading.names import SHIPPED_POLICIES
from risus_agents.networks.npc.agent import EXPORTED
from risus_agents.networks.npc.network import WIDTHS
from risus_gym.base.errors import RisusError, at
from risus_gym.base.text import fold
from risus_gym.envs import ENV_IDS
from risus_gym.envs.draws import PARTIES
from risus_gym.envs.kinds import KINDS, kind_of
from risus_gym.envs.spec import Spec
from risus_gym.game.built_in import parts_of
from risus_gym.game.fight import Fight, setup_of
from risus_gym.scenario.fields import Keyword, Model, Names, Number, parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.load import load_scenario, load_scenarios, read_mapping
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.rules import FIRST_RULINGS, Rules
from risus_gym.solver.size import rough_size

_FIGHTS, _SEED, _SIDE = 500, 3, "Monsters"


def against_unknown_characters(monsters: Sequence[Fighter], default: Spec) -> list[Scenario]:
    """Return fights in which each monster in turn is side 0, against the first side of a default fight."""
    rng = np.random.default_rng(_SEED)
    fights = []
    for monster in islice(cycle(monsters), _FIGHTS):
        drawn = default.drawn(rng).scenario
        characters = [fighter.to_dict() for fighter in drawn.fighters[: drawn.sides.count(0)]]
        fighters = [monster.to_dict() | {"side": _SIDE}, *characters]
        aggressor = _SIDE if drawn.aggressor else drawn.side_names[0]
        with at("monsters"):
            fights.append(
                load_scenario({"aggressor": aggressor, "rules": drawn.rules.model_dump(), "fighters": fighters})
            )
    return fights


Share = Annotated[float, Field(ge=0, le=1), Number]
_DIGESTED = 100  # fights, by which an edit to a scenario function is noticed
_SMALL_FIGHT = 1_000_000  # states. It takes fewer games to learn
_MOST_SCENARIOS = 500  # so that the run's record stays small


def _count(most: int, least: int = 1) -> Any:
    return Field(ge=least, le=most)


def _loaded(given: Any) -> Any:
    """A function stays a name, so that reading a recipe runs no code."""
    if given is None or (isinstance(given, str) and IN_CODE.fullmatch(given) and not os.path.exists(given)):
        return given
    if not isinstance(given, list | tuple):
        return load_scenario(given)
    if len(given) > _MOST_SCENARIOS:
        raise RisusError(f"there are {len(given)}, and the limit is {_MOST_SCENARIOS}. Name a function instead.")
    return tuple(load_scenarios(given))


def _under_first_rulings(scenario: Scenario) -> Scenario:
    """Except for any that it names itself."""
    return scenario.with_rules(**FIRST_RULINGS | scenario.rules.model_dump(exclude_unset=True))


def _seat(given: Any) -> Any:
    return int(given) if given in ("0", "1") else given


def _as_fighters(given: Any) -> Any:
    listed = given if isinstance(given, list | tuple) else [given]
    return [{"cliches": each} if isinstance(each, str) else each for each in listed]


class Recipe(Model):
    """Everything that decides what a run learns.

    A recipe that names a function or a class runs that code, so read a stranger's recipe before you train it. An empty
    one is refused.

    With `monsters`, it makes 500 fights, each of one monster against the first side of one of the environment's default
    fights. With a list as its `scenario`, the policy will play under any value of a rule that varied in the list. After
    a function, that is every rule that `rules` did not fix.

    In advanced combat, to wait once is often just as good as to attack. An aggressor who always waits loses, but the
    reward for any one such turn does not say so. `idle_cost` makes it say so, in training but never in a grade.
    """

    env: Annotated[str, AfterValidator(lambda name: ENV_IDS[kind_of(name)])] = Field(
        default=ENV_IDS["duel"], description="An environment's id."
    )
    rules: Rules = Field(default_factory=Rules, description="The rule options. Default: those of that environment.")
    scenario: Annotated[Scenario | tuple[Scenario, ...] | str | None, BeforeValidator(_loaded)] = Field(
        default=None,
        description="A fight, as a table, a bundled name or a path from the current folder; a list of up to 500; "
        "or a function, as module:name or file.py:name. Default: new fighters each episode.",
    )
    monsters: Annotated[tuple[Fighter, ...], BeforeValidator(_as_fighters), Field(max_length=100)] = Field(
        default=(), description="Instead of scenario: up to 100 sheets or tables of fighters."
    )
    seat: Annotated[Literal[0, 1, "random"] | None, BeforeValidator(_seat), Keyword, Number] = Field(
        default=None,
        description="The side that is trained and graded: 0, 1 or random. Default: 0 with monsters, and else random.",
    )
    gear: Literal[0, 1] | None = Field(
        default=None,
        description="Whether observations show bonus dice and lost tools. Default: 1 if a scenario has any.",
    )
    method: Annotated[Literal["ppo", "distil", "judge", "npc", "aim"], Keyword] = Field(
        default="ppo",
        description="ppo is MaskablePPO. distil learns from the solver, and is not reinforcement learning. judge "
        "trains a judge, npc an NPC for any fight, and aim an NPC for one scenario, seat and "
        "opponent.",
    )
    seed: Annotated[int, _count(2**32 - 1, 0), Number] = Field(
        default=0, description="For the first weights, the fights and the dice."
    )
    steps: Annotated[int, _count(10**12), Number] = Field(
        default=1_000_000,
        description="The agent's decisions, or for distil the examples shown. It is rounded up to whole rollouts "
        "or batches.",
    )
    stages: Annotated[int, _count(10_000), Number] = Field(
        default=10, description="How many times to grade and save a checkpoint."
    )
    layers: Annotated[tuple[Annotated[int, _count(4096)], ...], Field(min_length=1, max_length=8)] = Field(
        default=(128, 128), description="Hidden widths. A judge needs at least four, and an npc exactly seven."
    )
    learning_rate: Annotated[float, Field(gt=0, le=1), Number] = Field(
        default=0.002, description="It falls to 0 over the run."
    )
    batch_size: Annotated[int, _count(1 << 20, 2), Number] = Field(
        default=2048, description="The examples in each step of learning."
    )
    graded_fights: Annotated[int, _count(1000), Number] = Field(
        default=16, description="How many fights the learning curve is measured on."
    )
    envs: Annotated[int, _count(1 << 16), Number] = Field(
        default=1024, description="For ppo: how many episodes run at once."
    )
    rollout: Annotated[int, _count(4096, 2), Number] = Field(
        default=16, description="For ppo: the steps of each between updates."
    )
    epochs: Annotated[int, _count(100), Number] = Field(
        default=2, description="For ppo, judge and npc: how many times each step is learned from, on average."
    )
    entropy: Share = Field(default=0.01, description="For ppo: the bonus, which also falls to 0.")
    gae_lambda: Share = Field(
        default=0.8,
        description="For ppo and judge: the weight of what happened a step later, against the network's own "
        "forecast. Gamma is always 1.",
    )
    opponents: Annotated[Names, Field(min_length=1)] = Field(
        default=("greedy", "underdog"),
        description="For ppo: the agents that share the other episodes, by name, file or folder. For aim: just one.",
    )
    self_play: Share = Field(
        default=0.0,
        description="For ppo: the share of episodes against itself. A quarter of those are against one of its "
        "last eight stages.",
    )
    shared_width: Annotated[int, _count(4096, 0), Number] = Field(
        default=0, description="For ppo: the width of the weights that all clichés share. With 0 it is a plain network."
    )
    idle_cost: Share = Field(
        default=0.0,
        description="For ppo: the reward that the aggressor loses for a turn without an attack. A win is worth 1.",
    )
    aim: Names = Field(default=("win",), description="For aim: what the NPC wants, such as protect=Priest.")
    solved_after: Annotated[int, _count(10**12, 0), Number] | None = Field(
        default=None, description="For judge: the step from which solved fights are taught too. Default: never."
    )
    start_from: str | None = Field(
        default=None,
        description="For judge and npc: an agent of that kind and with the same layers, such as trained or a "
        "run's folder, whose weights the run starts from. Default: random weights.",
    )
    fights: Annotated[int, _count(1_000_000), Number] = Field(
        default=1000,
        description="For distil: how many fights to draw and solve. One of over 400,000 states is skipped.",
    )
    states_per_fight: Annotated[int, _count(100_000), Number] = Field(
        default=500, description="For distil: how many states to take from each."
    )

    @property
    def kind(self) -> str:
        """The kind of fight behind its environment's id."""
        return kind_of(self.env)

    @property
    def sides(self) -> tuple[int, ...]:
        """The sides that the learner plays."""
        if self.seat == "random" or (self.seat is None and not self.monsters):
            return (0, 1)
        return (self.seat or 0,)

    @property
    def plays_any_fight(self) -> bool:
        """Whether it trains a judge or an NPC, which no envelope limits."""
        return self.method in ("judge", "npc")

    @property
    def own_fights(self) -> bool:
        """Whether it gives fights or monsters, in place of the environment's default fights."""
        return self.scenario is not None or bool(self.monsters)

    @property
    def arguments(self) -> dict[str, Any]:
        """The arguments for its environment."""
        seat = "random" if len(self.sides) > 1 else self.sides[0]
        gear = {} if self.gear is None else {"gear": self.gear}
        return {"rules": self.rules, "scenario": self._fights, "seat": seat} | gear

    @cached_property
    def _fights(self) -> Any:
        if self.monsters:
            return against_unknown_characters(self.monsters, Spec(self.kind, rules=self.rules))
        if not isinstance(self.scenario, str):
            return self.scenario
        if not callable(function := named_in_code(self.scenario)):
            raise RisusError(f"scenario: {self.scenario} is not a function.")
        return function

    def function_digest(self) -> str | None:
        """Return a hash of the fights that its scenario function draws, or None if it has no function.

        If the function does not draw the same fights from the same seed, the hash is of its own code instead.
        """
        if not isinstance(self.scenario, str):
            return None

        def drawn() -> str:
            rng = np.random.default_rng(0)
            with at("scenario"):
                return json.dumps(
                    [load_scenario(self._fights(rng)).to_dict() for _ in range(_DIGESTED)], sort_keys=True
                )

        fights = drawn()
        return hashlib.sha256((fights if fights == drawn() else inspect.getsource(self._fights)).encode()).hexdigest()

    def challenge(self) -> Challenge:
        """Return what it trains an NPC for. Raises `RisusError` for an unknown opponent, aim or name."""
        if not isinstance(self.scenario, Scenario):
            raise RisusError("scenario: an NPC is trained for an aim in one fight, so give just one.")
        return challenge_of(self.scenario, self.sides[0], self.opponents[0], self.aim)

    def spec(self) -> Spec:
        """Return the fights and spaces of its environment."""
        return Spec(self.kind, **self.arguments)

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, data: Any) -> Any:
        """A stored recipe may name Party-v0. That was Party-v1 with two rule options set otherwise."""
        if not isinstance(data, dict) or not fold(str(data.get("env"))).endswith("party-v0"):
            return data
        with at("scenario"):
            scenario = _loaded(data.get("scenario"))
        data = data | {"env": ENV_IDS["party"]}
        if isinstance(scenario, Scenario):
            return data | {"scenario": _under_first_rulings(scenario)}
        if isinstance(scenario, tuple):
            return data | {"scenario": [_under_first_rulings(each) for each in scenario]}
        with at("rules"):
            given = parse(Rules, data.get("rules", {})).model_dump(exclude_unset=True)
        return data | {"rules": FIRST_RULINGS | given}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        with at("opponents"):
            for name in self.opponents:
                if not (set(name) & set(".:/\\") or os.path.exists(name) or name in (EXPORTED, *SHIPPED_POLICIES)):
                    parts_of(name)
        if self.monsters and self.scenario is not None:
            raise RisusError("give monsters or a scenario, not both.")
        if self.method == "distil" and KINDS[self.kind].draws == PARTIES and self.scenario is None:
            raise RisusError("method: the default party fights are too large to solve, so they cannot be distilled.")
        if self.method == "ppo" and self.envs * self.rollout % self.batch_size == 1:
            raise RisusError("batch_size: envs × rollout leaves a last batch of one step, which PPO cannot learn from.")
        if self.plays_any_fight and (self.own_fights or self.rules.model_fields_set - {"system"}):
            raise RisusError(
                f"method: {self.method} learns every kind of fight, so takes no scenario and no rule but system."
            )
        if self.method == "aim" and (len(self.sides) > 1 or len(self.opponents) > 1):
            raise RisusError("method: aim needs a seat, 0 or 1, and just one opponent.")
        if self.method != "aim" and self.aim != ("win",):
            raise RisusError('aim: only method = "aim" trains for one.')
        if self.start_from and not self.plays_any_fight:
            raise RisusError("start_from: only a judge or an NPC can start from another.")
        if self.method == "judge" and len(self.layers) < 4:
            raise RisusError("layers: a judge needs at least four.")
        if self.method == "npc" and len(self.layers) != WIDTHS:
            raise RisusError(f"layers: an NPC needs exactly {WIDTHS}.")
        return self


def recipe_for_an_aim(scenario: Scenario, side: int, opponent: str, aim: Sequence[str], **changes: Any) -> Recipe:
    """Return the recipe that trains one side of a fight for an aim, with any `changes` to its keys."""
    is_small = rough_size(setup_of(Fight(scenario))) <= _SMALL_FIGHT
    usual = {"steps": 300_000 if is_small else 900_000, "stages": 6, "batch_size": 256, "gae_lambda": 0.7}
    given = {"scenario": scenario, "seat": side, "opponents": [opponent], "aim": aim}
    return parse(Recipe, {"method": "aim"} | usual | given | changes)


def load_recipe(source: str | os.PathLike[str], **changes: Any) -> Recipe:
    """Return a recipe from a TOML or JSON file, or a bundled one by name, with any `changes` to its keys.

    Raises `RisusError` if it is not valid.
    """
    if not (data := read_mapping(source, "recipes")):
        raise RisusError(f'{os.fspath(source)} is empty. For a run with every default, write env = "Duel-v0" in it.')
    with at(os.fspath(source)):
        return parse(Recipe, data | changes if isinstance(data, dict) else data)
