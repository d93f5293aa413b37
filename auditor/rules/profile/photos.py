"""What a profile rule is handed: a photo or a post, at its location."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps

from auditor.rules import roles
from auditor.rules.evidence import Business, ImageFile
from auditor.rules.facts.conflicts import Shown
from auditor.rules.facts.finder import facts_shown, find_facts, label_words
from auditor.rules.facts.kinds import Locale
from auditor.rules.frame import Verdict
from auditor.rules.subjects import Remembering, Site, Subject
from crawler.profile.records import Listing, Origin
from crawler.records import ImageUse, Placement

ON_NO_PAGE = ImageUse(placement=Placement.IMG, url=None, asset=None)
# The owner says that these show a real place, where a neighbour's sign may look as flat as artwork.
PLACES = frozenset({"EXTERIOR", "INTERIOR", "COMMON_AREA", "ROOMS", "AT_WORK", "TEAMS"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One thing on a profile."""

    task: str
    file: ImageFile
    url: str | None = None  # None for the text of a post
    name: str = ""
    origin: Origin = Origin.OWNER
    category: str = ""
    author: str = ""  # of a customer's photo
    post_text: str = ""
    is_original: bool = True  # False: the bytes are Google's copy
    stated_size: tuple[int, int] = (0, 0)  # of the original, when the bytes are a copy


@dataclass(eq=False, slots=True)
class Location(Remembering):
    site: Site
    listing: Listing
    entries: list[Entry]
    is_sole: bool = True  # False: the site's own contact details may be another branch's

    @property
    def business(self) -> Business:
        record = self.site.evidence.business
        return replace(
            record,
            name=self.listing.name or record.name,
            country=self.listing.country or record.country,
        )

    @property
    def locale(self) -> Locale:
        return Locale.of(self.business)


@dataclass(eq=False, slots=True, kw_only=True)
class Photo(Subject):
    entry: Entry
    location: Location

    @property
    def noun(self) -> str:
        if self.entry.origin is Origin.CUSTOMER:
            author = self.entry.author
            return f"A customer's photo, by {author}," if author else "A customer's photo"
        return "The post" if self.entry.origin is Origin.POST else "The photo"

    def remedy(self, with_what: str) -> str:
        """Only its author can take a customer's photo down."""
        if self.entry.origin is Origin.CUSTOMER:
            return f"Report or outweigh it: flag it in Google Maps, or add {with_what}."
        return f"Replace it with {with_what}."


def on_photos(check: Callable[[Photo], Verdict]) -> Callable[[Subject], Verdict]:
    @wraps(check)
    def checked(subject: Subject) -> Verdict:
        assert isinstance(subject, Photo)  # the site's engine leaves profile rules out
        return check(subject)

    return checked


def shown_by(photo: Photo) -> Shown:
    location, reading = photo.location, photo.file.reading
    if reading is None:
        text = photo.entry.post_text
        return Shown(text, find_facts(text, location.locale), location.business.name)
    return Shown(reading.text, facts_shown(reading, location.locale), location.business.name)


def is_own_word(photo: Photo) -> bool:
    """Whether the business itself wrote this, rather than a camera catching it. Only that fails."""
    entry = photo.entry
    if entry.origin is Origin.CUSTOMER:
        return False
    if entry.category in PLACES and photo.file.chosen_role is None:
        return False
    return bool(entry.post_text) or roles.surely_drawn(photo.file, ON_NO_PAGE)


def names_the_business(photo: Photo) -> bool:
    """Listings add a town or a trade to the name, so half of its words will do."""
    name = label_words(photo.location.business.name)
    return bool(name) and 2 * len(name & photo.derived(shown_by).words) >= len(name)
