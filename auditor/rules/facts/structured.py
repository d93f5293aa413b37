"""The facts that a page's JSON-LD and the client's record state."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from auditor.rules.evidence import Business
from auditor.rules.facts.amounts import parse_price
from auditor.rules.facts.finder import find_facts, label_words
from auditor.rules.facts.hours import days_named
from auditor.rules.facts.kinds import Fact, Kind, Locale
from auditor.rules.facts.phones import parse_phone

DEEPEST = 12
DAY_CODES = {
    "Mo": "Mon",
    "Tu": "Tue",
    "We": "Wed",
    "Th": "Thu",
    "Fr": "Fri",
    "Sa": "Sat",
    "Su": "Sun",
}
DAY_CODE = re.compile(rf"\b(?:{'|'.join(DAY_CODES)})\b")
PLAIN_PROPERTIES = {"email": Kind.EMAIL, "streetAddress": Kind.ADDRESS, "address": Kind.ADDRESS}
DATE_CUES = {"startDate": "", "endDate": "until", "validThrough": "until"}


@lru_cache(maxsize=16)
def recorded_facts(business: Business, locale: Locale) -> tuple[Fact, ...]:
    return (
        *_phone(business.phone, locale),
        *_of_kind(Kind.ADDRESS, business.address, locale),
    )


@lru_cache(maxsize=256)
def structured_facts(block: str, locale: Locale) -> tuple[Fact, ...]:
    try:
        return tuple(_walk(json.loads(block), "", locale, DEEPEST))
    except (ValueError, RecursionError):
        return ()


def _walk(node: Any, name: str, locale: Locale, depth: int) -> Iterator[Fact]:
    """An offer has no name of its own, so it takes that of the product around it."""
    if isinstance(node, dict):
        name = next(iter(_texts(node, "name")), name)
        yield from _stated(node, name, locale)
        # Holiday hours would contradict the usual ones.
        node = [value for key, value in node.items() if key != "specialOpeningHoursSpecification"]
    if isinstance(node, list) and depth:
        for child in node:
            yield from _walk(child, name, locale, depth - 1)


def _stated(node: dict[str, Any], name: str, locale: Locale) -> Iterator[Fact]:
    for written in _texts(node, "telephone"):
        yield from _phone(written, locale)
    for written in _texts(node, "faxNumber"):
        yield from _phone(written, locale, "fax")
    for key, kind in PLAIN_PROPERTIES.items():
        for written in _texts(node, key):
            yield from _of_kind(kind, written, locale)
    for written in _opening_hours(node):
        yield from _of_kind(Kind.HOURS, written, Locale())
    for key, cue in DATE_CUES.items():
        for written in _texts(node, key):
            yield from _of_kind(Kind.DATE, f"{cue} {written[:10]}", locale, name)
    for number, sign in zip(_texts(node, "price"), _texts(node, "priceCurrency"), strict=False):
        if price := parse_price(number, sign):
            yield Fact(Kind.PRICE, price, f"{number} {sign}", label=label_words(name))


def _opening_hours(node: dict[str, Any]) -> Iterator[str]:
    for written in _texts(node, "openingHours"):
        yield DAY_CODE.sub(lambda match: DAY_CODES[match[0]], written)
    days = ", ".join(day.rpartition("/")[2] for day in _texts(node, "dayOfWeek"))
    for opens, closes in zip(_texts(node, "opens"), _texts(node, "closes"), strict=False):
        if days_named(days, "en"):
            yield f"{days} {opens[:5]}-{closes[:5]}"


def _texts(node: dict[str, Any], key: str) -> list[str]:
    value = node.get(key)
    values = value if isinstance(value, list) else [value]
    return [str(one) for one in values if isinstance(one, str | int | float)]


def _phone(written: str, locale: Locale, *tags: str) -> Iterator[Fact]:
    """A field may list several numbers, or hold one in a form that running text would not."""
    listed = list(_of_kind(Kind.PHONE, written, locale))
    if len(listed) > 1:
        yield from listed
    elif phone := parse_phone(written, locale):
        yield Fact(Kind.PHONE, phone, written, tags=frozenset(tags))


def _of_kind(kind: Kind, text: str, locale: Locale, about: str = "") -> Iterator[Fact]:
    for fact in find_facts(text, locale):
        if fact.kind is kind:
            yield replace(fact, label=label_words(about))
