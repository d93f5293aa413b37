"""Adding uploaded photos, and Takeout's facts, to a site's locations."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO

import msgspec
from django.db import transaction
from django.template.defaultfilters import pluralize

from auditor.models import Image, Location, Site, UploadedPhoto
from auditor.models.bulk import BATCH, batches
from auditor.pipeline.profile.locking import unlock_corrections
from auditor.rules.survey import host_of
from crawler.profile.records import ProfileError
from crawler.profile.uploads import Contents, Place, read_upload
from spotting.errors import UnreadableImage

MOST_WARNINGS = 5


@dataclass(slots=True)
class _Tally:
    added: int = 0
    known: int = 0
    removed: int = 0


def import_photos(
    site: Site,
    files: Iterable[tuple[str, IO[bytes]]],
    *,
    location: Location | None = None,
    replace: bool = False,
    source_path: str = "",
) -> str:
    """Says what it did. After a ProfileError, no location has changed.

    Photos that name no location go to `location`. With `replace`, a location's other uploads go;
    with `source_path`, those that once came from that path and no longer do.
    """
    contents = read_upload(files, is_image=_is_image, keep=_keep)
    places = _of_this_site(site, contents)
    if not any(place.photos or place.listing.name for place in places):
        formats = "JPEG, PNG, HEIC, WebP, AVIF, GIF, BMP and TIFF are read."
        raise ProfileError(" ".join([f"No photo was found. {formats}", *contents.warnings[:1]]))
    tally = _Tally()
    with transaction.atomic():
        Site.objects.select_for_update().only("pk").get(pk=site.pk)
        photos: dict[Location, list[Place]] = {}
        for place in sorted(places, key=lambda place: not place.google_name):
            target = _location_for(site, place, location, alone=len(places) == 1)
            photos.setdefault(target, []).append(place)
        for target, its_places in photos.items():
            _add(target, its_places, tally, replace, source_path)
    return _outcome(tally, contents)


def _is_image(head: bytes) -> bool:
    from spotting.decoding.raster import format_of

    try:
        return format_of(head) not in (None, "ico")
    except UnreadableImage:  # a video or a PDF
        return False


def _keep(content: bytes) -> str:
    image = Image.written(content)
    Image.objects.bulk_create(
        [image], update_conflicts=True, unique_fields=["digest"], update_fields=["stored_at"]
    )
    return image.digest


def _of_this_site(site: Site, contents: Contents) -> list[Place]:
    """An agency's Takeout holds all of its clients, and one must never be shown another's."""
    hosts = [host_of(place.listing.website.lower()) for place in contents.places]
    if len([place for place in contents.places if place.listing.name]) < 2:
        return contents.places
    own, linked = host_of(site.url), set(site.locations.values_list("google_name", flat=True))
    kept = [
        place
        for place, host in zip(contents.places, hosts, strict=True)
        if f".{host}".endswith(f".{own}") or place.google_name in linked - {""}
    ]
    if not kept and len(set(hosts)) == 1:
        return contents.places
    if not kept:
        raise ProfileError(
            f"This holds several businesses, and none gives {own} as its website. "
            "Upload the folder of each location that belongs here."
        )
    if others := len(contents.places) - len(kept):
        contents.warnings.append(
            f"{others} location{pluralize(others, ' that does,s that do')} not give {own} as the "
            f"website {pluralize(others, 'was,were')} left out; upload a folder alone to add one."
        )
    return kept


def _location_for(site: Site, place: Place, chosen: Location | None, *, alone: bool) -> Location:
    known = list(site.locations.order_by("pk"))
    unnumbered = [one for one in known if not one.google_name]
    if place.google_name:
        candidates = [one for one in known if one.google_name == place.google_name]
        # The location that photos or typed facts began before the archive came.
        candidates += [one for one in unnumbered if alone and (one == chosen or len(known) == 1)]
    elif place.listing.name and not alone:
        identity = (place.listing.name, place.listing.address)
        candidates = [
            one
            for one in unnumbered
            if (one.imported.get("name"), one.imported.get("address", "")) == identity
        ]
    else:
        candidates = [chosen] if chosen else known if len(known) == 1 else unnumbered
    location = candidates[0] if candidates else Location(site=site)
    location.google_name = location.google_name or place.google_name
    location.imported = msgspec.to_builtins(place.listing) or location.imported
    location.save(update_fields=["google_name", "imported"] if location.pk else None)
    return location


def _add(
    location: Location, places: list[Place], tally: _Tally, replace: bool, source_path: str
) -> None:
    photos = {photo.digest: photo for place in places for photo in reversed(place.photos)}
    earlier = dict(location.uploads.values_list("image", "source_path"))
    rows = [
        UploadedPhoto(
            location=location,
            image_id=digest,
            name=photo.name,
            origin=photo.origin,
            category=photo.category,
            attribution=msgspec.to_builtins(photo.attribution),
            source_path=source_path,
        )
        for digest, photo in reversed(photos.items())
        if digest not in earlier
    ]
    UploadedPhoto.objects.bulk_create(rows, batch_size=BATCH)
    for batch in batches(rows):
        unlock_corrections(row.image_id for row in batch)
    gone = [
        digest
        for digest, path in earlier.items()
        if digest not in photos and (replace or (path and path == source_path))
    ]
    for digests in batches(gone):
        location.uploads.filter(image__in=digests).delete()
    tally.added += len(rows)
    tally.known += len(photos) - len(rows)
    tally.removed += len(gone)


def _outcome(tally: _Tally, contents: Contents) -> str:
    counts = {
        "already there": tally.known,
        "removed": tally.removed,
        f"other file{pluralize(contents.other_files)} left out": contents.other_files,
    }
    parts = [f"{tally.added:,} photo{pluralize(tally.added)} added"]
    parts += [f"{count:,} {label}" for label, count in counts.items() if count]
    warnings = contents.warnings[-MOST_WARNINGS:]
    if more := len(contents.warnings) - len(warnings):
        warnings.append(f"There were {more:,} more such warnings.")
    return " ".join([f"{', '.join(parts)}.", *warnings])
