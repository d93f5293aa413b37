"""A decoded image and its frames."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from spotting.decoding.transparency import flatten

BAND_PIXELS = 2_000_000
# By EXIF orientation: whether to swap the axes, and then which of them to reverse.
TURNS = {
    2: (False, 1),
    3: (False, -1),
    4: (False, 0),
    5: (True, None),
    6: (True, 1),
    7: (True, -1),
    8: (True, 0),
}


class Frame:
    """One still. Its arrays are shared between calls, so callers must not write to them."""

    def __init__(self, pixels: np.ndarray, alpha: np.ndarray | None = None) -> None:
        self._pixels = pixels
        self.alpha = alpha  # uint8, the size of pixels(); None when all is opaque

    def pixels(self, long_side: int | None = None) -> np.ndarray:
        """BGR uint8, shrunk to `long_side` if it is larger.

        Take the scale from the shape: a huge JPEG comes smaller than its picture, an SVG larger.
        """
        return shrink(self._pixels, long_side)


@dataclass(frozen=True, slots=True)
class Picture:
    width: int  # as displayed
    height: int
    format: str
    frames: tuple[Frame, ...]  # never empty


def shrink(pixels: np.ndarray, long_side: int | None) -> np.ndarray:
    height, width = pixels.shape[:2]
    if long_side is None or max(width, height) <= long_side:
        return pixels
    scale = long_side / max(width, height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def turned_size(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    return size[::-1] if orientation in TURNS and TURNS[orientation][0] else size


def planes_of(image: Image.Image) -> tuple[np.ndarray, np.ndarray | None]:
    """BGR and alpha. Converting in bands spares a large image several whole copies."""
    image.load()
    width, height = image.size
    pixels = np.empty((height, width, 3), np.uint8)
    alpha = np.empty((height, width), np.uint8) if image.has_transparency_data else None
    rows = max(1, BAND_PIXELS // width)
    for top in range(0, height, rows):
        band = image if rows >= height else image.crop((0, top, width, min(height, top + rows)))
        if band.mode.startswith("I"):
            band = _to_eight_bits(band)
        mode = "RGB" if alpha is None else "RGBA"
        values = np.asarray(band if band.mode == mode else band.convert(mode))
        cv2.cvtColor(values, cv2.COLOR_RGB2BGR, dst=pixels[top : top + rows])
        if alpha is not None:
            alpha[top : top + rows] = values[..., 3]
    return pixels, alpha


def frame_of(pixels: np.ndarray, alpha: np.ndarray | None, orientation: int = 1) -> Frame:
    if alpha is None or alpha.min() == 255:
        return Frame(turn(pixels, orientation))
    flatten(pixels, alpha)
    return Frame(turn(pixels, orientation), turn(alpha, orientation))


def turn(plane: np.ndarray, orientation: int) -> np.ndarray:
    swap, flip = TURNS.get(orientation, (False, None))
    if swap:
        plane = cv2.transpose(plane)
    return plane if flip is None else cv2.flip(plane, flip, dst=plane)


def _to_eight_bits(band: Image.Image) -> Image.Image:
    # Pillow's own conversion clips 16-bit grey, which leaves nearly everything white.
    values = np.asarray(band)
    grey = Image.fromarray((values >> 8).astype(np.uint8))
    if "transparency" in band.info:
        grey.putalpha(Image.fromarray(values != band.info["transparency"]))
    return grey
