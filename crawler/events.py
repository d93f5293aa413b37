"""What a crawl reports as it goes."""

from enum import StrEnum

from msgspec import Struct

from crawler.records import Delivery, Page


class Reason(StrEnum):
    """Why an address was not read."""

    GONE = "gone"  # 404 or 410
    BLOCKED = "blocked"  # a challenge page, 401, 403 or a lasting 429
    WALLED = "walled"  # nothing but a consent wall
    SERVER_ERROR = "server-error"  # 5xx, or another status that gives no content
    UNREACHABLE = "unreachable"  # name, connection, TLS or time-out
    REFUSED = "refused"  # by the network guard
    ROBOTS = "robots"
    EXCLUDED = "excluded"  # by the site's patterns
    OFF_SITE = "off-site"  # redirects out of scope
    REDIRECTED = "redirected"  # to a page that is read under its own address
    REDIRECT_LOOP = "redirect-loop"
    NOT_HTML = "not-html"
    TOO_LARGE = "too-large"
    LIMIT = "limit"  # the crawl's cap on pages or images
    TRAP = "trap"  # the cap on look-alike addresses for one path
    SPACER = "spacer"  # a tracking pixel, spacer or sprite
    FAILED = "failed"  # an error of our own on this address


class Validators(Struct, frozen=True, omit_defaults=True):
    """What the next crawl needs to tell that nothing has changed. Store it whole."""

    etag: str = ""
    last_modified: str = ""
    digest: str = ""  # SHA-256 of the body
    delivery: Delivery | None = None  # of an image, as a 304 answer does not repeat it
    # What else a page's record was made from. With no recipe, the record is never used again.
    recipe: str = ""
    template: str = ""
    sheets: tuple[tuple[str, str], ...] = ()  # address, SHA-256


class PageRead(Struct, frozen=True, tag=True):
    page: Page
    validators: Validators


class PageSkipped(Struct, frozen=True, tag=True):
    url: str
    reason: Reason
    detail: str  # one sentence for the user


class ImageFetched(Struct, frozen=True, tag=True):
    url: str
    content: bytes | None  # None: unchanged since the crawl that History remembers
    delivery: Delivery
    validators: Validators


class ImageSkipped(Struct, frozen=True, tag=True):
    url: str
    reason: Reason
    detail: str


class Notice(Struct, frozen=True, tag=True):
    """Something about the crawl as a whole, such as a broken sitemap."""

    text: str
    leaves_gap: bool  # pages or images may have been missed because of it


Event = PageRead | PageSkipped | ImageFetched | ImageSkipped | Notice
