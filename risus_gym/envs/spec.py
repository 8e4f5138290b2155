"""The arguments that all the environments share, and the episodes and spaces that follow from them."""

import warnings
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from risus_gym.base.errors import RisusError, at
from risus_gym.base.names import find, suggest
from risus_gym.encoding.actions import action_names
from risus_gym.encoding.envelope import ADVANCED_DUEL, DUEL, PARTY, Envelope, has_gear, needed_by
from risus_gym.encoding.features import feature_names
from risus_gym.envs import ENV_IDS
from risus_gym.envs.builds import default_constants, duel_constants
from risus_gym.envs.drawn import drawn_scenario
from risus_gym.envs.draws import DUELS, GIVEN, PARTIES, Sampling, blank_setup, catalogue, draw_fight
from risus_gym.envs.episodes import Episodes
from risus_gym.envs.stepping import RANDOM_SEAT
from risus_gym.game.agent import Agent
from risus_gym.game.fight import Fight, setup_of
from risus_gym.game.players import player
from risus_gym.jit.records import RecordArray, stack, view
from risus_gym.rules.records import Setup
from risus_gym.rules.scratch import scratch
from risus_gym.scenario.fields import parse
from risus_gym.scenario.load import ScenarioLike, load_scenario
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.rules import FIRST_RULINGS, Rules


class Kind(NamedTuple):
    """What an id stands for."""

    envelope: Envelope
    system: str
    draws: int
    first_release: bool  # it keeps that release's team rulings, and its spaces don't widen for gear


KINDS = {
    "duel": Kind(DUEL, "classic", DUELS, first_release=True),
    "advanced": Kind(ADVANCED_DUEL, "advanced", DUELS, first_release=True),
    "party": Kind(PARTY, "classic", PARTIES, first_release=True),
    "party-v1": Kind(PARTY, "classic", PARTIES, first_release=False),
}
_HIDES_GEAR = "plays this fight's bonus dice and lost tools, but its observations cannot show them. Pass gear=1."
_ARGUMENTS = ("scenario", "rules", "opponent", "seat", "strict", *(field.name for field in fields(Envelope)))


def kind_of(env_id: str) -> str:
    """The kind of fight behind an environment's id, or a kind's own name."""
    known = {name: kind for kind, full in ENV_IDS.items() for name in (kind, full, full.partition("/")[2])}
    return list(known.values())[find(env_id, list(known), "environment")]


def _kept_rulings(kind: Kind, scenario: Scenario | None) -> dict[str, str]:
    """The team rulings of the first release, where they matter and the scenario doesn't name its own."""
    if not kind.first_release or not (len(scenario.fighters) > 2 if scenario else kind.draws == PARTIES):
        return {}
    named = scenario.rules.model_fields_set if scenario else set()
    return {key: value for key, value in FIRST_RULINGS.items() if key not in named}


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
        scenario: ScenarioLike | None = None,
        rules: Rules | Mapping[str, Any] | None = None,
        opponent: str | Agent = "greedy",
        seat: int | str | None = None,
        strict: bool = False,
        **wider: int,
    ) -> None:
        envelope, system, draws, first_release = KINDS[kind]
        for unknown in sorted(set(wider) - set(_ARGUMENTS)):
            raise RisusError(f'Unknown argument "{unknown}".{suggest(unknown, _ARGUMENTS)}')
        if seat not in (None, 0, 1, "random"):
            raise RisusError(f'seat must be 0, 1 or "random", not {seat!r}.')
        with at("rules"):
            given = (rules if isinstance(rules, Rules) else parse(Rules, rules or {})).model_dump(exclude_unset=True)
        loaded = None if scenario is None else load_scenario(scenario)
        kept = _kept_rulings(KINDS[kind], loaded)
        self._fight = None if loaded is None else Fight(loaded.with_rules(**kept | given))
        self.rules = self._fight.scenario.rules if self._fight else parse(Rules, {"system": system} | kept | given)
        self.opponent, self.strict = player(opponent), strict
        self._seat = RANDOM_SEAT if seat == "random" or (seat is None and not self._fight) else seat or 0

        self._sampling = sampling = Sampling()
        sampling.kind = GIVEN if self._fight else draws
        sampling.catalogue = catalogue(self.rules.pumps)
        if self.rules.system == "advanced":
            sampling.vary_zones, sampling.vary_round_limit = "zones" not in given, "round_limit" not in given
            envelope |= ADVANCED_DUEL | Envelope(zones=self.rules.zones)
        self.envelope = (
            envelope | Envelope(**wider) | (needed_by(stack([setup_of(self._fight)])) if self._fight else envelope)
        )
        if self._fight and has_gear(stack([setup_of(self._fight)])) and not self.envelope.gear:
            if first_release:
                warnings.warn(f"{ENV_IDS[kind]} {_HIDES_GEAR}", stacklevel=2)
            else:
                self.envelope |= Envelope(gear=1)
        self.action_names, self.feature_names = action_names(self.envelope), feature_names(self.envelope)
        self._default = not (self._fight or given) and self.envelope == KINDS[kind].envelope

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(-1.0, 1.0, (len(self.feature_names),), np.float32)

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(len(self.action_names))

    def episodes(
        self, size: int, max_steps: int | None = None, threads: int | None = None, **settings: Any
    ) -> Episodes:
        for name, value in (("num_envs", size), ("max_episode_steps", max_steps), ("threads", threads)):
            if value is not None and not (isinstance(value, int | np.integer) and value >= 1):
                raise RisusError(f"{name} must be a whole number of at least 1, not {value!r}.")
        setup = setup_of(self._fight) if self._fight else self._blank()
        setups = stack([setup] * size)
        fights = _Fights(self._fight, setups, self.rules)
        settings = {"sampling": self._sampling, "seat": self._seat, "max_steps": max_steps or 0} | settings
        # A build takes seconds to compile, so only the default fights get one of their own.
        known = default_constants(setup, self._sampling, self.envelope) if self._default else duel_constants(setup)
        return Episodes(setups, fights, self.envelope, self.opponent, known, threads, **settings)

    def drawn(self, rng: np.random.Generator) -> Fight:
        """One fight, drawn as an episode's is."""
        if self._fight:
            return self._fight
        setup = self._blank()
        draw_fight(self._sampling, setup, scratch.seeded(rng))
        return Fight(drawn_scenario(setup, self.rules))

    def _blank(self) -> Setup:
        return blank_setup(self.rules, self._sampling.kind)

    def refuse_illegal(self, actions: Any, masks: Any) -> None:
        """In strict mode, raise before anything has changed."""
        for row in np.flatnonzero(~masks[np.arange(len(masks)), actions])[:1]:
            allowed = ", ".join(f"{a} ({self.action_names[a]})" for a in np.flatnonzero(masks[row]))
            raise RisusError(f"Action {actions[row]} ({self.action_names[actions[row]]}) is illegal. Legal: {allowed}.")


class _Fights:
    """The fight in each row of the episodes."""

    def __init__(self, given: Fight | None, setups: RecordArray, rules: Rules) -> None:
        self._given, self._setups, self._rules = given, setups, rules

    def __call__(self, row: int) -> Fight:
        return self._given or Fight(drawn_scenario(view(Setup, self._setups, row), self._rules))
