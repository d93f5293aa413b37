"""Converts the ONNX pair of a model folder into the layout of the `_safetensors` repositories.

python -m tests.support.safetensors ONNX_FOLDER TARGET
"""

import shutil
import sys
from pathlib import Path

import onnx
import torch
import transformers
from onnx.numpy_helper import to_array
from torch import nn

# Kernel, channels in and out, stride, and whether it has squeeze and excitation.
DETECTOR_STAGES = [
    [[3, 48, 48, 1, True], [3, 48, 48, 1, False]],
    [[3, 48, 96, 2, False], [3, 96, 96, 1, True], [3, 96, 96, 1, False]],
    [[3, 96, 192, 2, False], *2 * [[3, 192, 192, 1, True], [3, 192, 192, 1, False]]],
    [[3, 192, 384, 2, False], [3, 384, 384, 1, True], [3, 384, 384, 1, False]],
]


def convert(source, target):
    detector = transformers.PPOCRV6SmallDetForObjectDetection(
        transformers.PPOCRV6SmallDetConfig(
            backbone_config=transformers.PPLCNetV4Config(
                stem_channels=[3, 24, 48], block_configs=DETECTOR_STAGES, out_indices=[1, 2, 3, 4]
            ),
            layer_list_out_channels=[48, 96, 192, 384],
        )
    )
    neck = detector.model.neck
    coarse_to_fine = [*reversed(neck.insert_conv), *reversed(neck.input_conv)]
    recogniser = transformers.PPOCRV6SmallRecForTextRecognition(
        transformers.PPOCRV6SmallRecConfig(
            backbone_config=transformers.PPLCNetV4Config(), head_out_channels=18710
        )
    )
    for stage, model, parts, shape in (
        ("det", detector, [detector.model.backbone, *coarse_to_fine, detector.head], (64, 64)),
        ("rec", recogniser, [recogniser], (48, 64)),
    ):
        origin = source / f"PP-OCRv6_small_{stage}_onnx"
        layers = _layers_in_running_order(model.eval(), parts, shape)
        _copy_weights(onnx.load(origin / "inference.onnx").graph, layers)
        folder = target / f"PP-OCRv6_small_{stage}_safetensors"
        model.save_pretrained(folder)
        shutil.copy(origin / "inference.yml", folder)
    return target


def _layers_in_running_order(model, parts, shape):
    runs = [[] for _ in parts]
    for part, run in zip(parts, runs, strict=True):
        for layer in part.modules():
            if list(layer.parameters(recurse=False)):
                layer.register_forward_hook(lambda layer, *_, run=run: run.append(layer))
    with torch.no_grad():
        model(torch.zeros(1, 3, *shape))
    return [layer for run in runs for layer in run]


def _weighted_nodes(graph):
    """Each layer as [operator, weight, ...], with the bias that is added to its output."""
    values = {entry.name: entry for entry in graph.initializer}
    values |= {n.output[0]: n.attribute[0].t for n in graph.node if n.op_type == "Constant"}
    layers = []
    for node in graph.node:
        stored = [torch.tensor(to_array(values[name])) for name in node.input if name in values]
        if node.op_type == "Add" and stored and len(layers[-1]) == 2:
            if stored[0].numel() in layers[-1][1].shape:
                layers[-1].append(stored[0].flatten())
        elif node.op_type != "Reshape" and stored and stored[0].numel() > 4:
            layers.append([node.op_type, *stored])
    return layers


@torch.no_grad()
def _copy_weights(graph, layers):
    nodes, spare_bias = _weighted_nodes(graph), None
    for layer in layers:
        if isinstance(layer, nn.BatchNorm2d):
            if nodes[0][0] == "BatchNormalization":
                values = nodes.pop(0)[1:]
            else:  # the export folded it into the convolution, leaving only a bias
                values = [1, spare_bias, 0, 1 - layer.eps]
            targets = [layer.weight, layer.bias, layer.running_mean, layer.running_var]
            for target, value in zip(targets, values, strict=True):
                target.copy_(value)
            continue
        _, weight, *bias = nodes.pop(0)
        weight = weight.T if isinstance(layer, nn.Linear) else weight
        assert weight.shape == layer.weight.shape
        layer.weight.copy_(weight)
        spare_bias = bias[0] if bias else 0
        if layer.bias is not None:
            layer.bias.copy_(spare_bias)
            spare_bias = 0
    assert not nodes


if __name__ == "__main__":
    print(convert(*map(Path, sys.argv[1:])))
