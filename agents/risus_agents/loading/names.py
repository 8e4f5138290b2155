"""Finding an agent from what a user typed."""

import os
import zipfile
from importlib import resources
from pathlib import Path

from risus_agents.loading.foreign import IN_CODE, from_code, from_zip
from risus_agents.mcts import MCTS, TreeSearch
from risus_agents.networks.npc.agent import EXPORTED, Exported
from risus_agents.networks.npc.network import NpcNetwork
from risus_agents.networks.policy import RUN_POLICY, Policy
from risus_gym.base.errors import RisusError
from risus_gym.base.files import being
from risus_gym.base.text import fold
from risus_gym.game.agent import Agent
from risus_gym.game.built_in import AGENT_NAMES, built_in
from risus_gym.game.judged import Judged, Trained
from risus_gym.judge.layers import opened_network
from risus_gym.judge.network import Network

SHIPPED_POLICIES = ("duel", "advanced", "party")


def load_agent(name: str | os.PathLike[str], *, allow_pickle: bool = False) -> Agent:
    """Return an agent by its name.

    Args:
        name: a built-in agent, `mcts`, one of `SHIPPED_POLICIES`, a policy's, judge's or NPC's file, a run's folder,
            or a strategy or a class as `module:name` or `file.py:name`.
        allow_pickle: accept a Stable-Baselines3 zip too. Loading one runs any code in it.

    Raises:
        RisusError: if there is no such agent, or its file is foreign or damaged.
    """
    if isinstance(name, str) and fold(name) in AGENT_NAMES:
        return built_in(name)
    text = os.fspath(name)
    path = Path(name)
    if not os.path.exists(text):
        if IN_CODE.fullmatch(text):
            return from_code(text)
        if fold(text) == MCTS:
            return TreeSearch()
        if fold(text) in SHIPPED_POLICIES:
            with resources.as_file(resources.files("risus_agents.shipped") / f"{fold(text)}.npz") as shipped:
                return Policy.load(shipped)
        if not set(text) & set("./\\"):
            return Exported() if fold(text) == EXPORTED else built_in(text)
    if path.suffix == ".py":
        raise RisusError(f"{text}: name the function or the class too, as in {text}:hunch.")
    with being("read", text):
        if os.path.isdir(path) and not (path / RUN_POLICY).exists():
            raise RisusError(f"{text}: there is no {RUN_POLICY} in it. Give the folder of one finished training run.")
    if allow_pickle and _is_from_sb3(path):
        return from_zip(path)
    return _learned_agent(path / RUN_POLICY if os.path.isdir(path) else path)


def _is_from_sb3(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "policy.pth" in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False  # and `_learned_agent` will say what is wrong with it


def _learned_agent(path: Path) -> Policy | Judged | Exported:
    """The policy, judge or NPC in a file that training left."""
    with opened_network(path) as file:
        if file.meta["format"] == Network.FORMAT:
            return Trained(Network.from_file(file))
        if file.meta["format"] == NpcNetwork.FORMAT:
            return Exported(NpcNetwork.from_file(file))
        return Policy.from_file(file)
