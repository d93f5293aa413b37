"""Changes to the networks' graphs that make them cheaper to run."""

import numpy as np
from onnx import NodeProto

from spotting.backends.graphs import RUNTIME_DOMAIN, Graph, attributes

# Weights keep to seven bits, since AVX2 adds pairs of 8-bit products in 16 bits.
WEIGHT_LEVELS = 64
FEWEST_WEIGHTS = 18_000  # in a smaller layer, converting costs more than it saves


def accept_low_crops(graph: Graph) -> bool:
    """Lets a recogniser take crops 32 rows high as well as 48.

    Its last pooling averages the three rows that 48 come down to. Given a row of padding that
    does not count, it averages the two that 32 come down to, and still sees only the three.
    """
    pools = graph.of_type("AveragePool")
    if len(pools) != 1:
        return False
    settings = attributes(pools[0])
    if not (
        settings.get("kernel_shape") == settings.get("strides") == [3, 2]
        and not any(settings.get("pads", ()))
        and not settings.get("ceil_mode")
        and settings.get("auto_pad", b"NOTSET") == b"NOTSET"
    ):
        return False
    settings |= {"pads": [0, 0, 1, 0], "count_include_pad": 0}
    graph.add("AveragePool", pools[0].input[0], **settings)
    graph.replace(pools[0].output[0])
    graph.model.graph.input[0].type.tensor_type.shape.dim[2].dim_param = "rows"
    return True


def quantise_wide_layers(graph: Graph) -> int:
    """Runs the two layers around each GELU, and a recogniser's last, in 8-bit integers.

    They hold most of the arithmetic. Inputs are scaled as they come, so nothing is calibrated.
    """
    count = 0
    for node in graph.of_type("Conv"):
        if (layer := graph.layer(node)) is None:
            continue
        weights, bias, output = layer
        wide = weights.size >= FEWEST_WEIGHTS and _is_pointwise(node, weights)
        if wide and _by_gelu(graph, node, output):
            rows = graph.add("Transpose", node.input[0], perm=(0, 2, 3, 1))
            graph.add(
                "Transpose", _product(graph, rows, weights[:, :, 0, 0].T, bias), perm=(0, 3, 1, 2)
            )
            graph.replace(output)
            count += 1
    for node in graph.of_type("MatMul"):
        if (layer := graph.layer(node)) and graph.sole_user(layer[2], "Softmax"):
            _product(graph, node.input[0], *layer[:2])
            graph.replace(layer[2])
            count += 1
    return count


def _is_pointwise(node: NodeProto, weights: np.ndarray) -> bool:
    settings = attributes(node)
    plain = settings.get("group", 1) == 1 and not any(settings.get("pads", ()))
    return plain and weights.shape[2:] == (1, 1) and settings.get("strides", [1, 1]) == [1, 1]


def _by_gelu(graph: Graph, node: NodeProto, output: str) -> bool:
    """A GELU is exported as a division, an Erf, a sum and two products."""
    before = any(graph.sole_user(user.output[0], "Erf") for user in graph.users(output))
    half = graph.maker(node.input[0], "Mul")
    return before or (half is not None and graph.constant(half.input[1]) is not None)


def _product(graph: Graph, rows: str, weights: np.ndarray, bias: np.ndarray) -> str:
    scales = np.maximum(np.abs(weights).max(axis=0), 1e-12) / WEIGHT_LEVELS
    levels = np.round(weights / scales).astype(np.int8)
    return graph.add("DynamicQuantizeMatMul", rows, levels, scales, "", bias, domain=RUNTIME_DOMAIN)
