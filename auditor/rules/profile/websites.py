"""Web addresses that a photo shows in place of the business's own."""

import re
from collections.abc import Iterator

from auditor.rules.facts.identifiers import as_seen
from auditor.rules.profile.photos import Location
from auditor.rules.subjects import Site

_LABELS = r"(?:[a-z\d][a-z\d\-]{0,62}\.){1,4}"
_ENDINGS = r"com|net|org|biz|info|(?:co|org|com)\.[a-z]{2}|de|fr|nl|ca|ie|io|eu|ch|uk"
_DOMAIN = re.compile(
    rf"(?<![\w.\-])(@?)(?:www\.({_LABELS}[a-z]{{2,12}})|({_LABELS}(?:{_ENDINGS})))(?![\w@\-])",
    re.IGNORECASE,
)
# A business prints these beside its own address, or in its place, on purpose.
_PLATFORMS = re.compile(
    r"(?:^|\.)(?:facebook|fb|instagram|tiktok|youtube|twitter|x|linkedin|pinterest|google|gmail"
    r"|yelp|tripadvisor|trustpilot|ubereats|doordash|grubhub|deliveroo|just-eat|opentable|booking"
    r"|airbnb|eventbrite|etsy|amazon|linktr|bit)\."
)
MISREAD_LETTERS = 2
SAME_NAME = 75  # out of 100


def own_website(location: Location) -> str:
    """The listing's, else the site's. A site at an IP address has no name to compare."""
    listed = location.listing.website.lower().rpartition("://")[2].partition("/")[0]
    hosts = [listed.removeprefix("www."), *sorted(location.site.hosts)]
    return next((host for host in hosts if re.fullmatch(r".+\.[a-z]{2,}", host)), "")


def foreign_website(text: str, location: Location) -> str:
    """An address in the text, unless the text also gives one that the business vouches for."""
    shown = [host for host in _domains(text, in_mail=False) if not _PLATFORMS.search(host)]
    own = own_website(location)
    if not (shown and own):
        return ""
    vouched = {own, *location.site.hosts}
    if any(_is_same(host, known) for host in shown for known in vouched):
        return ""
    return "" if location.site.derived(_mentioned).intersection(shown) else shown[0]


def is_lookalike(shown: str, own: str) -> bool:
    """As a former address of the same business is."""
    from rapidfuzz.fuzz import ratio

    return ratio(shown.partition(".")[0], own.partition(".")[0]) >= SAME_NAME


def _is_same(shown: str, known: str) -> bool:
    """Allows for a misread letter, a subdomain, and the word before being read as joined on."""
    from rapidfuzz.distance import Levenshtein

    ours, theirs = as_seen(shown), as_seen(known)
    is_part = ours.endswith(theirs) or theirs.endswith(ours)
    return is_part or Levenshtein.distance(ours, theirs) <= MISREAD_LETTERS


def _mentioned(site: Site) -> set[str]:
    return {host for page in site.evidence.pages() for host in _domains(page.copy, in_mail=True)}


def _domains(text: str, *, in_mail: bool) -> Iterator[str]:
    for match in _DOMAIN.finditer(text.replace("@", " @")):
        if in_mail or not match[1]:
            yield (match[2] or match[3]).lower()
