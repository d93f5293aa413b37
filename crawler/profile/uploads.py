"""Sorting uploaded files into locations, each with its photos and, from Takeout, its facts.

Takeout has no published layout, so every JSON file is optional and no folder name is required.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import IO

import msgspec

from crawler.profile import resources
from crawler.profile.archives import Entry, Walk
from crawler.profile.records import (
    CATEGORIES,
    MOST_BYTES,
    MOST_PHOTOS,
    POST,
    Attribution,
    Item,
    Listing,
    Origin,
    ProfileError,
)

MOST_JSON_BYTES = 2_000_000
_LOCATION_FOLDER = re.compile(r"locations?[-/](\d{1,40})")
_LISTING_KEYS = ("storefrontAddress", "phoneNumbers", "regularHours", "websiteUri", "categories")
_CUSTOMERS = re.compile(r"(?:by.)?customers?(?:.photos)?", re.IGNORECASE)
_CATEGORY_FOLDERS = {
    name.casefold(): key for key, label in CATEGORIES.items() for name in (key, f"{key}s", label)
}


@dataclass(frozen=True, slots=True)
class Photo:
    name: str
    digest: str
    origin: Origin
    category: str
    attribution: Attribution


@dataclass(slots=True)
class Place:
    google_name: str = ""  # "locations/2", when the files say
    listing: Listing = field(default_factory=Listing)
    photos: list[Photo] = field(default_factory=list)


@dataclass(slots=True)
class Contents:
    places: list[Place] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    other_files: int = 0


def read_upload(
    files: Iterable[tuple[str, IO[bytes]]],
    *,
    is_image: Callable[[bytes], bool],
    keep: Callable[[bytes], str],
) -> Contents:
    """`is_image` gets a file's first bytes. `keep` stores a photo and returns its digest."""
    sorter, walk = _Sorter(), Walk()
    for name, file in files:
        for entry in walk.entries(name, file):
            if is_image(entry.head):
                sorter.add_photo(entry, keep)
            elif entry.path.suffix.lower() == ".json" and entry.size <= MOST_JSON_BYTES:
                sorter.add_json(entry)
            else:
                sorter.contents.other_files += 1
    return sorter.sorted()


class _Sorter:
    def __init__(self) -> None:
        self.contents = Contents()
        self._photos: list[tuple[PurePosixPath, str]] = []
        self._described: dict[PurePosixPath, resources.Location] = {}  # by folder
        self._media: dict[tuple[PurePosixPath, str], Item] = {}  # by folder and stem

    def add_photo(self, entry: Entry, keep: Callable[[bytes], str]) -> None:
        if len(self._photos) == MOST_PHOTOS:
            raise ProfileError(f"There are over {MOST_PHOTOS:,} photos: upload them in parts.")
        if entry.size > MOST_BYTES:
            limit = f"{MOST_BYTES // 1_000_000} MB"
            self.contents.warnings.append(f"{entry.path.name} is over {limit}, and was left out.")
        else:
            self._photos.append((entry.path, keep(entry.read())))

    def add_json(self, entry: Entry) -> None:
        folder = entry.path.parent
        try:
            found = msgspec.json.decode(entry.read().decode("utf-8-sig"))
            if not isinstance(found, dict):
                return
            is_its_data = entry.path.name == "data.json" and _LOCATION_FOLDER.fullmatch(folder.name)
            if "title" in found and (is_its_data or not found.keys().isdisjoint(_LISTING_KEYS)):
                self._described[folder] = self._location(entry.path, found)
            elif "mediaFormat" in found or "locationAssociation" in found:
                media = msgspec.convert(found, resources.Media, strict=False)
                item = media.item(Origin.OWNER)
                for stem in (item.key, entry.path.stem, PurePosixPath(entry.path.stem).stem):
                    self._media[folder, stem.removeprefix("media-")] = item
        except (ValueError, RecursionError, msgspec.MsgspecError):
            if entry.path.name == "data.json":
                self.contents.warnings.append(
                    f"{folder.name}/data.json could not be read: type the listing's facts instead."
                )

    def _location(self, path: PurePosixPath, found: dict[str, object]) -> resources.Location:
        """A field in an unknown form costs only itself."""
        convert = partial(msgspec.convert, type=resources.Location, strict=False)
        for name in list(found):
            try:
                convert({name: found[name]})
            except msgspec.ValidationError:
                del found[name]
                warning = f"{name} in {path.name} could not be read: type it instead."
                self.contents.warnings.append(warning)
        return convert(found)

    def sorted(self) -> Contents:
        places: dict[str, Place] = {}

        def place_of(folder: PurePosixPath) -> Place:
            for above in (folder, *folder.parents):
                described = self._described.get(above)
                numbered = _LOCATION_FOLDER.fullmatch(above.name) or (
                    described and _LOCATION_FOLDER.search(described.name)
                )
                if numbered or described:
                    # By number where there is one, since Takeout spreads a location over its parts.
                    name = f"locations/{numbered[1]}" if numbered else ""
                    return places.setdefault(name or str(above), Place(name))
            return places.setdefault("", Place())

        for folder, described in self._described.items():
            place_of(folder).listing = described.listing()
        for path, digest in self._photos:
            place_of(path.parent).photos.append(self._photo(path, digest))
        if len(places) == 2 and "" in places:  # loose photos beside a single listing are its own
            loose = places.pop("")
            next(iter(places.values())).photos += loose.photos
        self.contents.places = list(places.values())
        return self.contents

    def _photo(self, path: PurePosixPath, digest: str) -> Photo:
        folder = path.parent.name
        item = self._media.get((path.parent, path.stem.removeprefix("media-")))
        attribution = item.attribution if item else Attribution()
        # The topmost folder is only what the upload happens to be called.
        named = _CATEGORY_FOLDERS.get(folder.casefold(), "") if len(path.parts) > 2 else ""
        category = (item.category if item else "") or named
        if folder.startswith("localPost") or category == POST:
            return Photo(path.name, digest, Origin.POST, POST, attribution)
        by_customer = attribution.name or _CUSTOMERS.fullmatch(folder)
        origin = Origin.CUSTOMER if by_customer else Origin.OWNER
        return Photo(path.name, digest, origin, category, attribution)
