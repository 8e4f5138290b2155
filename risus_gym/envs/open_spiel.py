"""Any scenario as an OpenSpiel game, with the actions and observations of its environment. Needs the `openspiel` extra.

Importing this registers the game, so `pyspiel.load_game("python_risus", {"scenario": "catman"})` works too.
"""

import json
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyspiel

from risus_gym.base.errors import RisusError
from risus_gym.base.records import stack
from risus_gym.encoding.decisions import choices_for, seen_by
from risus_gym.game.fight import Batch, Fight, Position, chosen, fight_batch, settled, setup_of, state_of
from risus_gym.rules.records import TALLY_BYTES, state_bytes
from risus_gym.scenario.load import ScenarioLike, load_scenario

_PARAMETERS = {"scenario": "catman", "scenario_hex": ""}
_MOST_OUTCOMES = 4096  # of one roll
_LONGEST = 10_000  # OpenSpiel wants a bound, but advanced combat can go round in circles for any number of choices

_GAME_TYPE = pyspiel.GameType(
    short_name="python_risus",
    long_name="Combat in Risus",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_PARAMETERS,
)


def game(scenario: ScenarioLike) -> Any:
    """Return a scenario as an OpenSpiel game. Player 0 is the side listed first, and returns are 1, 0 or -1.

    It needs the `openspiel` extra. The game has its environment's actions and observations, and each roll is a chance
    node. The import also registers `python_risus`, whose parameter `scenario` is a file or a bundled name. Advanced
    fights have cycles, so limit the depth of any search in them.
    """
    # OpenSpiel writes a game as its parameters, in a syntax that brackets and commas would break.
    as_hex = json.dumps(load_scenario(scenario).to_dict()).encode().hex()
    return RisusGame({"scenario_hex": as_hex})


class _Node:
    """A position, with what OpenSpiel asks about it again and again. It never changes, so clones share it."""

    def __init__(self, position: Position) -> None:
        self.position = settled(position)

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __getstate__(self) -> dict[str, Position]:
        return {"position": self.position}

    @cached_property
    def batch(self) -> Batch:
        return fight_batch(self.position.fight, stack([state_of(self.position)]), np.random.default_rng(0))

    @cached_property
    def outcomes(self) -> tuple[tuple[float, Position], ...]:
        return self.position.outcomes()


class RisusGame(pyspiel.Game):  # type: ignore[misc]
    """One scenario. Its parameter `scenario` is a file, or the name of a bundled one."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = _PARAMETERS | (params or {})
        as_hex = params["scenario_hex"]
        scenario = json.loads(bytes.fromhex(as_hex)) if as_hex else params["scenario"]
        self.start = _Node(Fight(scenario).start)
        about = pyspiel.GameInfo(
            num_distinct_actions=len(self.start.batch.action_names),
            max_chance_outcomes=_MOST_OUTCOMES,
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=_LONGEST,
        )
        super().__init__(_GAME_TYPE, about, params)

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickling would leave out what `__init__` has made."""
        return game, (self.start.position.fight.scenario.to_dict(),)

    def new_initial_state(self) -> "RisusState":
        """Return the state at the start of the fight."""
        return RisusState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        """Return what makes observations. Nothing is hidden, so there is one kind."""
        return _Observer(len(self.start.batch.feature_names))


class RisusState(pyspiel.State):  # type: ignore[misc]
    """A position of the fight. Choices with no alternative are skipped."""

    def __init__(self, game: RisusGame) -> None:
        super().__init__(game)
        self.node = game.start

    @property
    def position(self) -> Position:
        """The same state, in the terms of `risus_gym`."""
        return self.node.position

    def current_player(self) -> int:
        """Return the side that chooses, or OpenSpiel's number for the dice or for the end."""
        if self.position.over:
            return int(pyspiel.PlayerId.TERMINAL)
        return int(pyspiel.PlayerId.CHANCE) if self.position.side is None else self.position.side

    def is_terminal(self) -> bool:
        """Whether the fight is over."""
        return self.position.over

    def returns(self) -> list[float]:
        """Return 1 for the winner and -1 for the loser, or else 0 for both."""
        for_side_0 = 0.0 if self.position.score is None else 2 * self.position.score - 1
        return [for_side_0, 0.0 - for_side_0]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Return the number and the chance of each result of the roll."""
        return [(number, chance) for number, (chance, _) in enumerate(self.node.outcomes)]

    def _legal_actions(self, player: int) -> list[int]:
        return list(np.flatnonzero(self.node.batch.mask[0]).tolist())

    def _apply_action(self, action: int) -> None:
        if action not in (legal := self.legal_actions()):
            raise RisusError(f"Action {action} is illegal here. Legal: {legal}.")
        if self.position.side is None:
            self.node = _Node(self.node.outcomes[action][1])
        else:
            self.node = _Node(chosen(self.position, int(choices_for(self.node.batch, [action])[0])))

    def _action_to_string(self, player: int, action: int) -> str:
        return f"roll_{action}" if player == pyspiel.PlayerId.CHANCE else self.node.batch.action_names[action]

    def __str__(self) -> str:
        """Algorithms tell states apart by this, so it ends with the whole situation."""
        situation = bytes(state_of(self.position))[TALLY_BYTES : state_bytes(setup_of(self.position.fight))]
        fighters = "".join(f"{fighter.name}: {fighter.summary}\n" for fighter in self.position.fighters)
        return f"{self.position.prompt}\n{fighters}{situation.hex()}"


class _Observer:
    def __init__(self, size: int) -> None:
        self.tensor = np.zeros(size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: RisusState, player: int) -> None:
        self.tensor[:] = seen_by(state.node.batch, np.array([player], np.int16))[0]

    def string_from(self, state: RisusState, player: int) -> str:
        return str(state)


pyspiel.register_game(_GAME_TYPE, RisusGame)
