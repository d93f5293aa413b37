"""An image's words, and which of them a text lacks."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property

from auditor.rules.matching.copy import Copy
from auditor.rules.matching.phrases import Phrase, matters, phrases_of
from auditor.rules.matching.terms import Term
from auditor.rules.matching.tokens import is_number
from spotting.results import Spotting

PASSAGE = 3  # neighbouring blocks of a page that are read as one statement
ENOUGH = 0.55  # of a line's weight, for a passage to be stating that line at all
FINE_PRINT = 0.2  # prominence
# Shares of an image's words, by prominence. Less than the first leaves the meaning intact; between
# the two, a paraphrase may be carrying it.
NOTICEABLE, SUBSTANTIAL = 0.4, 0.55


@dataclass(frozen=True, eq=False)
class Gap:
    """The terms of an image that a text does not carry."""

    wording: "Wording"
    terms: frozenset[Term]

    @cached_property
    def share(self) -> float:
        """Of the image's words, weighted by prominence."""
        return self._share_of(self.terms)

    @cached_property
    def is_closed(self) -> bool:
        return self.share < NOTICEABLE and not self.facts

    @cached_property
    def is_plain(self) -> bool:
        """Whether enough is missing, and was read well enough, to need no second look."""
        sure_share = self._share_of(term for term in self.terms if term.sure)
        return sure_share >= SUBSTANTIAL or bool(self.facts)

    @property
    def prominence(self) -> float:
        return max((phrase.prominence for phrase in self.phrases), default=0.0)

    @cached_property
    def facts(self) -> tuple[Phrase, ...]:
        """Lines with a price, time or contact whose digits are missing and were read surely."""
        return tuple(
            phrase
            for phrase in self.wording.phrases
            if phrase.has_fact
            and phrase.prominence >= FINE_PRINT
            and any(t.sure and is_number(t.token) and t in self.terms for t in phrase.terms)
        )

    @cached_property
    def phrases(self) -> tuple[Phrase, ...]:
        """The lines that are missing in substance, in reading order."""
        return tuple(
            phrase
            for phrase in self.wording.phrases
            if phrase in self.facts
            or _weight(self.terms.intersection(phrase.terms)) >= 0.3 * phrase.weight
        )

    def left_by(self, text: Copy) -> "Gap":
        """What is still missing given a short text, in which a word counts wherever it stands."""
        return self.wording.gap(term for term in self.terms if not text.blocks_with(term))

    def left_by_page(self, copy: Copy) -> "Gap":
        """What is still missing given a page, in which a line's words must stand together."""
        found = [term for phrase in self.phrases for term in _stated(phrase, copy)]
        return self.wording.gap(self.terms.difference(found)) if found else self

    def _share_of(self, terms: Iterable[Term]) -> float:
        return _weight(terms) / self.wording.weight if self.wording.weight else 0.0


class Wording:
    """The lines of a reading that are worth comparing with a text."""

    def __init__(self, reading: Spotting) -> None:
        self.phrases = tuple(one for one in phrases_of(reading) if one.terms and matters(one.line))
        self.weight = sum(phrase.weight for phrase in self.phrases)
        self._gaps: dict[frozenset[Term], Gap] = {}
        self.whole = self.gap(term for phrase in self.phrases for term in phrase.terms)

    def gap(self, terms: Iterable[Term]) -> Gap:
        """One object for each distinct gap, so that what follows from it is worked out once."""
        key = frozenset(terms)
        if key not in self._gaps:
            self._gaps[key] = Gap(self, key)
        return self._gaps[key]

    def missing_from(self, *texts: str) -> Gap:
        """What short texts, such as an alt and a caption, lack between them."""
        text = "\n".join(filter(None, texts))
        return self.whole.left_by(Copy(text)) if text else self.whole


def carried(reading: Spotting, text: str) -> list[bool]:
    """For each of `reading.words()`, whether the text, an alt or a page's copy, carries it."""
    copy = Copy(text)
    is_page = text.count("\n") >= PASSAGE
    answers: list[bool] = []
    for phrase in phrases_of(reading):
        found = set(_stated(phrase, copy) if is_page else filter(copy.blocks_with, phrase.terms))
        lacking = {term.word for term in phrase.terms if term not in found}
        worded = {term.word for term in phrase.terms}
        words = range(len(answers), len(answers) + len(phrase.line.words))
        # A dash or an ampersand goes with the rest of its line.
        answers += [word not in lacking if word in worded else bool(found) for word in words]
    return answers


def _stated(phrase: Phrase, copy: Copy) -> Iterable[Term]:
    """The terms of a line in the passage that has most of it; none if no passage has enough."""
    if phrase.quote and copy.quotes(phrase.quote):
        return phrase.terms
    spare = (1 - ENOUGH) * phrase.weight
    hinted = []
    for term in phrase.terms:
        if copy.hints_at(term):
            hinted.append(term)
        elif (spare := spare - term.weight) < 0:
            return ()
    passages: dict[int, set[Term]] = {}
    for term in hinted:
        blocks = copy.blocks_with(term)
        if not blocks and (spare := spare - term.weight) < 0:
            return ()
        for block in blocks:
            for start in range(block - PASSAGE + 1, block + 1):
                passages.setdefault(start, set()).add(term)
    best: Set[Term] = max(passages.values(), key=_weight, default=frozenset())
    return best if _weight(best) >= ENOUGH * phrase.weight else ()


def _weight(terms: Iterable[Term]) -> float:
    return sum(term.weight for term in terms)
