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
    """Return an agent by its name, which any command takes too. `AGENT_NAMES` lists the plain built-in ones.

    Names:
        optimal: strictly the solver's best play, or `search` in a fight that is too large. Others are graded against
            it.
        perfect, best: the same, but of nearly equal moves it takes the cheapest.
        trained: the judge, which is the network behind estimates, looking a turn or a few ahead. It plays any fight.
        search: the judge, with ten times the budget for looking ahead.
        novice, casual, seasoned, expert: the difficulty levels.
        reckless, cowardly, vicious: the temperaments. Name them alone, or with a level as in `vicious-novice`, or with
            `trained` to keep the solver out of it. The words may come in any order, joined by spaces or hyphens.
        exported: the NPC that `risus export` writes.
        mcts: plain tree search, which is UCT with 1,000 random rollouts for each decision, and nothing learned.
        duel, advanced: the shipped policies for classic and advanced duels, which were distilled from the solver.
        party: the shipped policy for classic parties, which learned by self-play.
        typical: ordinary players, as forecasts assume.
        random: any legal choice.
        cautious: its best cliché, and never all-out.
        berserker: always all-out.
        bully: all-out when two or more dice ahead, as the quick rule's author suggests.
        underdog: all-out when behind.
        trickster: an inappropriate cliché, if it has one with at least 2 dice and within 2 of its best.
        greedy: the most hits dealt less hits taken in this exchange, weighed by damage. It pumps and spends Lucky Shots
            when that gains hits. Between two teams, or with enormous pools, it scales the exchange down.
        skirmisher: as `cautious`, but it prefers reach and backs out of the enemy's.
        turtle: as `cautious`, but it heals early. When it is not the aggressor, it holds its ground and dodges.
        A file or a folder: what `risus train` made.
        file.py:name, module:name: your own function of a `Position`, or a class of `Agent`, which is called with no
            arguments.

    The agents from `cautious` to `turtle` draw their best weapon, close in, heal when hurt, attack the weakest foe,
    team up if they may, and give losses to the helper who can best spare them. All but `greedy` never pump, and spend a
    Lucky Shot on every roll.

    `allow_pickle` accepts a Stable-Baselines3 zip too. Loading one runs any code in it. Raises `RisusError` if there is
    no such agent, or if its file is foreign or damaged.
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
