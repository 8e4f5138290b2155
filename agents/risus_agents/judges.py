"""Judges that users have trained."""

import json
from pathlib import Path

from risus_agents.policy import Policy, read_arrays
from risus_gym.base.errors import RisusError
from risus_gym.base.text import shorten
from risus_gym.game.judged import Judged
from risus_gym.judge.network import FORMAT, network_from


def load_learned(path: Path) -> Policy | Judged:
    """A judge's file or a policy's. Nothing in either is ever run."""
    try:
        arrays = read_arrays(path)
        is_judge = json.loads(arrays["meta"].tobytes())["format"] == FORMAT
    except (KeyError, TypeError, ValueError, RecursionError):
        is_judge = False  # and `Policy.load` will say what is wrong with it
    if not is_judge:
        return Policy.load(path)
    try:
        return Judged(network_from(arrays))
    except (KeyError, IndexError, TypeError, ValueError) as error:
        cause = str(error) if isinstance(error, RisusError) else f"the file is damaged: {shorten(repr(error))}."
        raise RisusError(f"{path}: {cause}") from None
