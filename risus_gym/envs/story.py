"""Rendering a single episode, as text or as a picture."""

from functools import cached_property
from typing import Any

from risus_gym.base.errors import RisusError
from risus_gym.envs.episodes import Episodes
from risus_gym.game.narration import Replay

RENDER_MODES = ["ansi", "human", "rgb_array"]
_JOURNAL = 1 << 18


def journal_size(render_mode: str | None) -> int:
    """Return how many choices an episode must keep for a render mode. Raises `RisusError` for an unknown mode."""
    if render_mode not in (None, *RENDER_MODES):
        raise RisusError(f'render_mode must be "ansi", "human", "rgb_array" or None, not {render_mode!r}.')
    return _JOURNAL if render_mode else 0


class Story:
    """Replays an episode from its seed and choices, so rendering never changes what happens.

    It does no work until it is asked, since Stable-Baselines3 turns rendering on whether or not it is used.
    """

    def __init__(self, episodes: Episodes, mode: str) -> None:
        self._episodes = episodes
        self._mode = mode
        self._lines: list[str] = []
        self._replayed = self._given = 0  # choices, and lines

    def render(self) -> Any:
        """Return a picture, or the story since the last call, or None if the story is printed as it happens."""
        if self._mode == "rgb_array":
            from risus_gym.envs.picture import picture

            self._catch_up()
            return picture(self._replay.position, self._replay.last_exchange, self._lines)
        return self._more() if self._mode == "ansi" else None

    def show(self) -> None:
        """Print what has happened since the last call, if the mode is "human"."""
        if self._mode == "human":
            print(self._more(), end="")

    def follow_new_dice(self) -> None:
        """Go on with the episode's present dice. Call this when it is given other ones in mid-fight."""
        self._catch_up()
        self._replay.reseed(int(self._episodes.episodes["dice_seed"][0]))

    @cached_property
    def _replay(self) -> Replay:
        start = self._episodes.fight(0).start
        self._lines += [f"{f.name}: {f.summary}" for f in start.fighters if f.standing]
        return Replay(start, int(self._episodes.episodes["first_seed"][0]))

    def _catch_up(self) -> None:
        journal = self._episodes.journal
        told = self._replay.tell(journal[1 + self._replayed : 1 + journal[0]].tolist())
        self._lines += told
        self._replayed = int(journal[0])

    def _more(self) -> str:
        """What has happened since the last call."""
        self._catch_up()
        fresh = self._lines[self._given :]
        self._given = len(self._lines)
        return "".join(line + "\n" for line in fresh)
