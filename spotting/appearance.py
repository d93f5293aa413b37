"""Measures each line's colours and prominence."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spotting.results import Line

if TYPE_CHECKING:
    from spotting.decoding import Frame


def describe(lines: Sequence[Line], frame: "Frame") -> tuple[Line, ...]:
    return tuple(lines)
