"""Tells whether a GPU can be used, without loading torch or starting CUDA.

Starting CUDA in a process that later forks leaves it unusable in the children.
"""

import os
from importlib.util import find_spec
from pathlib import Path

DEVICE_FILES = ("/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so.1")


def has_gpu_extra() -> bool:
    return bool(find_spec("torch") and find_spec("transformers"))


def cuda_obstacle() -> str:
    """Why CUDA cannot be used, or nothing."""
    if not any(Path(file).exists() for file in DEVICE_FILES):
        return "no NVIDIA GPU was found"
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return "CUDA_VISIBLE_DEVICES hides every GPU"
    if not has_gpu_extra():
        return "the gpu extra (torch and transformers) is not installed"
    from importlib.metadata import version

    return "the installed torch has no CUDA" if version("torch").endswith("+cpu") else ""
