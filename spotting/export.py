"""A reading as JSON, with HierText's names."""

from typing import Any

from spotting.results import Character, Line, Spotting, Word


def as_json(spotting: Spotting, image: str) -> dict[str, Any]:
    exported = {
        "image": image,
        "width": spotting.width,
        "height": spotting.height,
        "engine": spotting.engine,
        "paragraphs": [
            {"text": p.text, "vertices": p.vertices, "lines": [_line(line) for line in p.lines]}
            for p in spotting.paragraphs
        ],
    }
    # Without this, an image in a script that cannot be read would pass for one with no text.
    return exported | {"unread": spotting.unread} if spotting.unread else exported


def _line(line: Line) -> dict[str, Any]:
    left, top, width, height = line.bezier.box
    controls = (*line.bezier.top, *reversed(line.bezier.bottom))
    bezier = [(round(left + x * width, 2), round(top + y * height, 2)) for x, y in controls]
    words = [
        _part(word) | {"characters": [_part(character) for character in word.characters]}
        for word in line.words
    ]
    return _part(line) | {"bezier": bezier, "words": words}


def _part(part: Line | Word | Character) -> dict[str, Any]:
    return {"text": part.text, "confidence": part.confidence, "vertices": part.vertices}
