"""Merges what the frames of an animation show."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from spotting.results import Line, Polygon, Traits


@dataclass(frozen=True, slots=True)
class Still:
    lines: tuple[Line, ...]
    unread: tuple[Polygon, ...]
    traits: Traits


def merge(frames: Iterable[Still]) -> list[Still]:
    """Each frame, left with only the lines that no other frame shows as well or better."""
    stills = list(frames)
    if len(stills) == 1:
        return stills
    ranked = sorted(
        ((index, line) for index, still in enumerate(stills) for line in still.lines),
        key=lambda entry: (-len(_letters(entry[1])), entry[0]),
    )
    kept: list[tuple[int, Line]] = []
    for index, line in ranked:
        if not any(index != other and _repeats(line, whole) for other, whole in kept):
            kept.append((index, line))
    chosen = {id(line) for _, line in kept}
    most_unread = max(stills, key=lambda still: len(still.unread))
    return [
        replace(
            still,
            lines=tuple(line for line in still.lines if id(line) in chosen),
            unread=still.unread if still is most_unread else (),
        )
        for still in stills
    ]


def _letters(line: Line) -> str:
    return "".join(filter(str.isalnum, line.text.casefold()))


def _repeats(line: Line, whole: Line) -> bool:
    """The same words anywhere, or the start or end of them as they are typed or slide in."""
    part, letters = _letters(line), _letters(whole)
    if part == letters:
        return True
    level = abs(line.bezier.box[1] - whole.bezier.box[1]) < whole.height / 2
    # "5% off" after "25% off" is another offer, and not the same one half hidden.
    ending = letters.endswith(part) and not part[:1].isdigit()
    start = letters.startswith(part) and not letters[len(part) - 1 : len(part) + 1].isdigit()
    return level and (start or ending)
