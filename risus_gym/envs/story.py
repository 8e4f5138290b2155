"""Text rendering of a single episode."""

from risus_gym.base.errors import RisusError
from risus_gym.envs.episodes import Episodes
from risus_gym.game.narration import Replay

RENDER_MODES = ["ansi", "human"]
_JOURNAL = 1 << 18


def journal_size(render_mode: str | None) -> int:
    if render_mode not in (None, *RENDER_MODES):
        raise RisusError(f'render_mode must be "ansi", "human" or None, not {render_mode!r}.')
    return _JOURNAL if render_mode else 0


class Story:
    """Replays an episode from its seed and choices, so rendering never changes what happens."""

    def __init__(self, episodes: Episodes) -> None:
        self._journal, self._told = episodes.journal, 0
        start = episodes.fight(0).start
        self._replay = Replay(start, int(episodes.episodes["first_seed"][0]))
        self._opening = [f"{f.name}: {f.summary}" for f in start.fighters if f.standing]

    def more(self) -> str:
        """What has happened since the last call."""
        choices, self._told = (
            self._journal[1 + self._told : 1 + self._journal[0]].tolist(),
            int(self._journal[0]),
        )
        lines, self._opening = self._opening + self._replay.tell(choices), []
        return "".join(line + "\n" for line in lines)
