"""The geometry of the trend charts, in per cent of the plot from its top left corner."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

MOST_DATES = 4  # along the bottom, so that they fit on a phone
WIDEST_BAR = 7.0
NARROWEST_SPAN = 20


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    y: float
    value: int
    when: datetime


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    points: tuple[Point, ...]
    segments: tuple[tuple[Point, Point], ...]  # none bridges an audit that has no value


@dataclass(frozen=True, slots=True)
class Bar:
    name: str
    x: float
    y: float
    width: float
    height: float
    value: int
    when: datetime


@dataclass(frozen=True, slots=True)
class Chart:
    levels: tuple[tuple[float, int], ...]  # y, and the value there
    dates: tuple[tuple[float, datetime], ...]  # x, and the date there
    lines: tuple[Line, ...] = ()
    bars: tuple[Bar, ...] = ()


def score_chart(dates: Sequence[datetime], series: Mapping[str, Sequence[int | None]]) -> Chart:
    """A line from 0 to 100 for each series, oldest first. Audits are evenly spaced."""
    lines = tuple(_line(name, dates, values, 100, 100) for name, values in series.items())
    return Chart(_levels(25), _dates(dates), lines=lines)


def count_chart(dates: Sequence[datetime], series: Mapping[str, Sequence[int]]) -> Chart:
    """A bar for each date, stacked from the bottom in the order of `series`."""
    columns = list(zip(*series.values(), strict=True))
    step = _round_up(max(map(sum, columns), default=0) / 4)
    width, scale = min(WIDEST_BAR, 70 / max(len(dates), 1)), 25 / step
    bars = []
    for index, (when, column) in enumerate(zip(dates, columns, strict=True)):
        left, total = round(_x(index, len(dates)) - width / 2, 2), 0
        for name, value in zip(series, column, strict=True):
            total += value
            if value:
                top, height = round(100 - total * scale, 2), round(value * scale, 2)
                bars.append(Bar(name, left, top, round(width, 2), height, value, when))
    return Chart(_levels(step), _dates(dates), bars=tuple(bars))


def sparkline(dates: Sequence[datetime], values: Sequence[int]) -> Line:
    """On the values' own scale, kept wide enough that a point or two looks like no event."""
    middle, span = (min(values) + max(values)) / 2, max(max(values) - min(values), NARROWEST_SPAN)
    return _line("", dates, values, middle + span / 2, span)


def _line(
    name: str, dates: Sequence[datetime], values: Sequence[int | None], top: float, span: float
) -> Line:
    points = [
        None if value is None else Point(_x(index, len(dates)), _y(value, top, span), value, when)
        for index, (when, value) in enumerate(zip(dates, values, strict=True))
    ]
    segments = tuple((start, end) for start, end in pairwise(points) if start and end)
    return Line(name, tuple(filter(None, points)), segments)


def _x(index: int, count: int) -> float:
    return round((index + 0.5) * 100 / count, 2)


def _y(value: int, top: float, span: float) -> float:
    return round((top - value) * 100 / span, 2)


def _levels(step: int) -> tuple[tuple[float, int], ...]:
    return tuple((100 - 25.0 * level, step * level) for level in range(5))


def _dates(dates: Sequence[datetime]) -> tuple[tuple[float, datetime], ...]:
    stride = math.ceil(len(dates) / MOST_DATES) or 1
    shown = range(len(dates) - 1, -1, -stride)
    return tuple((_x(index, len(dates)), dates[index]) for index in reversed(shown))


def _round_up(step: float) -> int:
    power = 10 ** math.floor(math.log10(max(step, 1)))
    return next(factor * power for factor in (1, 2, 3, 5, 10) if factor * power >= step)
