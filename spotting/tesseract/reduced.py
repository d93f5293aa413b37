"""Reduced reading: Tesseract alone, for a machine that cannot get the networks."""

from collections.abc import Sequence

import cv2
import numpy as np

from spotting import appearance, traits
from spotting.bidi import in_reading_order
from spotting.decoding import Frame, Picture
from spotting.frames import Still
from spotting.models.readers import Readers
from spotting.projection import project
from spotting.results import Line
from spotting.ribbons import Ribbon
from spotting.spotter import Spotter
from spotting.streams import Streams
from spotting.tesseract import command
from spotting.tesseract.command import Found

# Tesseract wants letters some 30 pixels high, and web graphics have a third of that.
MAX_ENLARGEMENT = 3
PAGE_PIXELS = 2_500_000
MAX_PAGE_PIXELS = 8_000_000
MAX_PAGE_SIDE = 20_000
MARGIN = 12
MIN_CONFIDENCE = 0.5
MIN_SHORT_CONFIDENCE = 0.85  # texture in photos reads as scraps of one or two letters
MIN_LINE_LETTERS = 3


class ReducedSpotter(Spotter):
    """Finds and reads a frame's lines in its own way, and leaves the rest as it is."""

    reduced = True

    def __init__(self, name: str, *, streams: int, readers: Readers) -> None:
        self.engine = name
        self._streams = Streams(streams)
        self._readers = readers

    def _read(self, picture: Picture, frame: Frame, languages: Sequence[str]) -> Still:
        packs = [*(reader.pack for reader in self._readers.for_languages(languages)), "eng"]
        page = _page(frame, picture.width, picture.height)
        (reading,) = command.read([page], packs, command.SCATTERED_TEXT)
        scale = picture.width / (page.shape[1] - 2 * MARGIN)
        found = [_line(words, scale) for words in map(_credible, reading) if words]
        lines = appearance.describe(found, frame, picture.width)
        return Still(lines, (), traits.measure(frame, lines, picture.width))


def _page(frame: Frame, width: int, height: int) -> np.ndarray:
    area, long_side = width * height, max(width, height)
    scale = np.clip((PAGE_PIXELS / area) ** 0.5, 1, MAX_ENLARGEMENT)
    scale = min(scale, (MAX_PAGE_PIXELS / area) ** 0.5, MAX_PAGE_SIDE / long_side)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    grey = cv2.cvtColor(frame.pixels(max(size)), cv2.COLOR_BGR2GRAY)
    page = cv2.resize(grey, size, interpolation=cv2.INTER_CUBIC)
    return cv2.copyMakeBorder(page, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_REPLICATE)


def _credible(words: list[Found]) -> list[Found]:
    kept = [word for word in words if word.confidence >= MIN_CONFIDENCE]
    letters = sum(letter.isalnum() for word in kept for letter in word.text)
    sure = letters > 1 and min(word.confidence for word in kept) >= MIN_SHORT_CONFIDENCE
    return kept if sure or letters > MIN_LINE_LETTERS else []


def _line(words: list[Found], scale: float) -> Line:
    left, right = min(word.left for word in words), max(word.right for word in words)
    top, bottom = min(word.top for word in words), max(word.bottom for word in words)
    right, bottom = max(right, left + 1), max(bottom, top + 1)
    edges = (np.array([[left, y], [right, y]]) for y in (top, bottom))
    ribbon = Ribbon(*edges).moved(scale, -MARGIN * scale)
    return in_reading_order(project(command.transcript_of(words, left, right), ribbon))
