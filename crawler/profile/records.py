"""What is known of a Business Profile, whichever way it came in."""

from enum import StrEnum

from msgspec import Struct

MOST_BYTES = 64_000_000  # of one photo
MOST_PHOTOS = 10_000  # of one location from Google, or of one upload

POST = "POST"  # our own category, for the images of posts
# In the order in which they are shown.
CATEGORIES = {
    "COVER": "Cover",
    "PROFILE": "Profile",
    "LOGO": "Logo",
    "MENU": "Menu",
    "EXTERIOR": "Exterior",
    "INTERIOR": "Interior",
    "PRODUCT": "Products",
    "FOOD_AND_DRINK": "Food and drink",
    "AT_WORK": "At work",
    "TEAMS": "Team",
    "COMMON_AREA": "Common areas",
    "ROOMS": "Rooms",
    POST: "Posts",
    "": "Other photos",
}


class ProfileError(Exception):
    """The message is for the user: one line that gives the cause and what to do."""


class Origin(StrEnum):
    OWNER = "owner"
    CUSTOMER = "customer"
    POST = "post"


class Listing(Struct, frozen=True, omit_defaults=True):
    """In the form in which a person would type it."""

    name: str = ""
    phones: tuple[str, ...] = ()
    address: str = ""
    hours: tuple[str, ...] = ()  # such as "Mon-Fri 09:00-17:00"
    website: str = ""
    services: tuple[str, ...] = ()  # each with its price, if it has one
    country: str = ""  # ISO 3166 alpha-2


class Attribution(Struct, frozen=True, omit_defaults=True):
    name: str = ""
    profile_url: str = ""
    takedown_url: str = ""


class Account(Struct, frozen=True):
    name: str  # "accounts/1"
    title: str


class Item(Struct, frozen=True, kw_only=True):
    """A photo, a video or the text of a post, as Google lists it."""

    key: str  # unique within its location
    origin: Origin
    addresses: tuple[str, ...] = ()  # of its bytes, the best first
    is_video: bool = False
    category: str = ""
    attribution: Attribution = Attribution()
    post_text: str = ""
    width: int = 0
    height: int = 0
