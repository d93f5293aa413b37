"""Text that may carry an image's words: an alt, the text beside the image, or a whole page."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

from auditor.rules.matching.terms import Term, resembles, weight_of
from auditor.rules.matching.tokens import (
    afternoon_times,
    digits,
    is_number,
    is_unspaced,
    squash,
    tokens,
    value,
)

SHORTEST_PART = 2  # of two words that were read as one
SLACK = 3  # words, beyond one between each two terms
COUNTRY_CODE = 3  # digits at most
LONGEST_RUN = 32  # digits kept of a run of numbers: twice as many as a phone number has


def reach_of(terms: Sequence[Term]) -> int:
    """How many words apart the terms may stand and still be saying one thing."""
    return 2 * len(terms) + SLACK


class Block:
    """One paragraph, heading or cell, taken apart. Only a block with a clue in it gets this far."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = tokens(text)
        self._distinct = set(self._tokens)

    def places_of(self, term: Term) -> list[int]:
        """Where the term stands, counted in tokens."""
        token = term.token
        if term.whole_number:
            return self._phone(term.whole_number)
        if is_unspaced(token):
            return [place for place, written in enumerate(self._tokens) if token in written]
        same = self._distinct & term.forms
        same.update([written for written, worth in self._values if worth in term.forms])
        if not is_number(token):
            alike = {word for clue in term.clues for word in self._distinct if clue in word}
            same.update([word for word in alike if resembles(token, word, term.sure)])
            if not same:
                return self._in_parts(token)
        return [place for place, written in enumerate(self._tokens) if written in same]

    def _in_parts(self, token: str) -> list[int]:
        """Where it is several of the block's words with the spaces dropped."""
        start = self._joined.find(token)
        while start >= 0:
            if start in self._breaks and start + len(token) in self._breaks:
                return [self._breaks[start]]
            start = self._joined.find(token, start + 1)
        for cut in range(SHORTEST_PART, len(token) - SHORTEST_PART + 1):
            if token[:cut] in self._distinct and token[cut:] in self._distinct:
                return [self._tokens.index(token[:cut])]
        return []

    def _phone(self, number: str) -> list[int]:
        """However it is grouped, and with or without a country code on either side."""
        found = []
        written = ""
        for place, token in enumerate(self._tokens):
            # A trunk prefix in brackets, as in +44 (0)20, is not dialled.
            group = "" if token == "0" else digits(token)
            written = (written + group)[-LONGEST_RUN:] if is_number(token) else ""
            local = written.lstrip("0")
            lacks_code = len(local) >= max(7, len(number) - COUNTRY_CODE) and number.endswith(local)
            if written.endswith(number) or lacks_code:
                found.append(place)
        return found

    @cached_property
    def _values(self) -> list[tuple[str, str]]:
        """Each number as written, with what it is worth; "5pm" is also worth 17."""
        values = [(token, value(token)) for token in self._distinct if token < ":"]
        times = afternoon_times(self._text) if values else {}
        return values + [(token, times[worth]) for token, worth in values if worth in times]

    @cached_property
    def _joined(self) -> str:
        return "".join(self._tokens)

    @cached_property
    def _breaks(self) -> dict[int, int]:
        """The place of the token that starts at each offset into the joined text."""
        offsets = accumulate(map(len, self._tokens), initial=0)
        return {offset: place for place, offset in enumerate(offsets)}


# A template's blocks come back on every page.
_block = lru_cache(maxsize=4096)(Block)


class Copy:
    """A text with a line for each block. Nothing is taken apart until a clue points to it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.letters = squash(text)
        self._counted = 0, 0  # an offset into `letters`, and the number of its block

    def blocks_over(self, start: int, end: int) -> str:
        """The text of the blocks that this stretch of `letters` touches."""
        offset, first = self._counted if self._counted[0] <= start else (0, 0)
        first += self.letters.count("\n", offset, start)
        self._counted = start, first
        return "\n".join(self._blocks[first : first + self.letters.count("\n", start, end) + 1])

    def end_of_block(self, at: int) -> int:
        end = self.letters.find("\n", at)
        return len(self.letters) if end < 0 else end

    def places_of(self, term: Term) -> list[int]:
        """Roughly where the term stands, counted in words from the start."""
        return [
            self._starts[number] + place
            for number in self._suspects(term)
            for place in _block(self._blocks[number]).places_of(term)
        ]

    def nearest(self, terms: Sequence[Term]) -> set[Term]:
        """The weightiest set of the terms that stand close together, in any order."""
        reach = reach_of(terms)
        alike: dict[str, list[Term]] = {}  # a repeated word is looked for once
        for term in terms:
            alike.setdefault(term.token, []).append(term)
        weights = {token: weight_of(same) for token, same in alike.items()}
        hits = [(at, token) for token, same in alike.items() for at in self.places_of(same[0])]
        latest: dict[str, int] = {}
        best: list[str] = []
        most = 0.0
        for place, token in sorted(hits):
            latest[token] = place
            close = [other for other, at in latest.items() if place - at <= reach]
            if (weight := sum(map(weights.__getitem__, close))) > most:
                best, most = close, weight
        return {term for token in best for term in alike[token]}

    def mentions(self, terms: Sequence[Term]) -> bool:
        """Whether all of the terms stand close together."""
        present = bool(terms) and all(map(self._suspects, terms))
        return present and len(self.nearest(terms)) == len(terms)

    def _suspects(self, term: Term) -> set[int]:
        """The numbers of the blocks that hold a clue."""
        squashed = self.letters
        suspects = set()
        for clue in term.clues:
            number, counted = 0, 0
            at = squashed.find(clue)
            while at >= 0:
                number += squashed.count("\n", counted, at)
                suspects.add(number)
                counted = squashed.find("\n", at)
                at = squashed.find(clue, counted) if counted >= 0 else -1
        return suspects

    @cached_property
    def _blocks(self) -> list[str]:
        return self._text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate([block.count(" ") + 2 for block in self._blocks], initial=0))
