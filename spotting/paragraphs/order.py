"""Reading order: of the lines in a paragraph, and of the paragraphs on a page."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spotting.bidi import RIGHT_TO_LEFT
from spotting.paragraphs.arcs import Arcs


class Block(NamedTuple):
    """An upright box on a page that is turned and mirrored to read rightwards and down."""

    left: float
    right: float
    top: float
    bottom: float


def direction_of(text: str) -> int:
    """1 for text that is mostly read from left to right, otherwise -1."""
    leftwards = len(RIGHT_TO_LEFT.findall(text))
    return -1 if leftwards and 2 * leftwards > sum(map(str.isalpha, text)) else 1


def order_lines(arcs: Arcs, members: list[int], direction: int) -> list[int]:
    """Row by row, as seen from the longest line."""
    longest = max(members, key=arcs.length.__getitem__)
    along, below = arcs.locate(longest, arcs.points[members, 1])
    rows: list[list[tuple[float, int]]] = []
    row_end = -np.inf
    for level, position, line in sorted(zip(below.tolist(), along.tolist(), members, strict=True)):
        if level > row_end:
            rows.append([])
            row_end = level + arcs.height[line] / 2
        rows[-1].append((position * direction, line))
    return [line for row in rows for _, line in sorted(row)]


def order_paragraphs(arcs: Arcs, paragraphs: list[list[int]], direction: int) -> list[list[int]]:
    """Cuts the page into columns and sections until single paragraphs are left."""
    upright = arcs.points / arcs.main_heading
    across, down = upright.real * direction, upright.imag
    # Less than the full height, as a detector's loose boxes overlap where the letters do not.
    margin = arcs.height / 4
    edges = [across.min(1) + margin, across.max(1), down.min(1) - margin, down.max(1) + margin]
    of_line = [Block(*box) for box in np.transpose(edges).tolist()]
    blocks = [_around(of_line[line] for line in members) for members in paragraphs]

    ordered: list[int] = []
    pending = [list(range(len(blocks)))]
    while pending:
        part = pending.pop()
        pieces = _cut(blocks, part) if len(part) > 1 else [part]
        if len(pieces) > 1:
            pending += reversed(pieces)
        else:
            ordered += sorted(part, key=lambda index: (blocks[index].top, blocks[index].left))
    return [paragraphs[index] for index in ordered]


def _cut(blocks: list[Block], part: list[int]) -> list[list[int]]:
    columns = _runs({index: blocks[index][:2] for index in part})
    bands = _runs({index: blocks[index][2:] for index in part})
    staggered = len(bands) == len(part)  # no two paragraphs are level, as on a timeline
    titled = any(set(bands[0]) <= set(column) for column in columns[1:-1])
    outlines = _outlines([blocks[index] for index in part])
    if len(bands) == 1 or (_side_by_side(outlines) and not staggered and not titled):
        return columns

    # Bands that share a gutter stay together, so that each column is read to its foot.
    sections: list[list[int]] = []
    so_far: list[Block] = []
    for band in bands:
        own = [blocks[index] for index in band]
        joined = _outlines(so_far + own)
        if 1 < len(so_far) <= len(joined) and _side_by_side(joined):
            sections[-1] += band
            so_far = joined
        else:
            sections.append(band)
            so_far = _outlines(own)
    return sections


def _runs(spans: dict[int, tuple[float, float]]) -> list[list[int]]:
    """The keys, in groups whose spans overlap."""
    runs: list[list[int]] = []
    reached = -np.inf
    for index in sorted(spans, key=spans.__getitem__):
        start, end = spans[index]
        if start > reached:
            runs.append([])
        runs[-1].append(index)
        reached = max(reached, end)
    return runs


def _outlines(blocks: list[Block]) -> list[Block]:
    """The outline of each column that the blocks form."""
    columns = _runs({index: block[:2] for index, block in enumerate(blocks)})
    return [_around(blocks[index] for index in column) for column in columns]


def _side_by_side(columns: list[Block]) -> bool:
    return len(columns) > 1 and all(
        one.top < other.bottom and other.top < one.bottom for one, other in pairwise(columns)
    )


def _around(blocks: Iterable[Block]) -> Block:
    lefts, rights, tops, bottoms = zip(*blocks, strict=True)
    return Block(min(lefts), max(rights), min(tops), max(bottoms))
