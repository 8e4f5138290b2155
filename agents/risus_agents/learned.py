"""The files that training leaves: policies, judges and NPCs."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from risus_agents.npc.agent import Exported
from risus_agents.npc.network import NpcNetwork
from risus_agents.policy import Policy, read_arrays
from risus_gym.base.errors import RisusError
from risus_gym.base.text import shorten
from risus_gym.game.judged import Judged, Trained
from risus_gym.judge.network import Network

_READERS: dict[str, Callable[[dict[str, Any]], Judged | Exported]] = {
    Network.FORMAT: lambda arrays: Trained(Network.from_arrays(arrays)),
    NpcNetwork.FORMAT: lambda arrays: Exported(NpcNetwork.from_arrays(arrays)),
}


def load_learned(path: Path) -> Policy | Judged | Exported:
    """Nothing in the file is ever run."""
    try:
        arrays = read_arrays(path)
        read = _READERS[json.loads(arrays["meta"].tobytes())["format"]]
    except (KeyError, TypeError, ValueError, RecursionError):
        return Policy.load(path)  # which says what is wrong with it, if it is no policy either
    try:
        return read(arrays)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        cause = str(error) if isinstance(error, RisusError) else f"the file is damaged: {shorten(repr(error))}."
        raise RisusError(f"{path}: {cause}") from None
