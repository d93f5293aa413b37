"""Lines as circular arcs, so that "beside" and "below" mean the same for turned and bent text.

Points are complex numbers, x + iy, with y downwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spotting.results import Line

STRAIGHT = 1e-9  # a curvature that can still be divided by
# Heights by which a line's ends may stray before it counts as bent, or as turned from the rest.
WOBBLE = 0.3
_START_MIDDLE_END = np.array([[8, 1, 0], [0, 3, 0], [0, 3, 0], [0, 1, 8]]) / 8


@dataclass(frozen=True, slots=True)
class Arcs:
    points: np.ndarray  # [line, 3]: the start, middle and end of the centre line
    heading: np.ndarray  # unit vector at the middle; the letters' feet are to its right
    curvature: np.ndarray  # above 0 for an arch
    length: np.ndarray
    height: np.ndarray
    main_heading: complex  # the way that most of the text runs

    def locate(self, lines: np.ndarray | int, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far along, and how far below, the middles of these lines the points lie."""
        curvature = self.curvature[lines]
        offset = (points - self.points[lines, 1]) * self.heading[lines].conj()
        from_centre = 1 + 1j * curvature * offset
        return np.angle(from_centre) / curvature, (1 - abs(from_centre)) / curvature


def fit(lines: Sequence[Line]) -> Arcs:
    shares = np.array([line.bezier.top + line.bezier.bottom for line in lines], float)
    boxes = np.array([line.bezier.box for line in lines], float)[:, None]
    controls = (boxes[..., :2] + shares * boxes[..., 2:]).view(complex).reshape(-1, 2, 4)
    top, bottom = (controls @ _START_MIDDLE_END).swapaxes(0, 1)
    points = (top + bottom) / 2
    height = np.array([max(line.height, 1.0) for line in lines])

    chord = points[:, 2] - points[:, 0]
    leftwards = ((bottom[:, 1] - top[:, 1]) * chord.conj()).imag < 0
    angle = np.angle(np.where(leftwards, -chord, chord))
    span = np.maximum(abs(chord), 1.0)

    # A short line's own angle is too rough to point at a price on the far side of a menu.
    by_angle = angle.argsort()
    weight = span[by_angle].cumsum()
    main_angle = angle[by_angle[weight.searchsorted(weight[-1] / 2)]]
    angle[abs(angle - main_angle) * span < 2 * WOBBLE * height] = main_angle
    heading = np.exp(1j * angle)

    sag = (((points[:, 0] + points[:, 2]) / 2 - points[:, 1]) * heading.conj()).imag
    bent = abs(sag) > WOBBLE * height
    curvature = np.where(bent, 2 * sag / (span**2 / 4 + sag**2), STRAIGHT)
    length = np.where(bent, 4 * np.arctan2(sag, span / 2) / curvature, span)
    return Arcs(points, heading, curvature, length, height, np.exp(1j * main_angle))
