"""The phone numbers and addresses that a site gives anywhere in its text."""

import re
from collections import defaultdict
from collections.abc import Iterator

from auditor.rules.facts.finder import find_facts
from auditor.rules.facts.kinds import Fact, Kind, Locale
from auditor.rules.facts.phones import Phone
from auditor.rules.facts.structured import structured_facts
from auditor.rules.subjects import Site

# Cheap signs that a line of copy may hold a kind.
SIGNS = {
    Kind.PHONE: re.compile(r"[0-9](?:[ ().\-–/·•\xa0\u2011]{0,3}[0-9]){6}"),
    Kind.EMAIL: re.compile("@"),
    Kind.ADDRESS: re.compile(r"[0-9]"),
}


class Published:
    """Each kind is gathered when it is first asked for, in one pass over the pages."""

    def __init__(self, site: Site) -> None:
        self._evidence = site.evidence
        self._facts: dict[Kind, dict[str, dict[object, Fact]]] = {}

    def has(self, shown: Fact) -> bool:
        return any(map(shown.agrees, self._of_kind(shown.kind).get(_ending(shown), {}).values()))

    def of_kind(self, kind: Kind) -> list[Fact]:
        return [fact for spellings in self._of_kind(kind).values() for fact in spellings.values()]

    def only_phone(self) -> Fact | None:
        """The site's voice number, if it gives just one."""
        numbers = self._voice_numbers()
        return numbers[0] if len(numbers) == 1 else None

    def has_other_phones(self, stated: Fact) -> bool:
        return not all(map(stated.agrees, self._voice_numbers()))

    def _voice_numbers(self) -> list[Fact]:
        """Two at most, which is enough to know that there are several."""
        numbers = []
        for spellings in self._of_kind(Kind.PHONE).values():
            numbers += [fact for fact in spellings.values() if not fact.tags][:1]
            if len(numbers) == 2:
                break
        return numbers

    def _of_kind(self, kind: Kind) -> dict[str, dict[object, Fact]]:
        if kind not in self._facts:
            by_ending = self._facts[kind] = defaultdict(dict)
            for fact in sorted(set(self._gather(kind)), key=lambda fact: fact.text):
                by_ending[_ending(fact)].setdefault((fact.value, fact.tags), fact)
        return self._facts[kind]

    def _gather(self, kind: Kind) -> Iterator[Fact]:
        locale, kinds = Locale.of(self._evidence.business), frozenset({kind})
        lines: set[str] = set()
        for page in self._evidence.pages():
            lines.update(_lines_with(SIGNS[kind], page.copy))
            if page.rendered_copy:
                lines.update(_lines_with(SIGNS[kind], page.rendered_copy))
            yield from structured_facts(page.structured_data, locale, kinds)
        for line in lines:
            yield from find_facts(line, locale, kinds)


def _lines_with(sign: re.Pattern[str], text: str) -> Iterator[str]:
    position = 0
    while match := sign.search(text, position):
        start = text.rfind("\n", 0, match.start()) + 1
        position = text.find("\n", match.end()) + 1 or len(text)
        yield text[start:position].rstrip("\n")


def _ending(fact: Fact) -> str:
    """What all the ways of writing one phone number share."""
    return fact.value.digits[-6:] if isinstance(fact.value, Phone) else ""
