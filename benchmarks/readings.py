"""Reads images with the real spotter, keeping the readings in a folder if one is given."""

import hashlib
from functools import cached_property
from pathlib import Path

import msgspec

from spotting import traits
from spotting.decoding import decode
from spotting.engines import OpenSpotter, Options, choose_engine
from spotting.results import Spotting


class Readings:
    def __init__(self, cache: Path | None = None) -> None:
        self._engine = choose_engine(Options.from_environment())
        self.reduced = self._engine.reduced
        self._cache = cache

    @cached_property
    def _spotter(self) -> OpenSpotter:
        return self._engine.open()

    def read(self, content: bytes) -> Spotting:
        """Raises UnreadableImage."""
        if self._cache is None:
            return self._spotter.spot(content)
        kept = self._cache / f"{hashlib.sha256(content).hexdigest()}.msgpack"
        if not kept.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(msgspec.msgpack.encode(self._spotter.spot(content)))
        reading = msgspec.msgpack.decode(kept.read_bytes(), type=Spotting)
        # Measured afresh, so that work on the traits needs no new reading.
        measured = traits.measure(decode(content).frames[0], list(reading.lines()), reading.width)
        return msgspec.structs.replace(reading, traits=measured)
