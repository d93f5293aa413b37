"""Everything that the rules are given about one site."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from crawler.records import Delivery, Page
from spotting.results import Spotting


class Role(StrEnum):
    GRAPHIC = "graphic"
    DOCUMENT = "document"
    LOGO = "logo"
    SCENE = "scene"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class ImageFile:
    """What became of one image address."""

    digest: str = ""  # SHA-256 of the bytes; "" when there are none
    # Without characters, and with the user's correction. None is unread, not textless.
    reading: Spotting | None = None
    delivery: Delivery = field(default_factory=Delivery)
    broken: str = ""  # why no visitor can see it; a bot block or a limit of ours is not this
    spacer: bool = False
    chosen_role: Role | None = None  # a user's correction


@dataclass(frozen=True, slots=True)
class EarlierUse:
    """An image as the previous audit saw it."""

    text: str
    name: str


@dataclass(frozen=True, slots=True)
class Business:
    """The agency's own record of its client."""

    name: str = ""
    phone: str = ""
    address: str = ""
    country: str = ""  # ISO 3166 alpha-2
    languages: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class RuleSettings:
    disabled: frozenset[str] = frozenset()  # rule ids
    thresholds: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class SiteEvidence:
    pages: Callable[[], Iterable[Page]]  # streams them anew at each call, without their links
    files: Mapping[str, ImageFile]  # by ImageUse.url; an address that is absent is unread
    today: date
    business: Business = Business()
    settings: RuleSettings = RuleSettings()
    # By page address and asset, and only for images whose bytes have changed since.
    earlier: Mapping[tuple[str, str], EarlierUse] = field(default_factory=dict)
    reduced_reading: bool = False
    whole_site: bool = True  # False: "nowhere on the site" cannot be claimed
