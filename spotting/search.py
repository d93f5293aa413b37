"""Finds the lines of one still: a coarse look at all of it, then a fine one where that hints."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from spotting.arcs import Arc, find_arcs
from spotting.backends.base import Network
from spotting.decoding import Frame
from spotting.decoding.picture import shrink
from spotting.detection import Box, TextMap, detect
from spotting.readings import Reader, Reading, Territory, quick, without_rivals
from spotting.recognition import Recogniser
from spotting.ribbons import Ribbon
from spotting.tracing import trace

WORKING_SHORT_SIDE = 2000
WORKING_PIXELS = 20_000_000
COARSE_SCALE = 0.5
COARSE_PIXELS = 40_000  # a smaller image is not shrunk, and a tiny one is enlarged towards this
COARSE_SHORT_SIDES = (64, 720)
HINT = 2  # of 255: text too small to trace still lifts the map a little off zero
HINT_MARGINS = (16, 10)  # across and down, in the coarse map's pixels
FINE_SHARE = 0.4  # of the image's own pixels, which the fine look may spend on enlarging
FINE_SCALES = (1.0, 1.5)
MIN_THICKNESS = 2.5
GIANT_THICKNESS = 40
OVERVIEW_SCALE = 0.25
ARC_PIXELS = 300_000
ARC_CONFIDENCE = 0.9
ARC_FAILURES = 3


def search(
    frame: Frame, size: tuple[int, int], detector: Network, recogniser: Recogniser
) -> tuple[list[Reading], np.ndarray]:
    """The readings, sure or not, and the pixels in which they are measured."""
    if not isinstance(frame, Frame) or type(frame) is Frame:
        size = frame.pixels().shape[1::-1]
    reduction = min(1, WORKING_SHORT_SIDE / min(size), math.sqrt(WORKING_PIXELS / math.prod(size)))
    long_side = round(max(size) * reduction)
    pixels = frame.pixels(long_side)
    height, width = pixels.shape[:2]
    whole, scale = [(0, 0, width, height)], _coarse_scale(width, height)
    (coarse,) = detect(detector, pixels, whole, scale)
    if coarse.belief.max() < HINT:
        return [], pixels

    reader = Reader(recogniser, pixels)
    candidates = trace(coarse)
    readings = reader.glance([found for found in candidates if found.thickness > MIN_THICKNESS])
    settled = [reading.ribbon for reading in readings if reading.sure]
    hints = _blanked(coarse.belief, settled, coarse.pitch)

    arcs = _read_arcs(reader, coarse, settled)
    if arcs:
        reader = Reader(recogniser, _erased(pixels, arcs))
        bent = Territory(arc.ribbon for arc in arcs)
        readings = [r for r in readings if r.sure and bent.share(r.ribbon) < 0.2]
        settled = [reading.ribbon for reading in readings]
        hints = _blanked(coarse.belief, settled, coarse.pitch)

    boxes = _boxes_round(hints >= HINT, coarse)
    if boxes:
        area = sum((right - left) * (bottom - top) for left, top, right, bottom in boxes)
        fine = float(np.clip(math.sqrt(FINE_SHARE * width * height / area), *FINE_SCALES))
        maps = detect(detector, reader.image.pixels, boxes, max(fine, 1.4 * scale))
        taken = Territory(settled)
        if any(c.thickness > GIANT_THICKNESS and taken.share(c.ribbon) < 0.5 for c in candidates):
            maps += detect(detector, reader.image.pixels, whole, scale * OVERVIEW_SCALE)
        fresh = [
            found for each in maps for found in trace(each) if taken.share(found.ribbon) < 0.85
        ]
        readings += reader.glance(fresh)
    return arcs + without_rivals(reader.reconsider(without_rivals(readings))), pixels


def _coarse_scale(width: int, height: int) -> float:
    least, most = (side / min(width, height) for side in COARSE_SHORT_SIDES)
    scale = max(COARSE_SCALE, math.sqrt(COARSE_PIXELS / (width * height)), min(1, least))
    return min(scale, most, 2)


def _blanked(belief: np.ndarray, ribbons: Sequence[Ribbon], pitch: np.ndarray) -> np.ndarray:
    rest = belief.copy()
    for ribbon in ribbons:
        cv2.fillPoly(rest, [(ribbon.outline / pitch).astype(np.int32)], 0)
    return rest


def _boxes_round(hints: np.ndarray, coarse: TextMap) -> list[Box]:
    """Boxes in the image that hold every hint with room to spare, and do not overlap."""
    kernel = np.ones([2 * margin + 1 for margin in HINT_MARGINS[::-1]], np.uint8)
    mask, count = cv2.dilate(hints.view(np.uint8), kernel), -1
    while True:
        contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        rects = [cv2.boundingRect(contour) for contour in contours]
        if len(rects) == count:
            break
        count = len(rects)
        for rect in rects:
            cv2.rectangle(mask, rect, 1, cv2.FILLED)
    pitch = np.tile(coarse.pitch, 2)
    return [
        tuple(np.rint(pitch * (x, y, x + w, y + h)).astype(int).tolist()) for x, y, w, h in rects
    ]


def _read_arcs(reader: Reader, coarse: TextMap, settled: Sequence[Ribbon]) -> list[Reading]:
    pixels = reader.image.pixels
    level = [
        r
        for r in settled
        if r.straight
        and r.length > 3 * r.height
        and abs(r.top[1, 1] - r.top[0, 1]) < 0.05 * r.length
    ]
    if _blanked(coarse.belief, level, coarse.pitch).max() < 25:
        return []
    area = pixels.shape[0] * pixels.shape[1]
    small = shrink(pixels, round(max(pixels.shape) * math.sqrt(ARC_PIXELS / area)))
    size, pitch = small.shape[1::-1], max(pixels.shape[:2]) / max(small.shape[:2])
    free = _blanked(np.ones(size[::-1], np.uint8), level, np.array(pitch))
    taken, found, failures = Territory(), [], 0
    for arc in find_arcs(small, cv2.resize(coarse.belief, size), 1 - free):
        if failures < ARC_FAILURES and taken.share(arc.ribbon().moved(pitch)) < 0.3:
            lines = _read_arc(reader, arc, pitch)
            failures += not lines
            found += lines
            for line in lines:
                taken.claim(line.ribbon)
    return found


def _read_arc(reader: Reader, arc: Arc, pitch: float) -> list[Reading]:
    options = [[arc.ribbon()]] + ([arc.halves()] if arc.sweep > 1.3 * np.pi else [])
    best: list[Reading] = []
    for ribbons in options:
        ways = [[ribbon.moved(pitch), ribbon.moved(pitch).turned()] for ribbon in ribbons]
        lines = reader.reconsider(
            reader.best_of([([quick(way) for way in two], 1.0) for two in ways])
        )
        lines = [
            line
            for line in lines
            if line.transcript.confidence > ARC_CONFIDENCE and len(line.transcript.letters) > 3
        ]
        if sum(line.merit for line in lines) > sum(line.merit for line in best):
            best = lines
    return best


def _erased(pixels: np.ndarray, arcs: Sequence[Reading]) -> np.ndarray:
    """Without its arcs, the middle of a badge is plain text to the detector."""
    rest = pixels.copy()
    for arc in arcs:
        paper = np.median(arc.ribbon.flatten(pixels, 64, 12)[[0, 1, -2, -1]], axis=(0, 1))
        outline = arc.ribbon.part(0, 1, 0.05, 0.95).outline.astype(np.int32)
        cv2.fillPoly(rest, [outline], paper.tolist())
    return rest
