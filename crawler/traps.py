"""Endless families of addresses: calendars, filter combinations and links that grow.

A family is followed for as long as its pages show new images, so a large catalogue is not a trap.
"""

import re
from collections import Counter

from crawler.addresses import split
from crawler.events import Reason
from crawler.replies import Skip

PATIENCE = 50  # pages in a row with no new image
SINGLE_PARAMETER_PATIENCE = 200  # ?item=7 may well name real pages
MAX_REPEATS = 3  # of one segment in a path
LONG_PATH_SEGMENTS = 8
LONG_PATH_CHARACTERS = 200

_IDENTITY = re.compile(r"(?:p|\w*id|id_\w+|slug|sku|product|article)=[^&]*", re.IGNORECASE)
_DATE = r"(?<!\d)(?:19|2\d)\d\d[-/]\d\d?(?!\d)"
_CALENDAR = re.compile(
    rf"{_DATE}|(?<![a-z])(?:[ck]alend[ae]r|agenda|month|week|year|date)\W.*\d", re.I
)
_NUMBER = re.compile(r"\d+")
_LETTERS = re.compile(r"[a-zA-Z]")


class Traps:
    def __init__(self) -> None:
        self._barren: Counter[str] = Counter()

    def objection(self, url: str) -> Skip | None:
        """Its detail is the same for a whole family."""
        words = Counter(part for part in split(url)[1].split("/") if _LETTERS.search(part))
        if max(words.values(), default=0) > MAX_REPEATS:
            return Skip(Reason.TRAP, "Links whose paths keep repeating a part were not followed.")
        if (found := _family(url)) and self._barren[found[0]] >= found[1]:
            family, patience = found
            return Skip(
                Reason.TRAP,
                f"Addresses like {family} were left after {patience} in a row showed no new image.",
            )
        return None

    def record(self, url: str, *, had_new_image: bool) -> None:
        if found := _family(url):
            self._barren[found[0]] = 0 if had_new_image else self._barren[found[0]] + 1


def _family(url: str) -> tuple[str, int] | None:
    """The pattern that the address shares with its look-alikes, and the patience for them."""
    _, path, query = split(url)
    parts = [part for part in path.split("/") if part]
    words = [part for part in parts if _LETTERS.search(part)]
    is_long = len(parts) > LONG_PATH_SEGMENTS or len(path) > LONG_PATH_CHARACTERS
    if is_long or len(words) - len(set(words)) > 1:
        return f"/{parts[0][:40]}/…", PATIENCE
    if _CALENDAR.search(f"{path}?{query}"[:1000]):
        return _NUMBER.sub("#", path) + ("?…" if query else ""), PATIENCE
    if not query or _IDENTITY.fullmatch(query):
        return None
    if "&" in query:
        return f"{path}?…&…", PATIENCE
    return (
        f"{path}?{query.partition('=')[0][:40] if '=' in query else ''}…",
        SINGLE_PARAMETER_PATIENCE,
    )
