"""`risus export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from risus_gym.base.errors import RisusError
from risus_gym.base.files import refuse_to_overwrite, write_files
from risus_gym.base.phrases import listed
from risus_lab.cli.flags import Force, NoDiceRule, refuse_dice_rule
from risus_lab.terminal import say


def export(
    out: Annotated[Path, Option(metavar="DIR", file_okay=False, help="The folder to write.")],
    network: Annotated[
        list[str] | None,
        Option(
            metavar="RUN",
            help="The folder or file of an NPC that you trained. Give one for each combat system. "
            "Default: the shipped ones.",
        ),
    ] = None,
    vectors: Annotated[
        int, Option(min=1, max=5000, metavar="N", help="How many test vectors for each combat system.")
    ] = 100,
    force: Force = False,
    dice_rule: NoDiceRule = None,
) -> None:
    """Export the rules and an NPC for any fight, as JavaScript and ONNX. They need no Python.

    Notes:

    It writes npc.mjs, a module with no dependencies for browsers and for Node 18 or later; duel.html, an example game
    in one file; classic.onnx and advanced.onnx, the same networks for any engine that runs ONNX; and vectors.json, with
    which a port can check itself.
    """
    from risus_agents.export.portable.folder import FILES, npc_files
    from risus_agents.loading.names import load_agent
    from risus_agents.networks.npc.agent import Exported
    from risus_agents.networks.npc.network import shipped_npc

    refuse_dice_rule(dice_rule, "The export")
    refuse_to_overwrite([out / name for name in FILES], force)
    networks = {system: shipped_npc(system) for system in ("classic", "advanced")}
    for name in network or ():
        if not (isinstance(agent := load_agent(name), Exported) and agent.network):
            raise RisusError(f"{name} cannot be exported. Train one that can with: risus train --scenario FILE")
        networks[agent.network.system] = agent.network
    write_files({out / name: content for name, content in npc_files(list(networks.values()), vectors).items()})
    say(f"Wrote {', '.join(FILES)} to {out}.")
    for purpose in filter(None, (each.purpose for each in networks.values())):
        named = [*purpose.protected, *purpose.hunted]
        hint = f" Your game must give the same `name` to {listed(named)}." if named else ""
        say(f"Its aim is {purpose.aim}.{hint}")
    say(f"Open {out / 'duel.html'} in a browser to play against it.")
