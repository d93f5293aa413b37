"""A location at a glance: its facts side by side, and what only its photos say."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from auditor.rules.facts.hours import OPEN
from auditor.rules.facts.kinds import Fact, Kind
from auditor.rules.facts.shown import GUESSED
from auditor.rules.matching.phrases import terms_of
from auditor.rules.profile import unstated
from auditor.rules.profile.photos import Location, Photo, names_the_business, shown_by
from auditor.rules.profile.stated import listed_facts, site_facts

MOST_VALUES, MOST_UNSTATED = 8, 200


class Value(Struct, frozen=True):
    text: str
    differs: bool = False  # from the listing, or from the site where the listing is silent
    tasks: tuple[str, ...] = ()  # of the photos that show it


class Row(Struct, frozen=True):
    label: str
    listing: tuple[Value, ...]
    site: tuple[Value, ...]
    photos: tuple[Value, ...]


class Unsaid(Struct, frozen=True):
    text: str
    kind: str  # "Tracked keyword", "Listed service" or "Shown in a photo"
    tasks: tuple[str, ...]


def compare(location: Location, photos: Sequence[Photo]) -> list[Row]:
    listing = location.listing
    return [
        _names(location, photos),
        _facts("Phone", Kind.PHONE, listing.phones, location, photos),
        _facts("Address", Kind.ADDRESS, filter(None, [listing.address]), location, photos),
        _facts("Hours", Kind.HOURS, listing.hours, location, photos),
    ]


def unsaid(location: Location, photos: Sequence[Photo]) -> list[Unsaid]:
    shown: dict[str, list[str]] = defaultdict(list)
    lines: dict[str, list[str]] = defaultdict(list)
    for photo in photos:
        for name in photo.derived(unstated.wanted_in):
            shown[name].append(photo.entry.task)
        if found := photo.derived(unstated.unstated_in):
            for text in dict.fromkeys(phrase.text for phrase in found.phrases):
                lines[text].append(photo.entry.task)
    terms = location.derived(unstated.wanted_terms)
    absent = unstated.never_mentioned(location.site, {name: terms[name] for name in shown})
    keywords = location.business.keywords
    named = [
        Unsaid(
            name, "Tracked keyword" if name in keywords else "Listed service", tuple(shown[name])
        )
        for name in terms
        if name in absent
    ]
    listed = {one.text.casefold() for one in named}
    rest = [
        Unsaid(text, "Shown in a photo", tuple(tasks))
        for text, tasks in lines.items()
        if text.casefold() not in listed
    ]
    return (named + rest)[:MOST_UNSTATED]


def _names(location: Location, photos: Sequence[Photo]) -> Row:
    name = location.business.name
    on_site = not unstated.never_mentioned(location.site, {name: terms_of(name)})
    front = next(iter(location.site.evidence.pages()), None)
    title = Value(name) if on_site else Value(front.title if front else "")
    terms = terms_of(name)
    tasks = tuple(
        photo.entry.task
        for photo in photos
        if names_the_business(photo) and unstated.words_of(photo).mentions(terms)
    )
    return Row(
        "Name",
        (Value(name),) if location.listing.name else (),
        (title,) if title.text else (),
        (Value(name, tasks=tasks),) if tasks else (),
    )


def _facts(
    label: str, kind: Kind, written: Iterable[str], location: Location, photos: Sequence[Photo]
) -> Row:
    listed = [fact for fact in location.derived(listed_facts) if fact.kind is kind]
    on_site = [fact for fact in site_facts(location.site, kind) if not fact.tags]
    in_photos = [
        (fact, photo.entry.task)
        for photo in photos
        for shown in [photo.derived(shown_by)]
        for fact in shown.facts
        if fact.kind is kind and not fact.tags and fact.confidence >= GUESSED
        if kind is not Kind.HOURS or OPEN.search(shown.text) or not shown.words
    ]
    differs = _unlike(listed)
    if agreeing := [fact for fact in on_site if listed and not differs(fact)]:
        # A chain's site gives every branch's details.
        on_site = on_site if location.is_sole else agreeing
    return Row(
        label,
        tuple(map(Value, written)),
        _values([(fact, "") for fact in on_site], differs),
        _values(in_photos, _unlike(listed or on_site)),
    )


def _unlike(reference: list[Fact]) -> Callable[[Fact], bool]:
    def differs(fact: Fact) -> bool:
        rivals = [one for one in reference if fact.value.comparable(one.value)]
        return bool(rivals) and not any(map(fact.agrees, rivals))

    return differs


def _values(found: list[tuple[Fact, str]], differs: Callable[[Fact], bool]) -> tuple[Value, ...]:
    """One for each distinct value, those that most photos show first."""
    groups: dict[object, tuple[Fact, dict[str, None]]] = {}
    for fact, task in found:
        groups.setdefault(fact.value, (fact, {}))[1][task] = None
    ordered = sorted(groups.values(), key=lambda group: -len(group[1]))[:MOST_VALUES]
    return tuple(
        Value(" ".join(fact.text.split()), differs(fact), tuple(filter(None, tasks)))
        for fact, tasks in ordered
    )
