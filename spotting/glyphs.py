"""Marks of ink that could be letters, found with no network."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np

MIN_CONTRAST = 16
MIN_SIZE = 6
LIKE_COLOUR = 24  # levels, in each channel
MAX_GLYPHS = 1500  # past this it is foliage or small print, and pairing them would be slow


@dataclass(frozen=True, slots=True, eq=False)
class Glyphs:
    centres: np.ndarray
    sizes: np.ndarray  # the longer side of each one's box
    colours: np.ndarray
    points: np.ndarray  # every outline, end to end
    starts: np.ndarray  # where each one's outline starts

    def polar_bounds(self, centre: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each glyph's least and greatest radius, and first and last angle, about a centre."""
        places = (self.points - centre) @ (1, 1j)
        middles = (self.centres - centre) @ (1, 1j)
        counts = np.diff(self.starts, append=len(places))
        radii, turns = np.abs(places), np.angle(places * np.repeat(middles.conj(), counts))
        return (
            np.minimum.reduceat(radii, self.starts) - 0.5,
            np.maximum.reduceat(radii, self.starts) + 0.5,
            np.minimum.reduceat(turns, self.starts) + np.angle(middles),
            np.maximum.reduceat(turns, self.starts) + np.angle(middles),
        )


def find_glyphs(pixels: np.ndarray, within: np.ndarray) -> Iterator[Glyphs]:
    """Under the mask: those darker than their surroundings, then those lighter."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    surroundings = cv2.blur(grey, (31, 31))
    for contrast, purify in (
        (cv2.subtract(surroundings, grey), cv2.erode),
        (cv2.subtract(grey, surroundings), cv2.dilate),
    ):
        # Cutting at a share of the strongest ink nearby keeps blurred letters apart.
        strongest = cv2.dilate(contrast, np.ones((7, 7), np.uint8))
        ink = contrast > np.maximum(cv2.convertScaleAbs(strongest, alpha=0.4), MIN_CONTRAST)
        ink &= within
        contours, nesting = cv2.findContours(
            ink.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE
        )
        if not contours:
            continue
        outlines = list(compress(contours, nesting[0, :, 3] < 0))
        boxes = np.array([cv2.boundingRect(outline) for outline in outlines])
        sizes = boxes[:, 2:].max(axis=1)
        kept = np.flatnonzero((sizes >= MIN_SIZE) & (sizes < max(grey.shape) / 3))
        if not 0 < len(kept) <= MAX_GLYPHS:
            continue
        points = np.concatenate([outlines[index][:, 0] for index in kept], dtype=int)
        counts = np.array([len(outlines[index]) for index in kept])
        starts = counts.cumsum() - counts
        # An outline's own pixels are part ground, so the colour is the purest beside them.
        purest = purify(pixels, np.ones((3, 3), np.uint8))
        inks = purest[points[:, 1], points[:, 0]].astype(np.float32)
        yield Glyphs(
            boxes[kept, :2] + boxes[kept, 2:] / 2,
            sizes[kept],
            np.add.reduceat(inks, starts) / counts[:, None],
            points + 0.5,
            starts,
        )


def chains(glyphs: Glyphs, among: np.ndarray, least: int) -> Iterator[np.ndarray]:
    """Groups of `least` or more in which each is near another of like size and colour."""
    places = (glyphs.centres[among] @ (1, 1j)).astype(np.complex64)
    sizes = glyphs.sizes[among].astype(np.float32)
    larger = np.maximum.outer(sizes, sizes)
    linked = np.abs(places - places[:, None]) < 1.8 * larger
    linked &= larger < 1.9 * np.minimum.outer(sizes, sizes)
    first, second = np.nonzero(linked)
    unlike = np.abs(glyphs.colours[among[first]] - glyphs.colours[among[second]]).max(
        axis=1, initial=0
    )
    linked[first, second] = unlike < LIKE_COLOUR
    free = linked.sum(axis=1) > 1
    while free.any():
        group = frontier = linked[free.argmax()]
        while frontier.any():
            frontier = linked[frontier].any(axis=0) & ~group
            group = group | frontier
        free &= ~group
        if group.sum() >= least:
            yield among[group]
