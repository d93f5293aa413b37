"""Puts a backdrop behind a transparent image on which its lettering stands out."""

import cv2
import numpy as np

BACKDROPS = (255, 0, 128, 176, 80)  # greys, the likeliest page colour first
LEGIBLE_DIFFERENCE = 56  # in grey levels
NEGLIGIBLE_SHARE = 0.01
SAMPLE_PIXELS = 2_000_000
BAND_ROWS = 256


def flatten(pixels: np.ndarray, alpha: np.ndarray) -> None:
    """Blends BGR pixels onto the backdrop, in place."""
    backdrop = _backdrop(pixels, alpha)
    for top in range(0, len(pixels), BAND_ROWS):
        band = pixels[top : top + BAND_ROWS]
        cover = cv2.cvtColor(alpha[top : top + BAND_ROWS], cv2.COLOR_GRAY2BGR)
        behind = cv2.convertScaleAbs(cv2.bitwise_not(cover), alpha=backdrop / 255)
        cv2.add(cv2.multiply(band, cover, scale=1 / 255), behind, dst=band)


def _backdrop(pixels: np.ndarray, alpha: np.ndarray) -> int:
    """The first grey that swallows next to none of the outlines; a mid grey for mixed ink."""
    step = 1 + int((alpha.size / SAMPLE_PIXELS) ** 0.5)
    alpha = np.ascontiguousarray(alpha[::step, ::step])
    # Only what borders on transparency can vanish: text on an opaque panel is safe on any grey.
    solid = (alpha > alpha.max() // 2).astype(np.uint8)
    outline = solid > cv2.erode(solid, np.ones((5, 5), np.uint8))
    if not outline.any():
        return BACKDROPS[0]
    greys = cv2.cvtColor(pixels[::step, ::step][outline][None], cv2.COLOR_BGR2GRAY).astype(np.int16)

    def swallowed(backdrop: int) -> float:
        return max(NEGLIGIBLE_SHARE, float(np.mean(abs(greys - backdrop) < LEGIBLE_DIFFERENCE)))

    return min(BACKDROPS, key=swallowed)
