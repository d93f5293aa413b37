"""The first pass over a site: its distinct ways of using an image, and each image's role."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from auditor.rules import roles
from auditor.rules.evidence import Business, ImageFile, Role, SiteEvidence
from auditor.rules.findings import RoleGuess
from auditor.rules.subjects import Image, Site, Subject
from crawler.records import ImageUse

NO_FILE = ImageFile()
UNREAD = RoleGuess(Role.NONE, 0.0)

Spot = tuple[str, int]  # a page's address and an index into its images


@dataclass(eq=False, slots=True)
class Situation:
    """A subject and everywhere that it occurs."""

    subject: Subject
    spots: list[Spot]


@dataclass(slots=True)
class Survey:
    site: Site
    situations: list[Situation] = field(default_factory=list)
    cms: dict[str, str] = field(default_factory=dict)  # by page address


def host_of(url: str) -> str:
    return url.partition("://")[2].partition("/")[0].removeprefix("www.")


def survey(evidence: SiteEvidence) -> Survey:
    result = Survey(Site(evidence))
    by_context: dict[tuple[str, tuple[str, ...], bool], dict[ImageUse, list[Spot]]] = {}
    for page in evidence.pages():
        url = page.url
        result.cms[url] = page.cms
        result.site.hosts.add(host_of(url))
        context = (page.language, page.robots, page.rendered_copy is not None)
        spots_of = by_context.setdefault(context, defaultdict(list))
        for index, use in enumerate(page.images):
            spots_of[replace(use, selector="")].append((url, index))

    uses_of: dict[str, dict[tuple[str, str], ImageUse]] = defaultdict(dict)
    for spots_of in by_context.values():
        for use in spots_of:
            if use.url is not None:
                uses_of[use.url][use.markup, use.landmark] = use
    site = result.site
    for url, uses in uses_of.items():
        file = evidence.files.get(url, NO_FILE)
        guess = _guess(file, uses.values(), evidence.business)
        site.images[url] = Image(site, file, guess, uses.values())

    fileless = Image(site, NO_FILE, UNREAD)
    for context, spots_of in by_context.items():
        for use, spots in spots_of.items():
            image = fileless if use.url is None else site.images[use.url]
            result.situations.append(Situation(Subject(image, use, *context), spots))
    return result


def _guess(file: ImageFile, uses: Iterable[ImageUse], business: Business) -> RoleGuess:
    """An image has one role across the site: the surest that any of its uses suggests."""
    if file.reading is None:
        return UNREAD
    guesses = (roles.decide(file, use, business) for use in uses)
    return max(guesses, key=lambda guess: (guess.confidence, guess.role))
