"""Google's JSON, as far as it is used. Takeout's files have the same shapes.

Google leaves out whatever is empty or zero, so every field has a default.
"""

import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct, field

from crawler.profile.hours import Period, weekly_hours
from crawler.profile.records import CATEGORIES, POST, Attribution, Item, Listing, Origin

UNPUBLISHED = ("REJECTED", "PROCESSING", "SCHEDULED")
Pixels = Annotated[int, Meta(ge=0, lt=2**31)]
_SIZE_OPTIONS = re.compile(r"=[\w\-]*$")


class _Resource(Struct, rename="camel", kw_only=True):
    pass


class Account(_Resource):
    name: str = ""
    account_name: str = ""


class _Phones(_Resource):
    primary_phone: str = ""
    additional_phones: list[str] = []


class _Address(_Resource):
    address_lines: list[str] = []
    locality: str = ""
    administrative_area: str = ""
    postal_code: str = ""
    region_code: str = ""


class _Hours(_Resource):
    periods: list[Period] = []


class _Named(_Resource):
    service_type_id: str = ""
    display_name: str = ""


class _Category(_Resource):
    service_types: list[_Named] = []


class _Categories(_Resource):
    primary_category: _Category = field(default_factory=_Category)
    additional_categories: list[_Category] = []


class _FreeService(_Resource):
    label: _Named = field(default_factory=_Named)


class _Money(_Resource):
    currency_code: str = ""
    units: Annotated[int, Meta(ge=0, lt=2**53)] = 0
    nanos: Annotated[int, Meta(ge=0, lt=10**9)] = 0


class _Service(_Resource):
    structured_service_item: _Named = field(default_factory=_Named)
    free_form_service_item: _FreeService = field(default_factory=_FreeService)
    price: _Money = field(default_factory=_Money)


class Location(_Resource):
    name: str = ""
    title: str = ""
    phone_numbers: _Phones = field(default_factory=_Phones)
    storefront_address: _Address = field(default_factory=_Address)
    regular_hours: _Hours = field(default_factory=_Hours)
    website_uri: str = ""
    categories: _Categories = field(default_factory=_Categories)
    service_items: list[_Service] = []

    def listing(self) -> Listing:
        phones, place = self.phone_numbers, self.storefront_address
        area = f"{place.administrative_area} {place.postal_code}"
        return Listing(
            name=one_line(self.title),
            phones=_lines(phones.primary_phone, *phones.additional_phones),
            address=", ".join(_lines(*place.address_lines, place.locality, area)),
            hours=weekly_hours(self.regular_hours.periods),
            website=one_line(self.website_uri),
            services=_lines(*self._services()),
            country=one_line(place.region_code),
        )

    def _services(self) -> Iterator[str]:
        categories = (self.categories.primary_category, *self.categories.additional_categories)
        names = {
            kind.service_type_id: kind.display_name
            for category in categories
            for kind in category.service_types
        }
        for service in self.service_items:
            name = service.free_form_service_item.label.display_name or names.get(
                service.structured_service_item.service_type_id
            )
            price = service.price
            amount = price.units + price.nanos / 1e9
            if name:
                yield f"{name}: {amount:.2f} {price.currency_code}" if amount else name


LOCATION_FIELDS = ",".join(Location.__struct_encode_fields__)


class _Association(_Resource):
    category: str = ""


class _Dimensions(_Resource):
    width_pixels: Pixels = 0
    height_pixels: Pixels = 0


class _Attribution(_Resource):
    profile_name: str = ""
    profile_url: str = ""
    takedown_url: str = ""


class Media(_Resource):
    name: str = ""
    media_format: str = ""
    location_association: _Association = field(default_factory=_Association)
    google_url: str = ""
    source_url: str = ""
    dimensions: _Dimensions = field(default_factory=_Dimensions)
    attribution: _Attribution = field(default_factory=_Attribution)

    def item(self, origin: Origin, fallback_key: str = "") -> Item:
        category, credit = self.location_association.category, self.attribution
        return Item(
            key=_last_part(self.name) or fallback_key or self.google_url,
            origin=origin,
            addresses=self._addresses(),
            is_video=self.media_format == "VIDEO",
            category=POST if origin is Origin.POST else category * (category in CATEGORIES),
            attribution=Attribution(
                one_line(credit.profile_name), _link(credit.profile_url), _link(credit.takedown_url)
            ),
            width=self.dimensions.width_pixels,
            height=self.dimensions.height_pixels,
        )

    def _addresses(self) -> tuple[str, ...]:
        url = self.google_url
        if not url:
            # Somebody else's address, which may by now hold another picture: the last resort.
            return _lines(self.source_url)
        full_size = url if "?" in url else _SIZE_OPTIONS.sub("", url) + "=s0"
        return _lines(full_size, url)


class _Event(_Resource):
    title: str = ""


class Post(_Resource):
    name: str = ""
    state: str = ""
    summary: str = ""
    event: _Event = field(default_factory=_Event)
    media: list[Media] = []

    def items(self) -> Iterator[Item]:
        if self.state in UNPUBLISHED:
            return
        key = f"post-{_last_part(self.name)}"
        if text := "\n".join(_lines(self.event.title, *self.summary.splitlines())):
            yield Item(key=key, origin=Origin.POST, category=POST, post_text=text)
        for number, media in enumerate(self.media):
            yield media.item(Origin.POST, f"{key}-{number}")


class Page(_Resource):
    """Any list's reply. That of an empty list is `{}`."""

    accounts: list[Account] = []
    locations: list[Location] = []
    media_items: list[Media] = []
    local_posts: list[Post] = []
    next_page_token: str = ""


def one_line(text: str) -> str:
    """PostgreSQL stores neither a NUL nor half of a surrogate pair."""
    return " ".join(re.sub("[\0\ud800-\udfff]", " ", text).split())


def _lines(*texts: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(one_line, texts))))


def _last_part(name: str) -> str:
    return one_line(name).rpartition("/")[2]


def _link(url: str) -> str:
    """It will stand in an href."""
    url = f"https:{url}" if url.startswith("//") else url
    return one_line(url) if url.startswith(("https://", "http://")) else ""
