from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from auditor.rules.facts.conflicts import Bond, Conflict, Shown, Source, find_conflicts
from auditor.rules.facts.kinds import Fact, Kind
from auditor.rules.facts.shown import CONFIDENT, LEGIBLE, may_be_misread
from auditor.rules.facts.structured import recorded_facts
from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, Rule, Verdict
from auditor.rules.matching.tokens import fold
from auditor.rules.profile import websites
from auditor.rules.profile.photos import Photo, is_own_word, names_the_business, on_photos, shown_by
from auditor.rules.profile.stated import listed_facts, site_facts, site_prices
from auditor.rules.roles.vocabulary import PROMOTION
from auditor.rules.wording import quoted
from crawler.profile.records import Origin

MOST_QUOTED = 3
MOST_COMPARED = 50  # of a kind; a site that states more is a directory of other people's
PLAIN_GROUND = 0.6  # of the picture
COMPARED = (Kind.PHONE, Kind.HOURS, Kind.ADDRESS, Kind.PRICE)


class Difference(NamedTuple):
    is_sure: bool
    noun: str
    shown: str
    source: str
    stated: str


@on_photos
def check(photo: Photo) -> Verdict:
    shown = photo.derived(shown_by)
    if not shown.text:
        return INAPPLICABLE
    found = [*_facts(photo, shown), *_website(photo, shown)]
    by_fact: dict[str, Difference] = {}
    for difference in sorted(found, key=lambda one: not one.is_sure):
        by_fact.setdefault(difference.shown, difference)
    if not by_fact:
        return PASSED
    first, *_ = ordered = list(by_fact.values())
    sentences = [
        f"{'It' if place else photo.noun} shows the {one.noun} {quoted(one.shown)}, "
        f"but {one.source} gives {quoted(one.stated)}."
        for place, one in enumerate(ordered[:MOST_QUOTED])
    ]
    if len(ordered) > MOST_QUOTED:
        sentences.append(f"There are {len(ordered)} such differences in all.")
    is_its_own = photo.derived(is_own_word) or names_the_business(photo) or first.noun == Kind.PRICE
    if not is_its_own:
        sentences.append("This may be another business's sign.")
    remedy = photo.remedy("one that shows today's details")
    return Verdict(
        Outcome.FAILED if first.is_sure else Outcome.REVIEW,
        " ".join(sentences),
        fix=f"Check which is right. If this is out of date, {remedy[0].lower()}{remedy[1:]}",
        severity=None if first.is_sure else Severity.MEDIUM if is_its_own else Severity.LOW,
        urgent=first.is_sure and first.noun == Kind.PHONE,
    )


def _facts(photo: Photo, shown: Shown) -> Iterator[Difference]:
    for kind in filter(shown.kinds.__contains__, COMPARED):
        sources = list(_sources(photo, shown, kind))
        for source in sources:
            for conflict in find_conflicts(shown, source):
                fact = conflict.shown
                vouchers = [one for one in sources if _vouches(one, fact)]
                if may_be_misread(conflict) or _is_a_second_line(photo, conflict, vouchers):
                    continue
                is_sure = not vouchers and _is_sure(photo, conflict)
                yield Difference(is_sure, kind, fact.text, source.name, conflict.stated.text)


def _sources(photo: Photo, shown: Shown, kind: Kind) -> Iterator[Source]:
    location = photo.location
    listed = [fact for fact in location.derived(listed_facts) if fact.kind is kind]
    yield Source("the listing", Bond.BUSINESS, listed)
    if kind is Kind.PRICE:
        prices = photo.site.derived(site_prices)
        labels = dict.fromkeys(fact.label for fact in shown.facts if fact.kind is kind)
        yield Source("the site", Bond.BUSINESS, [p for one in labels for p in prices.get(one, ())])
        return
    stated = site_facts(photo.site, kind)
    if location.is_sole and len(stated) <= MOST_COMPARED:
        recorded = recorded_facts(location.business, location.locale)
        yield Source("the client's record", Bond.BUSINESS, [f for f in recorded if f.kind is kind])
        yield Source("the site", Bond.BUSINESS, [replace(f, label=frozenset()) for f in stated])
    elif kind is not Kind.HOURS:
        # Among several branches the site can vouch for a number, but cannot contradict one.
        agreeing = [fact for fact in stated if any(map(fact.agrees, shown.facts))]
        yield Source("the site", Bond.ELSEWHERE, agreeing)


def _vouches(source: Source, fact: Fact) -> bool:
    is_priced = fact.kind is Kind.PRICE
    return any(fact.agrees(one) for one in source.facts if not is_priced or one.label == fact.label)


def _is_a_second_line(photo: Photo, conflict: Conflict, vouchers: list[Source]) -> bool:
    """One source has both values, or the site gives this one for another of its branches."""
    if conflict.shown.kind not in (Kind.PHONE, Kind.ADDRESS):
        return False
    return any(_vouches(one, conflict.stated) or one.bond is Bond.ELSEWHERE for one in vouchers)


def _is_sure(photo: Photo, conflict: Conflict) -> bool:
    fact, location = conflict.shown, photo.location
    if not (conflict.same_thing and fact.confidence >= CONFIDENT and photo.derived(is_own_word)):
        return False
    if photo.entry.origin is Origin.POST and fact.kind is not Kind.PHONE:
        return False  # posts announce events, holidays and special prices
    if fact.kind is Kind.PRICE:
        return location.is_sole and not PROMOTION.search(fold(photo.derived(shown_by).text))
    if _may_be_a_sign(photo):
        return False
    if conflict.source.name != "the site":
        return True
    # Prose gives all sorts of times and addresses, and an unread page may give this number.
    return fact.kind is Kind.PHONE and photo.site.evidence.whole_site


def _may_be_a_sign(photo: Photo) -> bool:
    """A neighbour's sign, seen square on, is as crisp as a caption. Only the name can tell."""
    reading = photo.file.reading
    if reading is None or photo.file.chosen_role or names_the_business(photo):
        return False
    is_artwork = min(reading.traits.flat_share, reading.traits.palette_share) > PLAIN_GROUND
    return not is_artwork and bool(photo.derived(shown_by).words)


def _website(photo: Photo, shown: Shown) -> Iterator[Difference]:
    location, reading = photo.location, photo.file.reading
    host = websites.foreign_website(shown.text, location)
    if not host:
        return
    own = websites.own_website(location)
    lines = [line for line in reading.lines() if host in line.text.lower()] if reading else []
    confidence = min((line.confidence for line in lines), default=1.0)
    is_former = websites.is_lookalike(host, own)
    # Posts link to all sorts of places, and a street is full of addresses.
    is_its_own = reading and (photo.derived(is_own_word) or names_the_business(photo))
    if confidence >= LEGIBLE and (is_former or is_its_own):
        is_sure = is_former and confidence >= CONFIDENT and photo.derived(is_own_word)
        source = "the listing" if location.listing.website else "the site"
        yield Difference(is_sure, "website", host, source, own)


RULE = Rule(
    id="profile-fact-conflict",
    title="Profile photo contradicts the listing or the site",
    summary="A phone number, opening time, address, price or website in a Business Profile photo "
    "or post differs from the listing or the site. Only the business's own artwork can fail: a "
    "photographed sign or a customer's photo is put up for review.",
    source="Consistency of a business's details",
    advice="Replace the owner's photo. Report a customer's, or outweigh it with newer ones.",
    severity=Severity.HIGH,
    score=None,
    edit=Edit.FILE,
    check=check,
    needs=frozenset({Need.PROFILE, Need.READING, Need.WHOLE_SITE}),
    urgency=0.9,
)
