"""Groups lines into paragraphs, in reading order."""

from collections.abc import Sequence

from spotting.results import Line, Paragraph


def group(lines: Sequence[Line], width: int, height: int) -> tuple[Paragraph, ...]:
    ordered = sorted(lines, key=lambda line: (line.bezier.box[1], line.bezier.box[0]))
    return tuple(Paragraph(line.text, line.vertices, (line,)) for line in ordered)
