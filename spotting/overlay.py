"""Draws a reading over its image: paragraphs, lines, words and characters."""

from collections.abc import Iterable
from io import BytesIO

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from spotting.decoding import decode
from spotting.results import Polygon, Spotting

SMALLEST_SIDE, LARGEST_SIDE = 1200, 2400  # four outlines need room to be told apart
LEGEND_HEIGHT, LEGEND_STEP = 36, 130
# Colour and stroke width, finest level first. The colours stay distinct to colour-blind eyes.
STYLES = {
    "character": ((240, 200, 0), 1),
    "word": ((0, 190, 130), 2),
    "line": ((0, 114, 232), 2),
    "paragraph": ((213, 60, 140), 2),
    "unread": ((130, 130, 130), 2),
}
# Levels share their edges, so each is drawn this many pixels outside its true outline.
MARGINS = {"character": -2, "line": 3, "paragraph": 7}


def draw_overlay(content: bytes, spotting: Spotting) -> bytes:
    """A PNG, with a legend below the picture."""
    long_side = max(spotting.width, spotting.height)
    scale = min(max(long_side, SMALLEST_SIDE), LARGEST_SIDE) / long_side
    width, height = max(1, round(spotting.width * scale)), max(1, round(spotting.height * scale))
    pixels = decode(content).frames[0].pixels(LARGEST_SIDE)
    resized = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_CUBIC)
    picture = cv2.cvtColor(resized, cv2.COLOR_BGR2RGB)

    levels: dict[str, Iterable[Polygon]] = {
        "character": (c.vertices for word in spotting.words() for c in word.characters),
        "word": (word.vertices for word in spotting.words()),
        "line": (line.vertices for line in spotting.lines()),
        "paragraph": (paragraph.vertices for paragraph in spotting.paragraphs),
    }
    if spotting.unread:
        levels["unread"] = spotting.unread
    for level, polygons in levels.items():
        colour, stroke = STYLES[level]
        for polygon in polygons:
            points = np.array(polygon) * scale
            outline = _widened(points, MARGINS.get(level, 0)).round().astype(np.int32)
            cv2.polylines(picture, [outline], True, colour, stroke, cv2.LINE_AA)

    size = max(width, LEGEND_STEP * len(levels)), height + LEGEND_HEIGHT
    sheet = Image.new("RGB", size, "white")
    sheet.paste(Image.fromarray(picture))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(16)
    for place, level in enumerate(levels):
        left, middle = 12 + place * LEGEND_STEP, height + LEGEND_HEIGHT // 2
        pen.rectangle((left, middle - 7, left + 14, middle + 7), STYLES[level][0])
        pen.text((left + 22, middle), level, "black", font, anchor="lm")
    encoded = BytesIO()
    sheet.save(encoded, "PNG", compress_level=3)
    return encoded.getvalue()


def _widened(points: np.ndarray, margin: float) -> np.ndarray:
    """Moves each edge of a clockwise polygon outwards, so that a bent line keeps its shape."""
    edges = np.roll(points, -1, axis=0) - points
    normals = edges[:, ::-1] * (1, -1) / np.maximum(np.hypot(*edges.T), 1e-9)[:, None]
    before = np.roll(normals, 1, axis=0)
    mitre = np.maximum(1 + (normals * before).sum(axis=1, keepdims=True), 0.5)
    return points + margin * (normals + before) / mitre
