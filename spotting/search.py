"""Finds and reads the lines of one still, at the scales that it needs."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from spotting.backends.base import Network
from spotting.badges import erased, read_arcs
from spotting.detection import Box, TextMap, detect
from spotting.readings import Reader, Reading, without_rivals
from spotting.recognition import Recogniser
from spotting.territory import Territory
from spotting.tracing import Candidate, trace

SMALL_PIXELS = 330_000  # up to here, one look at everything costs less than two at parts
MIN_LONG_SIDE = 320
MAX_ENLARGEMENT = 3
CRISP_STEP, CRISP_SHARE = 64, 0.01
COARSE_SCALE = 0.5
COARSE_SHORT_SIDES = (64, 720)
HINT = 2  # of 255: text too small to trace still lifts the map a little off zero
HINT_MARGINS = (16, 10)  # across and down, in the coarse map's pixels
FINE_SHARE = 0.4  # of the image's own pixels, which the fine look may spend on enlarging
FINE_SCALES = (1.0, 1.5)
# Thicknesses of a line's core, in the map's pixels.
TRACEABLE, AMPLE, GIANT = 2.5, 10, 40
OVERVIEW_SCALE = 0.3


class Search:
    def __init__(self, pixels: np.ndarray, detector: Network, recogniser: Recogniser) -> None:
        self._detector, self._recogniser = detector, recogniser
        self._reader = Reader(recogniser, pixels)
        self._height, self._width = pixels.shape[:2]
        self._readings: list[Reading] = []

    def run(self) -> list[Reading]:
        """The best reading of every line found, however doubtful."""
        small = self._width * self._height <= SMALL_PIXELS
        scale = self._close_scale() if small else self._coarse_scale()
        if small and self._is_blank(scale):
            return []
        first = self._map(scale)
        if first.belief.max() < HINT:
            return []
        candidates = trace(first)
        self._glance([found for found in candidates if small or found.thickness >= AMPLE])

        arcs = read_arcs(self._reader, first, self._readings)
        if arcs:
            self._set_aside(arcs)
            first = self._map(scale)
            candidates = trace(first)
            self._glance([found for found in candidates if small or found.thickness >= AMPLE])
        if not small:
            self._look_closer(first)
            self._glance([found for found in candidates if TRACEABLE < found.thickness < AMPLE])
        while self._unsettled([found for found in candidates if found.thickness > GIANT]):
            scale *= OVERVIEW_SCALE
            self._glance(candidates := trace(self._map(scale)))
        return arcs + without_rivals(self._reader.reconsider(without_rivals(self._readings)))

    def _close_scale(self) -> float:
        return min(max(1, MIN_LONG_SIDE / max(self._width, self._height)), MAX_ENLARGEMENT)

    def _coarse_scale(self) -> float:
        least, most = (side / min(self._width, self._height) for side in COARSE_SHORT_SIDES)
        return min(max(COARSE_SCALE, least), most, 1)

    def _is_blank(self, scale: float) -> bool:
        """A soft picture seldom has text, so a look at a quarter of the cost goes first."""
        grey = cv2.cvtColor(self._reader.image.pixels, cv2.COLOR_BGR2GRAY)
        if min(grey.shape) * scale * COARSE_SCALE < COARSE_SHORT_SIDES[0]:
            return False
        crisp = np.count_nonzero(cv2.absdiff(grey[:, 1:], grey[:, :-1]) > CRISP_STEP)
        return (
            crisp < CRISP_SHARE * grey.size and self._map(scale * COARSE_SCALE).belief.max() < HINT
        )

    def _map(self, scale: float) -> TextMap:
        whole = (0, 0, self._width, self._height)
        return detect(self._detector, self._reader.image.pixels, [whole], scale)[0]

    def _unsettled(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        if not candidates:
            return []
        settled = Territory(reading.ribbon for reading in self._readings if reading.sure)
        return [found for found in candidates if settled.share(found.ribbon) < 0.85]

    def _glance(self, candidates: Sequence[Candidate]) -> None:
        self._readings += self._reader.glance(self._unsettled(candidates))

    def _set_aside(self, arcs: Sequence[Reading]) -> None:
        self._reader = Reader(self._recogniser, erased(self._reader.image.pixels, arcs))
        bent = Territory(arc.ribbon for arc in arcs)
        self._readings = [
            reading
            for reading in self._readings
            if reading.sure and bent.share(reading.ribbon) < 0.1
        ]

    def _look_closer(self, coarse: TextMap) -> None:
        boxes = _round_hints(coarse.without([r.ribbon for r in self._readings if r.sure]))
        if not boxes:
            return
        area = sum((right - left) * (bottom - top) for left, top, right, bottom in boxes)
        affordable = math.sqrt(FINE_SHARE * self._width * self._height / area)
        scale = float(np.clip(affordable, *FINE_SCALES))
        maps = detect(self._detector, self._reader.image.pixels, boxes, scale)
        self._glance([found for each in maps for found in trace(each)])


def _round_hints(coarse: TextMap) -> list[Box]:
    """Boxes in the image that hold every hint with room to spare, and do not overlap."""
    kernel = np.ones([2 * margin + 1 for margin in HINT_MARGINS[::-1]], np.uint8)
    mask, count = cv2.dilate((coarse.belief >= HINT).view(np.uint8), kernel), -1
    while True:
        contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        rects = [cv2.boundingRect(contour) for contour in contours]
        if len(rects) == count:
            break
        count = len(rects)
        for rect in rects:
            cv2.rectangle(mask, rect, 1, cv2.FILLED)
    pitch = np.tile(coarse.pitch, 2)
    corners = (np.rint(pitch * (x, y, x + w, y + h)).astype(int).tolist() for x, y, w, h in rects)
    return list(map(tuple, corners))
