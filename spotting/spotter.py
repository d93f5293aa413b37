"""Image bytes in, text hierarchy out."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from spotting import appearance, paragraphs
from spotting.backends.base import Backend
from spotting.ctc import transcribe
from spotting.decoding import decode
from spotting.errors import UnreadableImage
from spotting.projection import project
from spotting.results import Spotting
from spotting.streams import Streams
from spotting.tracing import trace
from spotting.version import PROCESSING_VERSION


def _tensor(pixels: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(pixels.transpose(2, 0, 1), np.float32) / 127.5 - 1


class Spotter:
    reduced = False

    def __init__(self, backend: Backend, *, streams: int, scripts: object = None) -> None:
        self.engine = f"{backend.name}/{PROCESSING_VERSION}"
        self._backend = backend
        self._streams = Streams(streams)

    def spot(self, content: bytes, languages: Sequence[str] = ()) -> Spotting:
        picture = decode(content)
        frame = picture.frames[0]
        pixels = frame.pixels(2000)
        shape = np.array(pixels.shape[1::-1])
        scale = np.clip(shape.max(), 320, 1280) / shape.max()
        size = np.maximum(32, (shape * scale / 32).round().astype(int) * 32)
        belief = self._backend.detector([_tensor(cv2.resize(pixels, size))])[0][0]
        ribbons = [found.ribbon.moved(shape / size) for found in trace(belief) if found.score > 0.5]
        crops = [r.flatten(pixels, max(16, int(38 * r.length / r.height)), 48) for r in ribbons]
        outputs = self._backend.recogniser([_tensor(crop) for crop in crops])
        transcripts = [transcribe(steps, self._backend.characters) for steps in outputs]
        lines = [
            project(transcript, ribbon.moved(picture.width / shape[0]))
            for transcript, ribbon in zip(transcripts, ribbons, strict=True)
            if transcript.confidence > 0.7
        ]
        grouped = paragraphs.group(appearance.describe(lines, frame), picture.width, picture.height)
        return Spotting(picture.width, picture.height, picture.format, self.engine, grouped)

    def spot_many(
        self, contents: Iterable[bytes], languages: Sequence[str] = ()
    ) -> Iterator[Spotting | UnreadableImage]:
        def attempt(content: bytes) -> Spotting | UnreadableImage:
            try:
                return self.spot(content, languages)
            except UnreadableImage as error:
                return error

        return self._streams.map(attempt, contents)
