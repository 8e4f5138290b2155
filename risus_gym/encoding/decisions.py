"""Many decisions at once, as the built-in agents see them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from risus_gym.base.records import Ints, RecordArray, columns
from risus_gym.encoding.actions import action_map, action_names, checked_actions, mask_all
from risus_gym.encoding.envelope import Envelope
from risus_gym.encoding.features import feature_names, feature_places
from risus_gym.encoding.observe import observe_all
from risus_gym.rules.options import ADVANCED
from risus_gym.rules.records import Situations


@dataclass(frozen=True, eq=False, repr=False)
class Decisions:
    """One decision to a row, each seen from the side that makes it."""

    rng: np.random.Generator  # draw from this, so that a seed reproduces a run
    envelope: Envelope
    setups: RecordArray
    which: NDArray[np.int64]  # by row, its place in `setups`
    states: RecordArray

    def __len__(self) -> int:
        return len(self.states)

    @cached_property
    def observation(self) -> NDArray[np.float32]:
        """What the side that decides sees, a row for each decision."""
        return seen_by(self, self.states["side"].copy())

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """Which actions are legal."""
        masks = np.zeros((len(self), len(self.action_names)), bool)
        mask_all.sized(len(self))(action_map(self.envelope), situations_of(self), masks)
        return masks

    @property
    def action_names(self) -> tuple[str, ...]:
        """The name of each column of `mask`."""
        return action_names(self.envelope)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The name of each column of `observation`."""
        return feature_names(self.envelope)

    def __getitem__(self, rows: Ints) -> Self:
        return replace(self, which=self.which[rows], states=self.states.take(rows))


def situations_of(decisions: Decisions) -> Situations:
    """Return the decisions in the form that compiled code takes."""
    return Situations(decisions.setups, decisions.which, decisions.states)


def rows_by_system(decisions: Decisions) -> list[tuple[str, NDArray[np.int64]]]:
    """The rows of classic combat and those of advanced, each only if there are any."""
    advanced = decisions.setups["rules"]["system"][decisions.which] == ADVANCED
    both = ("classic", np.flatnonzero(~advanced)), ("advanced", np.flatnonzero(advanced))
    return [(system, rows) for system, rows in both if len(rows)]


def seen_by(decisions: Decisions, sides: NDArray[np.int16]) -> NDArray[np.float32]:
    """Return the observation of each row as the given side sees it, whether or not it is the one to decide."""
    out = np.zeros((len(decisions), len(decisions.feature_names)), np.float32)
    observe_all.sized(len(out))(feature_places(decisions.envelope), situations_of(decisions), sides, out)
    return out


def actions_for(decisions: Decisions, choices: Ints, rows: Ints | slice = slice(None)) -> NDArray[np.int64]:
    """The action for each choice. The choices are one to a row, or else of the rows given."""
    actions = columns(action_map(decisions.envelope))["action"]
    return np.asarray(actions[decisions.states["phase"][rows], choices], np.int64)


def choices_for(decisions: Decisions, actions: ArrayLike) -> NDArray[np.int64]:
    """The engine's choices for an agent's actions. An illegal action becomes the first legal one."""
    checked = checked_actions(actions, len(decisions), len(decisions.action_names))
    mask = decisions.mask
    legal = np.where(mask[np.arange(len(decisions)), checked], checked, mask.argmax(axis=1))
    return np.asarray(columns(action_map(decisions.envelope))["choice"][legal], np.int64)
