"""Finds what can read each of a site's other scripts, without loading anything."""

import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from spotting.languages import Script, needs_of
from spotting.models.hub import HubUnreachable
from spotting.models.sources import Model, locate
from spotting.tesseract.packs import installed_packs

HUB_RETRY_SECONDS = 600


class Reader(NamedTuple):
    """A PaddlePaddle recogniser, or else a Tesseract pack."""

    script: Script
    pack: str
    model: Model | None = None

    @property
    def identity(self) -> str:
        return self.model.digest if self.model else self.pack


class Readers:
    def __init__(self, models: Path | None, *, networks: bool = True) -> None:
        self._models, self._networks = models, networks
        self._found: dict[str, Model] = {}
        self._hub_failed_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def for_languages(self, languages: Iterable[str]) -> list[Reader]:
        readers = {}
        for script, pack in needs_of(languages):
            model = self._model(script.recogniser) if script.recogniser and self._networks else None
            if model or pack in installed_packs():
                reader = Reader(script, pack, model)
                readers[reader.identity] = reader
        return list(readers.values())

    def advice_for(self, languages: Iterable[str]) -> list[str]:
        """A sentence for each language that nothing here can read."""
        return [
            f"Text in the language {language!r} stays unread until Tesseract's {pack} pack is"
            f" installed (Debian: tesseract-ocr-{pack}; Homebrew: tesseract-lang)."
            for language in languages
            for _, pack in needs_of([language])
            if not self.for_languages([language])
        ]

    def _model(self, prefix: str) -> Model | None:
        name = f"{prefix}_PP-OCRv5_mobile_rec_onnx"
        with self._lock:
            failed_at = self._hub_failed_at.get(name)
            resting = failed_at is not None and time.monotonic() - failed_at < HUB_RETRY_SECONDS
            absent = self._models is not None and not (self._models / name).exists()
            if name not in self._found and not resting and not absent:
                try:
                    self._found[name] = locate(name, self._models)
                except HubUnreachable:
                    self._hub_failed_at[name] = time.monotonic()
            return self._found.get(name)
