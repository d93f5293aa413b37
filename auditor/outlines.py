"""A reading as shapes to draw over its image, each word marked by the texts that carry it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from auditor.models import ImageFile
from auditor.pipeline.corrections import corrected
from auditor.rules.gaps import spoken_for
from auditor.rules.matching import carried
from auditor.rules.matching.phrases import matters
from crawler.records import ImageUse, Page
from spotting.results import Polygon, Spotting

ROOM_ACROSS, ROOM_ALONG = 0.16, 0.05  # around a word, as shares of its height


class Mark(StrEnum):
    NEITHER = "neither"
    ALT = "alt"
    COPY = "copy"
    BOTH = "both"
    PLAIN = "plain"  # a stray mark, or a word with no page to compare it with

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Mark.NEITHER: "In neither alt nor copy",
    Mark.ALT: "In the alt only",
    Mark.COPY: "In the copy only",
    Mark.BOTH: "In alt and copy",
    Mark.PLAIN: "Not compared",
}
_MARKS = {
    (False, False): Mark.NEITHER,
    (True, False): Mark.ALT,
    (False, True): Mark.COPY,
    (True, True): Mark.BOTH,
}


@dataclass(frozen=True, slots=True)
class MarkedWord:
    text: str
    confidence: float
    mark: Mark
    path: str


@dataclass(frozen=True, slots=True)
class Outlines:
    """Each outline is SVG path data, for a viewBox of this width and height."""

    width: int
    height: int
    transcript: list[list[list[MarkedWord]]]  # paragraphs of lines of words
    paragraphs: str
    lines: str
    characters: str
    unread: str  # lines in a script that could not be read

    @property
    def words(self) -> list[MarkedWord]:
        return [word for paragraph in self.transcript for line in paragraph for word in line]

    @property
    def counts(self) -> list[tuple[Mark, int]]:
        counted = Counter(word.mark for word in self.words)
        return [(mark, counted[mark]) for mark in Mark if counted[mark]]


def reading_as_judged(file: ImageFile, *, characters: bool = False) -> Spotting | None:
    """With the correction that held when the file's audit was judged."""
    if file.reading is None:
        return None
    reading = file.reading.characters() if characters else file.reading.words()
    if reading and file.role and file.text != file.reading.text:
        return corrected(reading, file.text)
    return reading


def outline(reading: Spotting, use: ImageUse | None = None, page: Page | None = None) -> Outlines:
    """Without a use and its page, every word is plain."""
    marks = iter(_marks(reading, use, page))
    transcript = [
        [
            [
                MarkedWord(
                    word.text, word.confidence, next(marks), _path([_loosened(word.vertices)])
                )
                for word in line.words
            ]
            for line in paragraph.lines
        ]
        for paragraph in reading.paragraphs
    ]
    return Outlines(
        reading.width,
        reading.height,
        transcript,
        paragraphs=_path(paragraph.vertices for paragraph in reading.paragraphs),
        lines=_path(line.vertices for line in reading.lines()),
        characters=_path(one.vertices for word in reading.words() for one in word.characters),
        unread=_path(reading.unread),
    )


def visible_copy(page: Page) -> str:
    return page.copy if page.rendered_copy is None else page.rendered_copy


def _marks(reading: Spotting, use: ImageUse | None, page: Page | None) -> list[Mark]:
    if use is None or page is None:
        return [Mark.PLAIN for _ in reading.words()]
    # As one line, a name with a description is still compared word by word.
    in_alt = carried(reading, " ".join(spoken_for(use).split()))
    in_copy = carried(reading, f"{visible_copy(page)}\n")
    beside = carried(reading, f"{use.caption} {use.control.text if use.control else ''}")
    counted = [kept for line in reading.lines() for kept in [matters(line)] * len(line.words)]
    return [
        _MARKS[alt, copy or near] if counts or alt or copy else Mark.PLAIN
        for alt, copy, near, counts in zip(in_alt, in_copy, beside, counted, strict=True)
    ]


def _loosened(polygon: Polygon) -> Polygon:
    """A word's outline touches its letters, which a stroke drawn there would hide."""
    corners = [complex(*point) for point in polygon]
    moved = []
    for number, (corner, opposite) in enumerate(zip(corners, reversed(corners), strict=True)):
        outward = corner - opposite
        # Clockwise, each long edge starts and ends at one of the word's ends.
        along = {0: -1j, len(corners) // 2 - 1: 1j}.get(number % max(1, len(corners) // 2), 0)
        moved.append(corner + outward * (ROOM_ACROSS + ROOM_ALONG * along))
    return tuple((corner.real, corner.imag) for corner in moved)


def _path(polygons: Iterable[Polygon]) -> str:
    return "".join(
        "M" + " ".join([f"{x:.1f},{y:.1f}" for x, y in polygon]) + "Z"
        for polygon in polygons
        if polygon
    )
