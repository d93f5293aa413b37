"""An audit's Business Profile section, as plain data for the dashboard and the reports."""

from collections import Counter, defaultdict

import msgspec
from msgspec import Struct

from auditor.models import Audit, Finding, ProfileItem, ProfileSync
from auditor.rules.profile.summary import Row, Unsaid
from crawler.profile.records import CATEGORIES, Attribution, Listing

_ORDER = {category: place for place, category in enumerate(CATEGORIES)}


class PhotoReport(Struct, frozen=True):
    task: str  # as in its findings, and in the `tasks` of the comparison
    file_id: int | None  # None for the text of a post
    digest: str  # "" when there are no bytes to show
    name: str
    category: str  # a label, such as "Food and drink"
    origin: str  # "owner", "customer" or "post"
    from_google: bool
    attribution: Attribution  # must be shown with a customer's photo
    text: str
    unread_because: str
    findings: int  # that stand


class LocationReport(Struct, frozen=True):
    location_id: int | None  # None once it has been removed
    name: str
    listing: Listing
    problem: str  # why it was not fetched in full
    purged: bool  # what came from Google has been removed
    videos: int
    photos: list[PhotoReport]  # by category, those with findings first
    comparison: list[Row]
    unstated: list[Unsaid]


def profile_section(audit: Audit, location_id: int | None = None) -> list[LocationReport]:
    """Of every location, or of one. Empty for a site with no Business Profile."""
    syncs = audit.syncs.filter(location=location_id) if location_id else audit.syncs.all()
    items = ProfileItem.objects.filter(sync__in=syncs)
    # By way of the photos, of which there are far fewer than the site has findings.
    on_photos = Finding.objects.standing().filter(profile_item__in=items)
    findings = Counter(
        task for task, owner in on_photos.values_list("task", "audit") if owner == audit.pk
    )
    items = items.exclude(file=None, post_text="")
    photos = defaultdict(list)
    for item in sorted(
        items.select_related("file"),
        key=lambda item: (_ORDER[item.category], not findings[item.task], item.pk),
    ):
        photos[item.sync_id].append(_photo(item, findings[item.task]))
    return [_location(sync, photos[sync.pk]) for sync in syncs.order_by("pk")]


def _location(sync: ProfileSync, photos: list[PhotoReport]) -> LocationReport:
    return LocationReport(
        location_id=sync.location_id,
        name=str(sync),
        listing=msgspec.convert(sync.listing, Listing),
        problem=sync.problem,
        purged=sync.purged,
        videos=sync.videos,
        photos=photos,
        comparison=msgspec.convert(sync.comparison, list[Row]),
        unstated=msgspec.convert(sync.unstated, list[Unsaid]),
    )


def _photo(item: ProfileItem, findings: int) -> PhotoReport:
    file = item.file
    return PhotoReport(
        task=item.task,
        file_id=item.file_id,
        digest=(file.image_id or "") if file and not file.reason else "",
        name=item.name,
        category=CATEGORIES[item.category],
        origin=item.origin,
        from_google=item.from_google,
        attribution=msgspec.convert(item.attribution, Attribution),
        text=file.text if file else item.post_text,
        unread_because=file.detail if file and file.reason else "",
        findings=findings,
    )
