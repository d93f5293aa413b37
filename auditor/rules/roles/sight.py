"""What can be told of an image from its reading and from one use of it."""

import math
import re
from collections import Counter
from functools import cached_property
from itertools import pairwise
from statistics import median
from urllib.parse import unquote

from auditor.rules.matching.phrases import has_fact, matters
from auditor.rules.matching.tokens import fold, squash
from auditor.rules.roles import vocabulary
from crawler.records import ImageUse
from spotting.results import Line, Spotting

LIST_ROWS = 5
SMALL_TYPE = 0.025  # of the picture's long side
PAGE_OF_WORDS = 45
# A price or a time at the end of a line, as menus, price lists and timetables have.
ROW_END = re.compile(
    r"(?:[$£€¥₹]\s?\d[\d.,]*|\d[\d.,]*\s?[$£€円元]|(?<![\d.,])\d{1,3}[.,:]\d\d"
    r"|(?<![\d.,:])\d\d?(?:[.:]\d\d)?\s?[ap]\.?m\.?)\+?$",
    re.IGNORECASE,
)
_HASH = re.compile(r"[0-9a-f][0-9a-f-]{11,}[0-9a-f](?![a-z])")  # many spell "ad" by chance


def slant(line: Line) -> float:
    """Degrees between the line, end to end, and the nearer of the picture's two axes."""
    _, _, width, height = line.bezier.box
    (left, start), (right, end) = line.bezier.top[0], line.bezier.top[-1]
    degrees = math.degrees(math.atan2((end - start) * height, (right - left) * width)) % 90
    return min(degrees, 90 - degrees)


def is_watermark(text: str) -> bool:
    return "©" in text or vocabulary.WATERMARK.search(text.lower()) is not None


def is_chart(reading: Spotting) -> bool:
    """Whether three or more bare numbers go up in even steps, as the scale of an axis does."""
    scale = sorted({int(line.text) for line in reading.lines() if _is_tick(line.text)})
    steps = Counter(high - low for low, high in pairwise(scale))
    priced = any(ROW_END.search(line.text) for line in reading.lines())
    return not priced and max(steps.values(), default=0) >= max(2, len(scale) // 2)


def _is_tick(text: str) -> bool:
    return text.isdecimal() and len(text) <= 6


class Sight:
    def __init__(self, reading: Spotting, use: ImageUse | None) -> None:
        self.reading = reading
        self.use = use
        self.lines = [line for line in reading.lines() if matters(line)]

    @cached_property
    def text(self) -> str:
        return fold(" ".join(line.text for line in self.lines))

    @cached_property
    def word_count(self) -> int:
        """Estimated from the letters where a script has no spaces."""
        return sum(max(len(line.words), len(line.text.encode()) // 9) for line in self.lines)

    @cached_property
    def path(self) -> str:
        """The file's name and the folder that holds it."""
        url = self.use.url if self.use else None
        path = fold(unquote("/".join((url or "").partition("?")[0].split("/")[3:][-2:])))
        return _HASH.sub("", path)

    @cached_property
    def name(self) -> str:
        return fold(self.use.name or self.use.alt or "") if self.use else ""

    @cached_property
    def hints(self) -> str:
        return " ".join(self.use.hints) if self.use else ""

    @cached_property
    def shown_size(self) -> tuple[int, int]:
        stated = self.use and (self.use.desktop_size or self.use.declared_size)
        return stated if stated and all(stated) else (self.reading.width, self.reading.height)

    @cached_property
    def text_share(self) -> float:
        """Of the picture's area."""
        area = sum(line.height * max(line.bezier.box[2:]) for line in self.lines)
        return min(1.0, area / max(1, self.reading.width * self.reading.height))

    @cached_property
    def promotes(self) -> bool:
        return vocabulary.PROMOTION.search(self.text) is not None

    @cached_property
    def states_a_fact(self) -> bool:
        return any(has_fact(line.text) for line in self.lines)

    @cached_property
    def is_list(self) -> bool:
        """A menu, price list or timetable."""
        rows = sum(1 for line in self.lines if ROW_END.search(line.text))
        return rows >= LIST_ROWS

    @cached_property
    def is_document(self) -> bool:
        """More than an alt text could carry. A wordy banner is wide, and led by its headline."""
        if self.is_list or is_chart(self.reading):
            return True
        if self.word_count < PAGE_OF_WORDS:
            return False
        is_banner = self.reading.width > 1.5 * self.reading.height and self.has_headline
        return not is_banner or self.word_count > 2 * PAGE_OF_WORDS

    @cached_property
    def is_screenshot(self) -> bool:
        """Many short lines of small type. A flyer is often saved as "Screenshot" too."""
        if self.is_list or self.promotes:
            return False
        if vocabulary.SCREENSHOT.search(self.name) and squash(self.name) not in squash(self.path):
            return True
        controls = len(set(vocabulary.SCREEN_WORDS.findall(self.text)))
        named = vocabulary.SCREENSHOT.search(self.path) is not None
        side = max(self.reading.width, self.reading.height)
        small = median(line.height for line in self.lines) < SMALL_TYPE * side
        terse = self.word_count < 3 * len(self.lines)
        return len(self.lines) >= 8 and small and controls + 2 * named + terse >= 4

    @cached_property
    def is_incidental(self) -> bool:
        """A photo whose only words are a speck, a small credit or a name in a corner."""
        reading = self.reading
        if self.text_share > 0.04 or reading.traits.flat_share > 0.7 or self.promotes:
            return False
        largest = max(self.lines, key=lambda line: line.height * len(line.text))
        left, top, width, height = largest.bezier.box
        across = abs((left + width / 2) / reading.width - 0.5)
        down = abs((top + height / 2) / reading.height - 0.5)
        cornered = across > 0.2 and down > 0.33
        speck = self.text_share < 0.01 and reading.traits.flat_share < 0.2
        return ((cornered or speck) and not has_fact(largest.text)) or is_watermark(largest.text)

    @cached_property
    def has_headline(self) -> bool:
        heights = [line.height for line in self.lines]
        return max(heights) > 2 * median(heights)
