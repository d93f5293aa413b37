"""Text that may carry an image's words: an alt, the text beside the image, or a whole page."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

from auditor.rules.matching.terms import Term, resembles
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
_DIGIT_GROUPS = re.compile(r"[0-9]+(?: [0-9]+)*")


class Block:
    """One paragraph, heading or cell, taken apart. Only a block with a clue in it gets this far."""

    def __init__(self, text: str) -> None:
        found = tokens(text)
        self._words = {token for token in found if not is_number(token)}
        self._forms = self._words | {value(token) for token in found if is_number(token)}
        self._tokens = found
        self._text = text

    def carries(self, term: Term) -> bool:
        token = term.token
        if not self._forms.isdisjoint(term.forms):
            return True
        if is_number(token):
            if term.whole_number:
                return self._has_phone(term.whole_number)
            return not term.forms.isdisjoint(afternoon_times(self._text).values())
        if is_unspaced(token):
            return token in self._joined
        return self._resembles(term) or self._has_in_parts(token)

    def _resembles(self, term: Term) -> bool:
        return any(
            resembles(term.token, word, term.sure)
            for clue in term.clues
            for word in self._words
            if clue in word
        )

    def _has_in_parts(self, token: str) -> bool:
        """Whether it is several of the block's words with the spaces dropped."""
        start = self._joined.find(token)
        while start >= 0:
            if start in self._breaks and start + len(token) in self._breaks:
                return True
            start = self._joined.find(token, start + 1)
        return any(
            token[:cut] in self._words and token[cut:] in self._words
            for cut in range(SHORTEST_PART, len(token) - SHORTEST_PART + 1)
        )

    def _has_phone(self, number: str) -> bool:
        """However it is grouped, and with or without a country code on either side."""
        for groups in self._digit_runs:
            written = "".join(groups)
            ends = accumulate(map(len, groups))
            if any(written.endswith(number, 0, end) for end in ends):
                return True
            if len(written) >= len(number) - 3 >= 7 and number.endswith(written.lstrip("0")):
                return True
        return False

    @cached_property
    def _joined(self) -> str:
        return "".join(self._tokens)

    @cached_property
    def _breaks(self) -> frozenset[int]:
        return frozenset(accumulate(map(len, self._tokens), initial=0))

    @cached_property
    def _digit_runs(self) -> list[list[str]]:
        spaced = " ".join(digits(token) or "-" for token in self._tokens)
        return [run.split() for run in _DIGIT_GROUPS.findall(spaced)]


# A template's blocks come back on every page.
_block = lru_cache(maxsize=4096)(Block)


class Copy:
    """A text with a line for each block. Nothing is taken apart until a clue points to it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._squashed = squash(text)

    def hints_at(self, term: Term) -> bool:
        """False only if the term is absent; far quicker than `blocks_with`."""
        return any(map(self._squashed.__contains__, term.clues))

    def blocks_with(self, term: Term) -> set[int]:
        """The numbers of the blocks that carry the term."""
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
        return {number for number in suspects if _block(self._blocks[number]).carries(term)}

    def mentions(self, terms: Sequence[Term]) -> bool:
        """Whether one block carries all of the terms."""
        if not terms or not all(map(self.hints_at, terms)):
            return False
        return bool(set.intersection(*map(self.blocks_with, terms)))

    def quotes(self, phrase: str) -> bool:
        """Whether a block holds this squashed phrase letter for letter."""
        return phrase in self._squashed

    @cached_property
    def _blocks(self) -> list[str]:
        return self._text.split("\n")
