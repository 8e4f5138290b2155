"""The files of an exported NPC."""

import base64
import json
import math
import re
from collections.abc import Sequence
from importlib import resources

import numpy as np

from risus_agents.export.portable.engine import engine_data
from risus_agents.export.portable.onnx_model import onnx_model
from risus_agents.export.portable.plain import Plain
from risus_agents.export.portable.playthroughs import playthroughs_of
from risus_agents.export.portable.vectors import vectors_of
from risus_agents.networks.npc.network import FACT_RECORDS, LAYERS, NpcNetwork
from risus_gym.base.credit import credit_and_licence
from risus_gym.base.sense import DELAY_COST, DRASTIC_GAIN, EQUAL_THRIFT, NEAR_ENOUGH
from risus_gym.game.levels import LEVELS
from risus_gym.game.temperaments import TEMPERAMENTS
from risus_gym.judge.stalling import AGGRESSORS_PRICE, DEFENDERS_PRICE, REPEATING_PRICE
from risus_gym.scenario.rules import Rules

FORMAT, VERSION = "risus-gym-vectors", 1
FILES = ("npc.mjs", "duel.html", "classic.onnx", "advanced.onnx", "vectors.json")
_PARTS = (  # of the module, each after any whose constants it uses
    *("npc", "helpers", "engine", "gear", "sheets", "reading", "telling"),
    *("moves", "network", "weighing", "rolling", "words", "fight"),
)
_VECTORS_FOR_A_PLAYTHROUGH = 5
_LARGEST_INT16 = 32767


def _packed(network: NpcNetwork) -> Plain:
    """Each layer's weights, with its biases as a last row, as 16-bit multiples of a step."""
    layers = {}
    for name, (weights, biases) in zip(LAYERS, network.layers, strict=True):
        numbers = np.vstack([weights, biases])
        step = float(abs(numbers).max()) / _LARGEST_INT16 or 1.0
        steps = base64.b64encode((numbers / step).round().astype("<i2").tobytes()).decode()
        layers[name] = {"width": len(biases), "step": step, "steps": steps}
    return layers


def _source(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _module(data: Plain) -> str:
    """One file of all the parts. They need not import each other there, and only the first exports anything."""
    first, *others = (re.sub(r"(?m)^import .*\n", "", _source(f"js/{part}.mjs")) for part in _PARTS)
    inner = [re.sub(r"(?m)^export ", "", part) for part in others]
    notice = "".join(f"// {line}".rstrip() + "\n" for line in credit_and_licence().splitlines())
    return "\n".join([notice, first, f"const DATA = {json.dumps(data, separators=(',', ':'))};\n", *inner])


def npc_files(networks: Sequence[NpcNetwork], vectors: int) -> dict[str, str | bytes]:
    """Return each file's content by its name, given a network of each system and how many test vectors each gets."""
    columns = dict(zip(FACT_RECORDS, NpcNetwork.fact_names("classic"), strict=True))
    settings = {
        "rules": Rules().model_dump(exclude={"dice_rule"}),
        "levels": LEVELS,
        "temperaments": {name: temperament._asdict() for name, temperament in TEMPERAMENTS.items()},
        "sense": {
            "near_enough": NEAR_ENOUGH,
            "drastic_gain": DRASTIC_GAIN,
            "delay_cost": DELAY_COST,
            "equal_thrift": EQUAL_THRIFT,
            "stalling_price": AGGRESSORS_PRICE,
            "dodging_price": DEFENDERS_PRICE,
            "repeating_price": REPEATING_PRICE,
        },
        "columns": columns,
        "purposes": {network.system: network.purpose._asdict() for network in networks if network.purpose},
    }
    weights = {network.system: _packed(network) for network in networks}
    module = _module(settings | engine_data() | {"networks": weights})
    tests = {"format": FORMAT, "version": VERSION, **settings}
    tests["vectors"] = [vector for network in networks for vector in vectors_of(network, vectors)]
    fights = math.ceil(vectors / _VECTORS_FOR_A_PLAYTHROUGH)
    tests["playthroughs"] = [each for network in networks for each in playthroughs_of(network.system, fights)]
    return {
        "npc.mjs": module,
        "duel.html": _source("duel.html").replace("/* npc.mjs */", module),
        **{f"{network.system}.onnx": onnx_model(network) for network in networks},
        "vectors.json": json.dumps(tests, separators=(",", ":")) + "\n",
    }
