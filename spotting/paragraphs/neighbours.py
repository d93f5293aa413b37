"""Finds each line's nearest line on four sides: the only pairs that the model is asked about."""

from dataclasses import dataclass

import numpy as np

from spotting.paragraphs.arcs import Arcs

SIDES = ("above", "below", "before", "after")
OPPOSITE = np.array([1, 0, 3, 2])
REACH_ALONG = 80  # line heights
REACH_ACROSS = 5
MAX_TURN = 0.6  # radians between lines of one paragraph
BATCH = 48


@dataclass(frozen=True, slots=True)
class Placement:
    """Where other lines lie as seen from a line. Distances are in the pair's mean height."""

    start: np.ndarray  # from start to start, in reading direction
    end: np.ndarray
    gap: np.ndarray  # along the line; below 0 where they overlap
    drop: np.ndarray  # from centre line to centre line
    bow: np.ndarray  # how much the drop varies over the other line
    turn: np.ndarray  # radians


def place(arcs: Arcs, lines: np.ndarray, others: np.ndarray, direction: int) -> Placement:
    along, below = arcs.locate(lines, arcs.points.T[:, others])
    tangent = arcs.heading[lines] * np.exp(1j * arcs.curvature[lines] * along[1])
    unit = (arcs.height[lines] + arcs.height[others]) / 2
    along, below = along * (direction / unit), below / unit
    first, last = np.minimum(along[0], along[2]), np.maximum(along[0], along[2])
    half = arcs.length[lines] / (2 * unit)
    return Placement(
        start=first + half,
        end=last - half,
        gap=np.maximum(first, -last) - half,
        drop=below[1],
        bow=abs(below[0] + below[2] - 2 * below[1]),
        turn=abs(np.angle(arcs.heading[others] / tangent)),
    )


def find(arcs: Arcs, direction: int) -> np.ndarray:
    """[line, side] -> the nearest line there, or the line itself where there is none."""
    count = len(arcs.height)
    if count <= BATCH:
        everyone = np.arange(count)
        return _nearest(arcs, everyone, everyone, direction)

    # Lines are taken in strips down the page, and each strip meets only what lies near it.
    levels = (arcs.points / arcs.main_heading).imag
    top, bottom = levels.min(axis=1), levels.max(axis=1)
    reach = (REACH_ACROSS + 1) * arcs.height
    nearest = np.empty((count, len(SIDES)), int)
    for strip in np.array_split(levels[:, 1].argsort(), -(-count // BATCH)):
        near = (bottom > (top[strip] - reach[strip]).min()) & (
            top < (bottom[strip] + reach[strip]).max()
        )
        nearest[strip] = _nearest(arcs, strip, np.flatnonzero(near), direction)
    return nearest


def _nearest(arcs: Arcs, lines: np.ndarray, others: np.ndarray, direction: int) -> np.ndarray:
    lines, others = lines[:, None], others[None]
    at = place(arcs, lines, others, direction)
    apart = abs(at.drop)
    eligible = (lines != others) & (at.turn < MAX_TURN)
    in_row = (apart < 0.7) & (at.gap > -1)
    beside = eligible & in_row & (at.gap < REACH_ALONG)
    stacked = eligible & ~in_row & (at.gap < 1) & (apart < REACH_ACROSS)

    across = np.where(stacked, apart + np.maximum(at.gap, 0) + 0.02 * abs(at.start), np.inf)
    along = np.where(beside, at.gap + 4 * apart**2, np.inf)
    above, before = at.drop < 0, at.start + at.end < 0
    cost = np.where([above, ~above, before, ~before], [across, across, along, along], np.inf)
    return np.where(np.inf > cost.min(axis=2).T, others[0, cost.argmin(axis=2).T], lines)
