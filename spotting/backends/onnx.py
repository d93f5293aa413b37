"""The networks on ONNX Runtime, on the CPU."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import yaml

from spotting.backends.base import Backend
from spotting.errors import SpotterUnavailable


class OnnxNetwork:
    """Runs on the calling thread alone: one image a core beats many cores an image."""

    def __init__(self, folder: Path) -> None:
        path = folder / "inference.onnx"
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every size ever seen
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # the runtime's errors share no base of their own
            raise SpotterUnavailable(f"{path} is not a model that can be loaded") from error
        self._input = self._session.get_inputs()[0].name

    def __call__(self, tensors: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [self._session.run(None, {self._input: tensor[None]})[0][0] for tensor in tensors]


def read_characters(folder: Path) -> list[str]:
    settings = yaml.load((folder / "inference.yml").read_bytes(), yaml.CSafeLoader)
    return ["", *settings["PostProcess"]["character_dict"], " "]


def open_backend(detector_folder: Path, recogniser_folder: Path, name: str) -> Backend:
    detector, recogniser = OnnxNetwork(detector_folder), OnnxNetwork(recogniser_folder)
    return Backend(name, detector, recogniser, read_characters(recogniser_folder))
