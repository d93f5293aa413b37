"""Laying a user's corrected text over a reading."""

from difflib import SequenceMatcher

from msgspec.structs import replace

from spotting.results import Bezier, Line, Paragraph, Spotting, Word


def corrected(reading: Spotting, text: str) -> Spotting:
    """The typed lines, each with the place and the paragraph of the line that it replaces."""
    typed = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    placed = [
        (number, line)
        for number, paragraph in enumerate(reading.paragraphs)
        for line in paragraph.lines
    ] or [(0, _whole_image(reading))]
    steps = SequenceMatcher(None, [line.text for _, line in placed], typed, autojunk=False)
    grouped: dict[int, list[Line]] = {}
    for _, start, end, typed_start, typed_end in steps.get_opcodes():
        for offset, words in enumerate(typed[typed_start:typed_end]):
            # A line that was never read takes its neighbour's place, but not its colours.
            added = start + offset >= end
            number, line = placed[max(0, end - 1) if added else start + offset]
            line = replace(line, appearance=None) if added else line
            grouped.setdefault(number, []).append(_retyped(line, words))
    paragraphs = tuple(
        Paragraph(
            "\n".join(line.text for line in lines),
            reading.paragraphs[number].vertices if reading.paragraphs else lines[0].vertices,
            tuple(lines),
        )
        for number, lines in grouped.items()
    )
    return replace(reading, paragraphs=paragraphs, unread=())


def _retyped(line: Line, text: str) -> Line:
    typed = text.split()
    outlines = [word.vertices for word in line.words]
    if len(outlines) != len(typed):
        outlines = [line.vertices] * len(typed)
    words = tuple(Word(word, 1.0, box, ()) for word, box in zip(typed, outlines, strict=True))
    return replace(line, text=text, confidence=1.0, words=words)


def _whole_image(reading: Spotting) -> Line:
    width, height = reading.width, reading.height
    top, bottom = (tuple((step / 3, y) for step in range(4)) for y in (0.0, 1.0))
    corners = ((0.0, 0.0), (width, 0.0), (width, height), (0.0, height))
    return Line("", 1.0, corners, Bezier((0, 0, width, height), top, bottom), height, ())
