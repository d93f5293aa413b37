"""Finds lines set along a circle, from the letters themselves.

The detector learnt lines as four-cornered boxes. On a deep arc its map slides off the letters
towards the chord, or breaks up, so here it only says whether an arc is worth reading.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from spotting.glyphs import LIKE_COLOUR, Glyphs, chains, find_glyphs
from spotting.hints import is_flat
from spotting.ribbons import Ribbon

MIN_GLYPHS = 5
TRIALS, NEIGHBOURS = 120, 20
MIN_BULGE = 0.55  # in letter heights; a shallower arc reads well enough as a straight line
MAX_GAP = 1.5  # in letter heights
MARGIN = 0.22
REACH = 49
MIN_RADIUS = 1.4
STEP = np.radians(6)


@dataclass(frozen=True, slots=True, eq=False)
class Arc:
    centre: np.ndarray
    radius: float
    height: float  # of the letters
    spans: np.ndarray  # each glyph's first and last angle, clockwise on the screen

    def ribbon(self, first: int = 0, last: int | None = None) -> Ribbon:
        """Read clockwise, as over the top of a badge."""
        spans = self.spans[first:last]
        margin = 1.5 * MARGIN * self.height / self.radius
        start, end = spans[0, 0] - margin, spans[:, 1].max() + margin
        angles = np.linspace(start, end, max(5, round((end - start) / STEP)))
        spine = self.centre + self.radius * np.column_stack([np.cos(angles), np.sin(angles)])
        return Ribbon.around(spine, self.height * (1 + 2 * MARGIN))

    def halves(self) -> list[Ribbon]:
        """A badge's ring is often two lines, which part at wide gaps to the left and right."""
        reach = np.maximum.accumulate(self.spans[:, 1])[:-1]
        gaps, sides = self.spans[1:, 0] - reach, np.cos(reach)
        closing = self.spans[0, 0] + 2 * np.pi - self.spans[-1, 1]
        # The run's own ends are one parting, so the other lies across from them.
        across = sides * np.cos(self.spans[0, 0] - closing / 2) <= 0
        cut = int(np.argmax(gaps * across * (1 + np.abs(sides)))) + 1
        return [self.ribbon(0, cut), self.ribbon(cut)]

    @property
    def sweep(self) -> float:
        return float(self.spans[:, 1].max() - self.spans[0, 0])


def find_arcs(pixels: np.ndarray, believed: np.ndarray, free: np.ndarray) -> list[Arc]:
    """Likeliest first. Only glyphs under the `free` mask start an arc, but any may join one."""
    arcs = []
    # On a plain ground the map may lie far from the letters. A photo has too many marks for that.
    reach = np.ones((REACH, REACH), np.uint8)
    within = is_flat(pixels) | cv2.dilate(believed.view(np.uint8), reach).view(bool)
    for glyphs in find_glyphs(pixels, within):
        columns, rows = glyphs.centres.astype(int).T
        for chain in chains(glyphs, np.flatnonzero(free[rows, columns]), MIN_GLYPHS):
            arcs += [arc for arc in _arcs_through(glyphs, chain) if _is_near(arc, believed)]
    return sorted(arcs, key=lambda arc: -len(arc.spans) * arc.height)


def _is_near(arc: Arc, mask: np.ndarray) -> bool:
    left, top, width, height = cv2.boundingRect(arc.ribbon().outline.astype(np.float32))
    return bool(mask[max(top, 0) : top + height, max(left, 0) : left + width].any())


def _arcs_through(glyphs: Glyphs, chain: np.ndarray) -> Iterator[Arc]:
    for _ in range(min(3 + len(chain) // 12, 12)):
        if len(chain) < MIN_GLYPHS:
            return
        points, size = glyphs.centres[chain], float(np.median(glyphs.sizes[chain]))
        if _bulge(points) < 0.8 * MIN_BULGE * size:
            return
        near = _on_best_circle(points, size)
        if near.sum() < MIN_GLYPHS:
            return
        # Clutter touches the circle here and there, but only letters lie along it in a row.
        seeds = max(chains(glyphs, chain[near], MIN_GLYPHS), key=len, default=chain[near])
        chain = chain[~np.isin(chain, seeds)]
        bent = _bulge(glyphs.centres[seeds]) >= 0.5 * MIN_BULGE * size
        if bent and (arc := _grow(glyphs, seeds)):
            yield arc


def _bulge(points: np.ndarray) -> float:
    return min(cv2.minAreaRect(points.astype(np.float32))[1])


def _circle(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least-squares centre and radius for each stack of points."""
    mean = points.mean(axis=-2, keepdims=True)
    offsets = points - mean
    transposed = offsets.swapaxes(-1, -2)
    squares = (offsets**2).sum(axis=-1, keepdims=True)
    shift = np.linalg.solve(transposed @ offsets + 1e-6 * np.eye(2), transposed @ squares / 2)
    radius = np.sqrt((shift**2).sum(axis=(-1, -2)) + squares.mean(axis=(-1, -2)))
    return mean[..., 0, :] + shift[..., 0], radius


def _on_best_circle(points: np.ndarray, size: float) -> np.ndarray:
    """Random sample consensus, seeded so that an image always reads the same."""
    chance, places = np.random.default_rng(0), points @ (1, 1j)
    # Drawing each three from one neighbourhood finds an arc among much else.
    apart = np.abs(places - chance.choice(places, (TRIALS, 1)))
    picks = chance.integers(min(NEIGHBOURS, len(points)), size=(TRIALS, 3))
    triples = np.take_along_axis(apart.argsort(axis=1), picks, axis=1)
    centres, radii = _circle(points[triples])
    misses = np.abs(np.linalg.norm(points - centres[:, None], axis=2) - radii[:, None])
    near = np.maximum(0, 1 - (misses / (0.35 * size)) ** 2) * (radii[:, None] > size)
    return near[(near / (1 + apart / (8 * size))).sum(axis=1).argmax()] > 0


def _grow(glyphs: Glyphs, members: np.ndarray) -> Arc | None:
    """Fits the circle, then takes in the unbroken run of glyphs that lie in its band."""
    colour = np.median(glyphs.colours[members], axis=0)
    alike = np.abs(glyphs.colours - colour).max(axis=1) < 2.5 * LIKE_COLOUR
    for _ in range(3):
        centre, radius = _circle(glyphs.centres[members])
        inner, outer, first, last = glyphs.polar_bounds(centre)
        low, high = np.sort(inner[members]), np.sort(outer[members])
        low, high = low[len(low) // 6], high[-1 - len(high) // 6]
        height = high - low
        within = (inner > low - 0.4 * height) & (outer < high + 0.4 * height)
        within &= (outer - inner > 0.35 * height) & alike
        too_thick = height > 1.45 * np.median(glyphs.sizes[members])
        if too_thick or radius < MIN_RADIUS * height or within.sum() < MIN_GLYPHS:
            return None
        ring = np.flatnonzero(within)
        ring = ring[np.argsort(first[ring])]
        gaps = (np.roll(first[ring], -1) - first[ring]) % (2 * np.pi) - (last - first)[ring]
        opening = int(gaps.argmax()) + 1
        ring, gaps = np.roll(ring, -opening), np.roll(gaps, -opening)
        runs = np.split(ring, np.flatnonzero(gaps[:-1] * radius > MAX_GAP * height) + 1)
        seeds = set(members.tolist())
        members = max(runs, key=lambda run: len(seeds.intersection(run.tolist())))
        if len(members) < MIN_GLYPHS:
            return None
    starts = first[members[0]] + (first[members] - first[members[0]]) % (2 * np.pi)
    spans = np.column_stack([starts, starts + (last - first)[members]])
    arc = Arc(centre, float(low + high) / 2, float(height), spans)
    bulge = arc.radius * (1 - np.cos(arc.sweep / 2))
    # Letters share a baseline, on the inside or the outside; the blobs of a photo do not.
    ragged = min(
        np.median(np.abs(edge - np.median(edge))) for edge in (inner[members], outer[members])
    )
    filled = np.diff(spans).sum() / arc.sweep
    return arc if bulge >= MIN_BULGE * height and ragged < 0.09 * height and filled > 0.4 else None
