"""Drafts, from an image's own words, the alt text or the HTML that should carry them."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby
from statistics import median

from auditor.rules.matching.misreadings import LEFT_OUT, legible
from auditor.rules.matching.phrases import SURE, matters
from auditor.rules.roles.sight import ROW_END
from spotting.results import Line, Spotting

LONGEST_ALT = 250
LEGIBLE_SHARE = 0.8
HEADING_SIZE = 1.3  # times the usual size of type
_RANGE_START = re.compile(r"(?:\d[\d.:,]*\s?(?:[ap]\.?m\.?)?\s?(?:[-–/]|to)\s?)+$", re.IGNORECASE)

Block = list[Line]


def draft_alt(reading: Spotting) -> str:
    """The words in reading order. Where they are too many, the smallest print goes first.

    There is no draft when much of the image could not be read, as it would be pasted in as it is.
    """
    heights: dict[str, float] = {}
    blocks = _blocks(reading)
    whole = [[line for line in block if not _has_gap(line)] for block in blocks]
    if _area(whole) < LEGIBLE_SHARE * _area(blocks):
        return ""
    for block in filter(None, whole):
        heights.setdefault(_joined(block), max(line.height for line in block))
    room = LONGEST_ALT
    kept: set[str] = set()
    for text in sorted(heights, key=heights.__getitem__, reverse=True):
        if len(text) <= room or not kept:
            kept.add(text)
            room -= len(text) + 2
    parts = [text for text in heights if text in kept]
    ended = [text + "." if text[-1].isalnum() else text for text in parts[:-1]]
    return " ".join([*ended, *parts[-1:]])


def draft_html(reading: Spotting) -> str:
    """Headings, paragraphs, and a table for each run of rows that end in a price or a time."""
    blocks = _blocks(reading)
    if all(_has_gap(line) for block in blocks for line in block):
        return ""
    lines = [line for block in blocks for line in block]
    usual = median(map(_type_size, lines))
    rows = _rows(lines)
    values = {id(value) for _, _, value in rows.values()}
    markup: list[str] = []
    for block in blocks:
        own = [line for line in block if id(line) in rows or id(line) not in values]
        for is_row, grouped in groupby(own, key=lambda line: id(line) in rows):
            run = list(grouped)
            if is_row:
                _add_rows(markup, (rows[id(line)][:2] for line in run))
            else:
                tag = "h2" if min(map(_type_size, run)) >= HEADING_SIZE * usual else "p"
                markup.append(f"<{tag}>{escape(_joined(run), quote=False)}</{tag}>")
    return "\n".join(markup)


def _blocks(reading: Spotting) -> list[Block]:
    """Bare numbers count here: on a menu they are the prices."""
    blocks = (
        [legible(line) for line in paragraph.lines if matters(line) or _is_bare_number(line)]
        for paragraph in reading.paragraphs
    )
    return [block for block in blocks if block]


def _has_gap(line: Line) -> bool:
    return any(word.text == LEFT_OUT and word.confidence < SURE for word in line.words)


def _area(blocks: Iterable[Block]) -> float:
    return sum(line.height * max(line.bezier.box[2:]) for block in blocks for line in block)


def _type_size(line: Line) -> float:
    """A line's height alone depends too much on which letters it has."""
    return (line.height * max(line.bezier.box[2:]) / max(1, len(line.text))) ** 0.5


def _is_bare_number(line: Line) -> bool:
    return line.text.isdecimal() and line.confidence >= 0.95


def _joined(lines: Iterable[Line]) -> str:
    text = "\n".join(line.text for line in lines)
    return " ".join(re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", text).split())


def _rows(lines: Sequence[Line]) -> dict[int, tuple[str, str, Line]]:
    """By the id of the line that names it: a row's name, its value and the value's line."""
    parts = {id(line): _name_and_value(line.text) for line in lines}
    names = [line for line in lines if not parts[id(line)][1]]
    rows = {}
    for line in lines:
        name, value = parts[id(line)]
        if name and value:
            rows[id(line)] = (name, value, line)
        elif value and (label := _to_the_left(line, names)) and id(label) not in rows:
            rows[id(label)] = (label.text.rstrip(" .…"), value, line)
    return rows if len(rows) > 1 else {}


def _name_and_value(text: str) -> tuple[str, str]:
    if text.isdecimal():
        return "", text
    if not (end := ROW_END.search(text)):
        return text, ""
    earlier = _RANGE_START.search(text, max(0, end.start() - 40), end.start())
    start = (earlier or end).start()
    return text[:start].rstrip(" .…:-–"), text[start:]


def _to_the_left(value: Line, names: Sequence[Line]) -> Line | None:
    left, top, _, height = value.bezier.box
    level = [
        line
        for line in names
        if line.bezier.box[0] < left
        and abs(line.bezier.box[1] + line.bezier.box[3] / 2 - top - height / 2) < height / 2
    ]
    return max(level, key=lambda line: line.bezier.box[0], default=None)


def _add_rows(markup: list[str], rows: Iterable[tuple[str, str]]) -> None:
    if markup[-1:] == ["</table>"]:
        markup.pop()
    else:
        markup.append("<table>")
    for row in rows:
        name, value = (escape(cell, quote=False) for cell in row)
        markup.append(f'  <tr><th scope="row">{name}</th><td>{value}</td></tr>')
    markup.append("</table>")
