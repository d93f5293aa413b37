"""Keeps track of which parts of an image are accounted for."""

from collections.abc import Iterable

import cv2
import numpy as np

from spotting.ribbons import Ribbon


class Territory:
    """Ribbons that have claimed their part of the image."""

    def __init__(self, ribbons: Iterable[Ribbon] = ()) -> None:
        self._quads: list[np.ndarray] = []
        self._boxes = np.empty((0, 4))
        for ribbon in ribbons:
            self.claim(ribbon)

    def claim(self, ribbon: Ribbon) -> None:
        self._quads += list(ribbon.quads)
        self._boxes = np.concatenate([self._boxes, ribbon.boxes])

    def share(self, ribbon: Ribbon) -> float:
        """How much of the ribbon's middle lies on claimed ground. Margins overlap innocently."""
        if not self._quads:
            return 0
        shared = area = 0.0
        for quad, box in zip(ribbon.middle.quads, ribbon.middle.boxes, strict=True):
            area += cv2.contourArea(quad)
            near = (self._boxes[:, :2] < box[2:]) & (self._boxes[:, 2:] > box[:2])
            for index in np.flatnonzero(near.all(axis=1)):
                shared += cv2.intersectConvexConvex(quad, self._quads[index])[0]
        return shared / max(area, 1e-6)
