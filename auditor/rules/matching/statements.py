"""Lines that say one thing together, and whether a long text says it too."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from auditor.rules.matching.copy import Copy
from auditor.rules.matching.phrases import Phrase
from auditor.rules.matching.terms import Term, weight_of
from auditor.rules.matching.tokens import squash

ENOUGH = 0.7  # of a statement's weight, for a passage to be making it at all
FEWEST_TERMS = 3  # fewer could stand in a long text by chance
SHORTEST_QUOTE = 12  # letters; fewer could be found inside other words


class Statement:
    def __init__(self, phrases: Sequence[Phrase]) -> None:
        terms = [term for phrase in phrases for term in phrase.terms]
        self.terms = sorted(terms, key=lambda term: -term.weight)
        self._weight = weight_of(terms)
        letters = squash("".join(phrase.text for phrase in phrases))
        quotable = len(letters) >= SHORTEST_QUOTE and letters.isalpha()
        self._quote = letters if quotable else ""

    def made_in(self, copy: Copy) -> Iterable[Term]:
        """Its terms in the passage that has most of them; none if no passage has enough."""
        if self._quote and copy.quotes(self._quote):
            return self.terms
        # Most pages are ruled out by the first clue or two.
        for has in (copy.hints_at, copy.places_of):
            spare = (1 - ENOUGH) * self._weight
            for term in self.terms:
                if not has(term) and (spare := spare - term.weight) < 0:
                    return ()
        found = copy.nearest(self.terms)
        return found if weight_of(found) >= ENOUGH * self._weight else ()


def statements_of(phrases: Iterable[Phrase]) -> Iterator[Statement]:
    """Each line, with short ones joined to their neighbours in the paragraph."""
    for _, paragraph in groupby(phrases, key=lambda phrase: phrase.paragraph):
        runs: list[list[Phrase]] = []
        for phrase in paragraph:
            is_tail = len(phrase.terms) == 1 or (phrase.has_fact and len(phrase.terms) == 2)
            if runs and (is_tail or sum(len(one.terms) for one in runs[-1]) < FEWEST_TERMS):
                runs[-1].append(phrase)
            else:
                runs.append([phrase])
        yield from map(Statement, runs)
