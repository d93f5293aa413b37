"""Text that may carry an image's words: an alt, the text beside the image, or a whole page."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import itemgetter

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


class Block:
    """One paragraph, heading or cell, taken apart. Only a block with a clue in it gets this far."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = tokens(text)
        self._places: dict[str, list[int]] = {}
        for place, token in enumerate(self._tokens):
            self._places.setdefault(value(token) if is_number(token) else token, []).append(place)

    def places_of(self, term: Term) -> list[int]:
        """Where the term stands, counted in tokens."""
        token = term.token
        if term.whole_number:
            return self._phone(term.whole_number)
        if is_unspaced(token):
            return [place for place, written in enumerate(self._tokens) if token in written]
        forms = [form for form in term.forms if form in self._places]
        if is_number(token):
            forms += [short for short, long in self._afternoon.items() if long in term.forms]
        else:
            alike = {word for clue in term.clues for word in self._places if clue in word}
            forms += [word for word in alike if resembles(token, word, term.sure)]
        found = [place for form in forms for place in self._places.get(form, ())]
        return found if found or is_number(token) else self._in_parts(token)

    def _in_parts(self, token: str) -> list[int]:
        """Where it is several of the block's words with the spaces dropped."""
        start = self._joined.find(token)
        while start >= 0:
            if start in self._breaks and start + len(token) in self._breaks:
                return [self._breaks[start]]
            start = self._joined.find(token, start + 1)
        for cut in range(SHORTEST_PART, len(token) - SHORTEST_PART + 1):
            if token[:cut] in self._places and token[cut:] in self._places:
                return self._places[token[:cut]]
        return []

    def _phone(self, number: str) -> list[int]:
        """However it is grouped, and with or without a country code on either side."""
        found = []
        written = ""
        for place, token in enumerate(self._tokens):
            # A trunk prefix in brackets, as in +44 (0)20, is not dialled.
            group = "" if token == "0" else digits(token)
            written = written + group if is_number(token) else ""
            local = written.lstrip("0")
            lacks_code = len(local) >= max(7, len(number) - COUNTRY_CODE) and number.endswith(local)
            if written.endswith(number) or lacks_code:
                found.append(place)
        return found

    @cached_property
    def _afternoon(self) -> dict[str, str]:
        return afternoon_times(self._text)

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
        self._squashed = squash(text)
        self._known: dict[Term, list[int]] = {}

    def quotes(self, letters: str) -> bool:
        """Whether a block holds these squashed letters in a row."""
        return letters in self._squashed

    def hints_at(self, term: Term) -> bool:
        """False only if the term is absent; far quicker than `places_of`."""
        return any(map(self._squashed.__contains__, term.clues))

    def places_of(self, term: Term) -> list[int]:
        """Roughly where the term stands, counted in words from the start."""
        if term not in self._known:
            self._known[term] = [
                self._starts[number] + place
                for number in self._suspects(term)
                for place in _block(self._blocks[number]).places_of(term)
            ]
        return self._known[term]

    def nearest(self, terms: Sequence[Term]) -> set[Term]:
        """The weightiest set of the terms that stand close together, in any order."""
        reach = 2 * len(terms) + SLACK
        hits = sorted(((at, t) for t in terms for at in self.places_of(t)), key=itemgetter(0))
        latest: dict[Term, int] = {}
        best: set[Term] = set()
        for place, term in hits:
            latest[term] = place
            close = {other for other, at in latest.items() if place - at <= reach}
            if weight_of(close) > weight_of(best):
                best = close
        return best

    def mentions(self, terms: Sequence[Term]) -> bool:
        """Whether all of the terms stand close together."""
        hinted = bool(terms) and all(map(self.hints_at, terms))
        return hinted and len(self.nearest(terms)) == len(terms)

    def _suspects(self, term: Term) -> set[int]:
        """The numbers of the blocks that hold a clue."""
        squashed = self._squashed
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
        return list(accumulate((block.count(" ") + 2 for block in self._blocks), initial=0))
