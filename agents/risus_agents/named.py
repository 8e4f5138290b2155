"""Finding an agent from what a user typed."""

import os
import zipfile
from pathlib import Path

from risus_agents.foreign import IN_CODE, from_code, from_zip
from risus_agents.learned import load_learned
from risus_agents.npc.agent import EXPORTED, Exported
from risus_agents.policy import RUN_POLICY
from risus_gym.base.errors import RisusError
from risus_gym.base.files import being
from risus_gym.base.text import fold
from risus_gym.game.agent import Agent
from risus_gym.game.built_in import AGENT_NAMES, built_in


def load_agent(name: str | os.PathLike[str], *, allow_pickle: bool = False) -> Agent:
    """A built-in agent, a policy file, a run's folder or `module:Class`; with `allow_pickle`, an SB3 zip too."""
    if isinstance(name, str) and fold(name) in AGENT_NAMES:
        return built_in(name)
    text, path = os.fspath(name), Path(name)
    if not os.path.exists(text):
        if IN_CODE.fullmatch(text):
            return from_code(text)
        if not set(text) & set("./\\"):
            return Exported() if fold(text) == EXPORTED else built_in(text)
    if path.suffix == ".py":
        raise RisusError(f"{text}: name the agent's class too, as in {text}:MyAgent.")
    with being("read", text):
        if os.path.isdir(path) and not (path / RUN_POLICY).exists():
            raise RisusError(f"{text}: there is no {RUN_POLICY} in it. Give the folder of one finished training run.")
    if allow_pickle and _is_from_sb3(path):
        return from_zip(path)
    return load_learned(path / RUN_POLICY if os.path.isdir(path) else path)


def _is_from_sb3(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "policy.pth" in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False  # and `load_learned` will say what is wrong with it
