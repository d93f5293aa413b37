"""The facts that a listing and its site state, for photos to be held against."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from auditor.rules.evidence import Business
from auditor.rules.facts.finder import find_facts, label_words
from auditor.rules.facts.hours import OPEN, Hours
from auditor.rules.facts.kinds import Fact, Kind, Locale
from auditor.rules.facts.published import Published
from auditor.rules.facts.structured import recorded_facts, structured_facts
from auditor.rules.profile.photos import Location
from auditor.rules.subjects import Site

_DIGIT = re.compile(r"\d")
_CLOCK = re.compile(r"\d\s?(?:[ap]\.?m|h|uhr)\b|\d[:.h]\d\d|\d\s?[-–]\s?\d", re.IGNORECASE)
_MONEY = re.compile(r"[$£€¥₹円元]|\d[.,]\d\d(?!\d)|\b(?:[A-Z]{3}|kr|Rs)\b")


def listed_facts(location: Location) -> list[Fact]:
    listing, locale = location.listing, location.locale
    records = [Business(phone=phone) for phone in listing.phones]
    records.append(Business(address=listing.address))
    return [
        *(fact for record in records for fact in recorded_facts(record, locale)),
        *(replace(one, label=frozenset()) for one in _in(listing.hours, Kind.HOURS, locale)),
        *_in(listing.services, Kind.PRICE, locale),
    ]


def site_facts(site: Site, kind: Kind) -> list[Fact]:
    """Its phone numbers, addresses or opening hours."""
    return site.derived(_hours) if kind is Kind.HOURS else site.derived(Published).of_kind(kind)


def site_prices(site: Site) -> dict[frozenset[str], list[Fact]]:
    """By the words that name what each is the price of."""
    prices = defaultdict(list)
    for fact in _gathered(site, Kind.PRICE, _MONEY):
        if fact.label:
            prices[fact.label].append(fact)
    return dict(prices)


def _hours(site: Site) -> list[Fact]:
    """Times with a name of their own are those of a class or an event."""
    name = label_words(site.evidence.business.name)
    return [
        fact
        for fact in _gathered(site, Kind.HOURS, _CLOCK, on_pages_with=OPEN)
        if isinstance(fact.value, Hours) and fact.value.days and fact.label <= name
    ]


def _gathered(
    site: Site, kind: Kind, sign: re.Pattern[str], on_pages_with: re.Pattern[str] = _DIGIT
) -> list[Fact]:
    """A line that a template repeats on every page is parsed once."""
    locale = Locale.of(site.evidence.business)
    facts: list[Fact] = []
    snippets: dict[str, None] = {}
    for page in site.evidence.pages():
        facts += structured_facts(page.structured_data, locale, frozenset({kind}))
        copy = page.rendered_copy or page.copy
        if on_pages_with.search(copy):
            snippets |= dict.fromkeys(_snippets(copy, sign))
    facts += _in(snippets, kind, locale)
    return list({(fact.value, fact.label, fact.tags): fact for fact in facts}.values())


def _snippets(copy: str, sign: re.Pattern[str]) -> Iterator[str]:
    """A table gives the dish or the day a cell of its own, and so the line above."""
    above = ""
    for line in copy.split("\n"):
        has_digit = _DIGIT.search(line)
        if has_digit and sign.search(line):
            yield f"{above}\n{line}".strip()
        above = "" if has_digit else line


def _in(texts: Iterable[str], kind: Kind, locale: Locale) -> Iterator[Fact]:
    return (fact for text in texts for fact in find_facts(text, locale) if fact.kind is kind)
