"""From lines to paragraphs: link neighbours, collect what is linked, and put it in order."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from spotting.paragraphs import affinity, features
from spotting.paragraphs.arcs import Arcs, fit
from spotting.paragraphs.order import direction_of, order_lines, order_paragraphs
from spotting.results import Line, Paragraph, Polygon


def group(lines: Sequence[Line], width: int, height: int) -> tuple[Paragraph, ...]:
    """Every line in exactly one paragraph. Appearance helps, where the lines have it."""
    if len(lines) < 2:
        return tuple(Paragraph(line.text, line.vertices, (line,)) for line in lines)
    arcs = fit(lines)
    direction = direction_of("".join(line.text for line in lines))
    graph = features.measure(lines, arcs, direction, max(width, height))
    groups = connected(len(lines), affinity.links(graph))
    return tuple(
        _paragraph(lines, arcs, members, direction)
        for members in order_paragraphs(arcs, groups, direction)
    )


def connected(count: int, links: Iterable[Sequence[int]]) -> list[list[int]]:
    """The numbers below `count`, in the groups that the links join."""
    groups = [[index] for index in range(count)]
    for one, other in links:
        smaller, larger = sorted((groups[one], groups[other]), key=len)
        if smaller is not larger:
            larger += smaller
            for index in smaller:
                groups[index] = larger
    return [members for index, members in enumerate(groups) if members[0] == index]


def _paragraph(
    lines: Sequence[Line], arcs: Arcs, members: list[int], page_direction: int
) -> Paragraph:
    if len(members) == 1:
        line = lines[members[0]]
        return Paragraph(line.text, line.vertices, (line,))
    text = "".join(lines[index].text for index in members)
    direction = direction_of(text) if any(map(str.isalpha, text)) else page_direction
    ordered = tuple(lines[index] for index in order_lines(arcs, members, direction))
    return Paragraph("\n".join(line.text for line in ordered), _outline(ordered), ordered)


def _outline(lines: Sequence[Line]) -> Polygon:
    """The convex hull, clockwise from where reading starts."""
    points = [point for line in lines for point in line.vertices]
    corners = cv2.convexHull(np.array(points, np.float32), returnPoints=False)
    hull = [points[int(index)] for index in corners.ravel().tolist()]
    start = complex(*points[0])
    first = hull.index(min(hull, key=lambda point: abs(complex(*point) - start)))
    return tuple(hull[first:] + hull[:first])
