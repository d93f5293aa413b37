"""Chooses what does the reading. Importing this, or choosing, loads no network."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from spotting.errors import SpotterUnavailable, TesseractMissing, UnreadableImage
from spotting.models.hub import HubUnreachable
from spotting.models.sources import Model, lacking, locate
from spotting.results import Spotting
from spotting.version import PROCESSING_VERSION

TIERS = ("small", "medium")
DEVICES = ("auto", "cpu", "cuda")
MAX_CPU_STREAMS = 4  # each holds its own working memory
GPU_STREAMS = 16


@dataclass(frozen=True, slots=True)
class Options:
    models: Path | None = None
    tier: str = "small"
    device: str = "auto"
    streams: int | None = None  # images read at once; by default, to suit the device

    def __post_init__(self) -> None:
        for name, value, allowed in (("TIER", self.tier, TIERS), ("DEVICE", self.device, DEVICES)):
            if value not in allowed:
                raise SpotterUnavailable(
                    f"ALTSPOT_{name} must be one of {', '.join(allowed)}, not {value!r}."
                )

    @classmethod
    def from_environment(cls) -> "Options":
        models = os.environ.get("ALTSPOT_MODELS")
        return cls(
            models=Path(models).expanduser().absolute() if models else None,
            tier=os.environ.get("ALTSPOT_TIER") or "small",
            device=os.environ.get("ALTSPOT_DEVICE") or "auto",
        )


@dataclass(frozen=True)
class Engine:
    name: str
    options: Options
    networks: tuple[Model, Model]
    reduced: bool = False
    advice: str = ""

    def name_for(self, languages):
        return self.name

    def open(self):
        from spotting.backends.onnx import open_backend
        from spotting.spotter import Spotter

        backend = open_backend(*(m.folder for m in self.networks), self.name)
        return Spotter(backend, streams=self.options.streams or 2)


def choose_engine(options: Options) -> Engine:
    networks = tuple(locate(f"PP-OCRv6_{options.tier}_{s}_onnx", options.models) for s in ("det", "rec"))
    return Engine(f"pp-ocrv6-{options.tier}-v{PROCESSING_VERSION}", options, networks)


def open_spotter(options: Options):
    return choose_engine(options).open()
