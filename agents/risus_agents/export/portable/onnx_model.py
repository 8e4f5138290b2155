"""The NPC's network as an ONNX model, for one decision at a time.

It uses opset 9, and its metadata names the columns.

Tensors:
    fight: one row of floats, for the question and the rules.
    fighters, group_of: a row of floats and an int64 for each fighter who is standing or waiting. The groups are the one
        who decides, its allies, the main foe, the other foes, and those who wait.
    cliches, fighter_of: a row of floats and an int64 for each of their clichés. `fighter_of` is a row of `fighters`.
    moves: a row of floats for each move.
    prospects: the output, with four floats for each move. They are its score, the logarithm of the fight's length, the
        share that its side keeps, and the share of foes felled. Of the last three, only differences between moves mean
        anything.
"""

import json
from importlib.metadata import version

import onnx

from risus_agents.networks.npc.network import FACT_RECORDS, LAYERS, NpcNetwork
from risus_agents.networks.npc.records import GROUPS

# The same steps as `npc.network.forward`. Multiplying by a one-hot matrix adds up each owner's rows.
# Opset 9 is the first with Asinh and OneHot.
_GRAPH = """
<ir_version: 4, opset_import: ["" : 9]>
npc (
    float[1, {fight}] fight, float[F, {fighters}] fighters, float[C, {cliches}] cliches, float[M, {moves}] moves,
    int64[F] group_of, int64[C] fighter_of
) => (float[M, 4] prospects)
<
    float[2] off_on = {{0, 1}}, int64[1] groups = {{{groups}}},
    int64[2] one_row = {{1, -1}}, int64[1] first = {{0}}
>
{{
    fight_in = Asinh(fight)
    fighters_in = Asinh(fighters)
    cliches_in = Asinh(cliches)
    moves_in = Asinh(moves)

    cliche_out = Gemm(cliches_in, cliche_weights, cliche_biases)
    each_cliche = Relu(cliche_out)
    fighters_shape = Shape(fighters)
    fighter_count = Gather(fighters_shape, first)
    owners = OneHot<axis = 0>(fighter_of, fighter_count, off_on)
    sheets = MatMul(owners, each_cliche)

    fighter_in = Concat<axis = 1>(fighters_in, sheets)
    fighter_out = Gemm(fighter_in, fighter_weights, fighter_biases)
    each_fighter = Relu(fighter_out)
    group_out = Gemm(each_fighter, group_weights, group_biases)
    each_member = Relu(group_out)
    members = OneHot<axis = 0>(group_of, groups, off_on)
    each_group = MatMul(members, each_member)
    all_groups = Reshape(each_group, one_row)

    whole = Concat<axis = 1>(fight_in, all_groups)
    fight_out = Gemm(whole, fight_weights, fight_biases)
    summary_in = Relu(fight_out)
    summary_out = Gemm(summary_in, summary_weights, summary_biases)
    summary = Relu(summary_out)
    context = Gemm(summary, context_weights, context_biases)

    move_out = Gemm(moves_in, move_weights, move_biases)
    in_context = Add(move_out, context)
    deeper_in = Relu(in_context)
    deeper_out = Gemm(deeper_in, deeper_weights, deeper_biases)
    weighed = Relu(deeper_out)
    outputs = Gemm(weighed, prospects_weights, prospects_biases)
    logit, rest = Split<axis = 1, split = [1, 3]>(outputs)
    score = Sigmoid(logit)
    prospects = Concat<axis = 1>(score, rest)
}}
"""


def onnx_model(network: NpcNetwork) -> bytes:
    """Return the bytes of the network's ONNX file. Its metadata names the columns of each input."""
    columns = dict(zip(FACT_RECORDS, network.fact_names(network.system), strict=True))
    model = onnx.parser.parse_model(_GRAPH.format(groups=GROUPS, **{name: len(each) for name, each in columns.items()}))
    for name, (weights, biases) in zip(LAYERS, network.layers, strict=True):
        model.graph.initializer.append(onnx.numpy_helper.from_array(weights, f"{name}_weights"))
        model.graph.initializer.append(onnx.numpy_helper.from_array(biases, f"{name}_biases"))
    model.producer_name = "risus-gym"
    model.producer_version = version("risus-gym")
    onnx.helper.set_model_props(
        model, {"system": network.system} | {name: json.dumps(each) for name, each in columns.items()}
    )
    return bytes(model.SerializeToString())
