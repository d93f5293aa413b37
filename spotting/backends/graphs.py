"""Rewrites of the networks' graphs that leave their answers as they were.

Exports differ in names and opset, so each rewrite looks for a structure, and does nothing
where that is not found.
"""

import onnx
from onnx import helper


def _attributes(node: onnx.NodeProto) -> dict:
    return {entry.name: helper.get_attribute_value(entry) for entry in node.attribute}


def accept_low_crops(model: onnx.ModelProto) -> bool:
    """Lets a recogniser take crops 32 rows high as well as 48.

    Its last pooling averages the three rows that 48 come down to. Given a row of padding that
    does not count, it averages the two that 32 come down to, and still sees only the three.
    """
    pools = [node for node in model.graph.node if node.op_type == "AveragePool"]
    if len(pools) != 1:
        return False
    settings = _attributes(pools[0])
    if not (
        settings.get("kernel_shape") == settings.get("strides") == [3, 2]
        and not any(settings.get("pads", ()))
        and not settings.get("ceil_mode")
        and settings.get("auto_pad", b"NOTSET") == b"NOTSET"
    ):
        return False
    settings |= {"pads": [0, 0, 1, 0], "count_include_pad": 0}
    del pools[0].attribute[:]
    pools[0].attribute.extend(helper.make_attribute(*entry) for entry in settings.items())
    model.graph.input[0].type.tensor_type.shape.dim[2].dim_param = "rows"
    del model.graph.value_info[:]
    return True
