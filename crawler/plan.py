"""What a caller tells a crawl, and the two things that it can lend one."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from crawler.events import Validators
from crawler.records import Page

RenderMode = Literal["auto", "always", "never"]

ROBOTS_NAME = "altspot"
USER_AGENT = f"Mozilla/5.0 (compatible; {ROBOTS_NAME}/0.1; image accessibility and SEO audit)"

DEFAULT_MAX_PAGES = 1000
DEFAULT_MAX_IMAGES = 20_000
DEFAULT_RATE = 5.0


@dataclass(frozen=True, slots=True)
class Plan:
    start_url: str
    max_pages: int = DEFAULT_MAX_PAGES
    max_images: int = DEFAULT_MAX_IMAGES
    rate: float = DEFAULT_RATE  # requests a second to each host; 0 lifts the limit
    render: RenderMode = "auto"
    include: tuple[str, ...] = ()  # patterns as in robots.txt
    exclude: tuple[str, ...] = ()
    only: tuple[str, ...] = ()  # read just these pages and follow no link
    revisit: tuple[str, ...] = ()  # pages to try even if nothing links to them any more
    allowed_hosts: frozenset[tuple[str, int]] = frozenset()  # exceptions to the network guard
    headers: dict[str, str] = field(default_factory=dict, repr=False)  # for the site's host alone
    basic_auth: tuple[str, str] | None = field(default=None, repr=False)


class History(Protocol):
    """The site's previous crawl, for conditional requests. May be called from any thread."""

    def page_validators(self, url: str) -> Validators | None: ...

    def image_validators(self, url: str) -> Validators | None: ...

    def page(self, url: str) -> Page:
        """The record of a page for which there are validators."""


class Pacer(Protocol):
    """Hands out turns at a host. May be called from any thread."""

    def reserve(self, host: str, interval: float) -> float:
        """Take the next turn, keep `interval` seconds free after it, and return the wait for it."""

    def hold(self, host: str, seconds: float) -> None:
        """Give no turn for that long."""
