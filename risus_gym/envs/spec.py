"""The arguments that all the environments share, and the episodes and spaces that follow from them."""

import copy
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, fields
from importlib.metadata import entry_points
from typing import Any

import numpy as np
from gymnasium import spaces

from risus_gym.base.errors import OutsideEnvelopeError, RisusError, UnknownArgumentError, at
from risus_gym.base.names import suggest
from risus_gym.base.records import stack
from risus_gym.base.text import fold
from risus_gym.encoding.actions import action_names
from risus_gym.encoding.envelope import ADVANCED_DUEL, Envelope, has_gear, needed_by
from risus_gym.encoding.features import feature_names
from risus_gym.envs import ENV_IDS
from risus_gym.envs.constants import default_constants, duel_constants
from risus_gym.envs.draws import GAUNTLETS, GIVEN, Sampling, blank_setup, catalogue, draw_fight
from risus_gym.envs.episodes import Episodes
from risus_gym.envs.kinds import KINDS
from risus_gym.envs.stepping import RANDOM_SEAT
from risus_gym.envs.supply import Drawn, Listed, Made, Supply, drawn_scenario
from risus_gym.game.agent import Agent
from risus_gym.game.aims import AimLike, check_aim, read_aim
from risus_gym.game.built_in import AGENT_NAMES, player
from risus_gym.game.fight import Fight, setup_of
from risus_gym.game.strategies import Function, agent_of
from risus_gym.jit.constants import NO_CONSTANTS, Constants
from risus_gym.rules.dice_rule import loaded_rule, option_for
from risus_gym.rules.options import SWITCHES
from risus_gym.rules.records import Setup
from risus_gym.rules.tables import scratch
from risus_gym.scenario.fields import parse
from risus_gym.scenario.load import ScenarioLike, load_scenario, load_scenarios
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.rules import BREVET_DICE, Rules

Who = str | os.PathLike[str] | Agent | Function


def agent_for(who: Who) -> Agent:
    """Return an agent by name, file or itself. A name that the game does not know is passed to `risus_agents`."""
    if not isinstance(who, str | os.PathLike):
        return agent_of(who)
    name = os.fspath(who)
    loaders = [] if fold(name) in AGENT_NAMES else entry_points(group="risus_gym", name="load_agent")
    agent: Agent = next((loader.load() for loader in loaders), player)(name)
    return agent


def agents_for(given: Who | Sequence[Who]) -> list[Agent]:
    """Return one opponent or several as a list. Raises `RisusError` if there are none."""
    if isinstance(given, str) or not isinstance(given, Sequence):
        return [agent_for(given)]
    if not given:
        raise RisusError("The list of opponents is empty.")
    return [agent_for(who) for who in given]


Scenarios = ScenarioLike | Sequence[ScenarioLike] | Callable[[np.random.Generator], ScenarioLike]

_HIDES_GEAR = "plays this fight's bonus dice and lost tools, but its observations cannot show them. Pass gear=1."
_OTHER_SYSTEM = "was given a fight of the other combat system. It plays that fight as written, in spaces that fit it."
ARGUMENTS = (
    "scenario",
    "rules",
    "opponent",
    "seat",
    "strict",
    "aim",
    "dice_rule",
    *(field.name for field in fields(Envelope)),
)


def spec_for(scenario: ScenarioLike) -> "Spec":
    """One fight exactly as written, in the spaces that agents see when they are asked about it."""
    loaded = load_scenario(scenario)
    with warnings.catch_warnings(action="ignore"):
        return Spec("duel", loaded, loaded.rules.model_dump())


class Spec:
    """Which fights an environment plays, from which seat, against whom."""

    def __init__(
        self,
        kind: str,
        /,
        scenario: Scenarios | None = None,
        rules: Rules | Mapping[str, Any] | None = None,
        opponent: Who | Sequence[Who] = "greedy",
        seat: int | str | None = None,
        strict: bool = False,
        aim: AimLike | None = None,
        dice_rule: Any = None,
        **wider: int,
    ) -> None:
        for unknown in sorted(set(wider) - set(ARGUMENTS)):
            hint = suggest(unknown, ARGUMENTS)
            raise UnknownArgumentError(f"The environment got an unexpected keyword argument '{unknown}'.{hint}")
        if seat not in (None, 0, 1, "random"):
            raise RisusError(f'seat must be 0, 1 or "random", not {seat!r}.')
        with at("rules"):
            given = (rules if isinstance(rules, Rules) else parse(Rules, rules or {})).model_dump(exclude_unset=True)
        given |= option_for(dice_rule)
        self._id = ENV_IDS[kind]
        self._kind = KINDS[kind]
        self._given = given
        self._function = scenario if callable(scenario) else None
        listed = [] if scenario is None or callable(scenario) else load_scenarios(scenario)
        self.fights = [self._under_our_rules(each) for each in listed]
        self.opponents = agents_for(opponent)
        self.strict = strict
        either_side = scenario is None and self._kind.draws != GAUNTLETS
        self._seat = RANDOM_SEAT if seat == "random" or (seat is None and either_side) else seat or 0
        self._aim = None if aim is None else read_aim(aim)
        if self._aim and scenario is None and any(wish.name for wish in self._aim.wishes):
            raise RisusError("An aim that names a fighter needs a scenario with that fighter in it.")
        for fight in self.fights:
            self._check_aim(fight)

        fixed = self._kind.rules | given
        self.rules = self.fights[0].scenario.rules if self.fights else parse(Rules, fixed)
        # The rule is kept so that its tables go with the environment when that is pickled.
        self._dice_rule = loaded_rule(self.rules.dice_rule) if self.rules.dice_rule else None
        self._sampling = sampling = Sampling()
        sampling.kind = self._kind.draws if scenario is None else GIVEN
        sampling.catalogue = catalogue(self.rules.pumps)
        if self.rules.system == "advanced":
            sampling.vary_zones, sampling.vary_round_limit = "zones" not in fixed, "round_limit" not in fixed
        self.envelope = self._widened(self._kind.envelope | Envelope(**wider), may_show_gear=wider.get("gear") != 0)
        if any(fight.scenario.rules.system != fixed["system"] for fight in self.fights):
            warnings.warn(f"{self._id} {_OTHER_SYSTEM}", stacklevel=2)
        self.action_names, self.feature_names = action_names(self.envelope), feature_names(self.envelope)

    @property
    def varied_rules(self) -> tuple[str, ...]:
        """The rules that may differ from one episode to the next."""
        if self._function:
            return tuple(rule for rule in SWITCHES if rule not in self._given)
        each = [fight.scenario.rules for fight in self.fights]
        return tuple(rule for rule in SWITCHES if len({getattr(rules, rule) for rules in each}) > 1)

    def observation_space(self) -> spaces.Space[Any]:
        """Return a new observation space for one episode."""
        return spaces.Box(-1.0, 1.0, (len(self.feature_names),), np.float32)

    def action_space(self) -> spaces.Discrete[np.int64]:
        """Return a new action space for one episode."""
        return spaces.Discrete(len(self.action_names))

    def episodes(
        self, size: int, max_steps: int | None = None, threads: int | None = None, **settings: Any
    ) -> Episodes:
        """Return `size` episodes, each truncated after `max_steps`. `settings` are further fields of `Settings`."""
        for name, value in (("num_envs", size), ("max_episode_steps", max_steps), ("threads", threads)):
            check_count(name, value)
        settings = {"sampling": self._sampling, "seat": self._seat, "max_steps": max_steps or 0} | settings
        supply = self._supply(size)
        return Episodes(supply, self.envelope, self.opponents, self._constants(), threads, aim=self._aim, **settings)

    def playing(self, scenario: ScenarioLike) -> "Spec":
        """The same spaces, seat and opponents, for one other fight."""
        other = copy.copy(self)
        other.fights = [self._fitted(scenario)]
        other._function = None
        other._sampling = self._sampling.copy()
        other._sampling.kind = GIVEN
        return other

    def drawn(self, rng: np.random.Generator) -> Fight:
        """One fight, drawn as an episode's is."""
        if self._function:
            return self._fitted(self._function(rng))
        if self.fights:
            return self.fights[rng.integers(len(self.fights))]
        setup = self._blank()
        draw_fight(self._sampling, setup, scratch.seeded(rng))
        return Fight(drawn_scenario(setup, self.rules))

    def refuse_illegal(self, actions: Any, masks: Any) -> None:
        """In strict mode, raise before anything has changed."""
        for row in np.flatnonzero(~masks[np.arange(len(masks)), actions])[:1]:
            allowed = ", ".join(f"{a} ({self.action_names[a]})" for a in np.flatnonzero(masks[row]))
            raise RisusError(f"Action {actions[row]} ({self.action_names[actions[row]]}) is illegal. Legal: {allowed}.")

    def _check_aim(self, fight: Fight) -> None:
        if self._aim:
            for seat in range(2) if self._seat == RANDOM_SEAT else [int(self._seat)]:
                check_aim(self._aim, fight, seat)

    def _under_our_rules(self, scenario: Scenario) -> Fight:
        """The fight as it is written, but for any `rules` that this environment was given."""
        return Fight(scenario.with_rules(**self._given) if self._given else scenario)

    def _widened(self, envelope: Envelope, may_show_gear: bool) -> Envelope:
        for rules in [fight.scenario.rules for fight in self.fights] or [self.rules]:
            if rules.system == "advanced":
                envelope |= ADVANCED_DUEL | Envelope(zones=rules.zones)
        if not self.fights:
            lent = BREVET_DICE if self.rules.brevet else 0
            return envelope | Envelope(dice=self._kind.envelope.dice + lent)
        setups = stack(map(setup_of, self.fights))
        if has_gear(setups) and may_show_gear:
            envelope |= Envelope(gear=1)
        elif has_gear(setups):
            warnings.warn(f"{self._id} {_HIDES_GEAR}", stacklevel=3)
        return envelope | needed_by(setups)

    def _fitted(self, scenario: ScenarioLike) -> Fight:
        """A fight that arrives once the spaces are fixed."""
        with at("scenario"):
            fight = self._under_our_rules(load_scenario(scenario))
        self._check_aim(fight)
        setups = stack([setup_of(fight)])
        held = asdict(self.envelope)
        if lacking := [f"{key}={n}" for key, n in asdict(needed_by(setups)).items() if n > held[key]]:
            raise OutsideEnvelopeError(
                f"This fight does not fit the environment's spaces. Make it with {', '.join(lacking)}, or more."
            )
        if has_gear(setups) and not self.envelope.gear:
            warnings.warn(f"{self._id} {_HIDES_GEAR}", stacklevel=2)
        return fight

    def _blank(self) -> Setup:
        return blank_setup(self.rules, self._sampling.kind)

    def _supply(self, size: int) -> Supply:
        if self._function:
            return Made(size, self.drawn)
        return Listed(size, self.fights) if self.fights else Drawn(size, self._blank(), self.rules)

    def _constants(self) -> Constants:
        """A variant of the step takes seconds to compile, so only the default duels and parties get their own."""
        if self._sampling.kind == GIVEN:
            variants = {duel_constants(setup_of(fight)) for fight in self.fights}
            return variants.pop() if len(variants) == 1 else NO_CONSTANTS
        if self._given or self.envelope != self._kind.envelope or self._kind.draws == GAUNTLETS:
            return duel_constants(self._blank())
        return default_constants(self._blank(), self._sampling, self.envelope)


def check_count(name: str, value: object) -> None:
    """Raise `RisusError`, naming the argument, unless its value is None or a whole number of at least 1."""
    if value is not None and not (isinstance(value, int | np.integer) and value >= 1):
        raise RisusError(f"{name} must be a whole number of at least 1, not {value!r}.")
