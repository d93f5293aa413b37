"""Where the strokes lie within a line, which the recogniser's steps do not say."""

import cv2
import numpy as np

from spotting.recognition import Pyramid
from spotting.ribbons import Ribbon

ROWS = 32
MAX_COLUMNS = 16_000


class Ink:
    """Goes by the sides of strokes, so that colour, rules and underlines do not matter."""

    def __init__(self, image: Pyramid, ribbon: Ribbon) -> None:
        columns = int(np.clip(ROWS * ribbon.length / ribbon.height, 4, MAX_COLUMNS))
        grey = cv2.cvtColor(image.flatten(ribbon, columns, ROWS), cv2.COLOR_BGR2GRAY)
        self._edges = cv2.absdiff(grey[:, 2:], grey[:, :-2])

    def extent(self, start: float, end: float) -> tuple[float, float]:
        """The top and bottom of the strokes between two places along the line, from 0 to 1."""
        columns = self._edges.shape[1]
        first = min(max(0, int(start * columns)), columns - 1)
        strength = self._edges[:, first : max(first + 1, round(end * columns))].max(axis=1)
        inked = strength >= 0.45 * strength[ROWS // 4 : -ROWS // 4].max()
        # Ink past a clear row belongs to the line above or below.
        runs = np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2)
        central = runs[(runs[:, 1] > ROWS // 4) & (runs[:, 0] < ROWS - ROWS // 4)]
        return int(central[0, 0]) / ROWS, int(central[-1, 1]) / ROWS
