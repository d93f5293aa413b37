"""A site's Business Profile locations, and what each audit saw of them."""

from typing import Any

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.dispatch import Signal
from django.utils import timezone

from auditor.models.audits import Audit
from auditor.models.clients import Site
from auditor.models.images import Image, ImageFile
from auditor.models.work import Work, WorkQuerySet
from crawler.profile.records import Listing, Origin

# Sent with `audit_ids` when content from Google has been removed from those audits. Whatever keeps
# a copy of their findings or photos has to drop it.
content_purged = Signal()

ORIGINS = [(origin.value, origin.value.capitalize()) for origin in Origin]


class GoogleConnection(models.Model):
    """One Google account's consent. It may reach the locations of many clients."""

    people = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="google_connections")
    account = models.CharField(max_length=100, blank=True)  # "accounts/1"; blank until approval
    sealed_token = models.TextField(editable=False)
    connected_at = models.DateTimeField(default=timezone.now)
    problem = models.TextField(blank=True)  # why it has to be connected again

    def __str__(self) -> str:
        return f"Google connection {self.pk}"


class Location(models.Model):
    site = models.ForeignKey(Site, models.CASCADE, related_name="locations")
    connection = models.ForeignKey(
        GoogleConnection, models.SET_NULL, null=True, related_name="locations"
    )
    google_account = models.CharField(max_length=100, blank=True)  # "accounts/1"
    google_name = models.CharField(max_length=100, blank=True)  # "locations/2"
    # Fields of a Listing, in rising order of authority.
    imported = models.JSONField(default=dict)  # from Takeout
    fetched = models.JSONField(default=dict)  # from the API
    typed = models.JSONField(default=dict)
    fetched_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["google_name"],
                condition=Q(connection__isnull=False),
                name="one_site_for_a_linked_location",
            )
        ]

    def __str__(self) -> str:
        return self.listing().name or "Unnamed location"

    def listing(self, fetched: dict[str, Any] | None = None) -> Listing:
        """With `fetched`, as an audit had it from Google."""
        from_google = self.fetched if fetched is None else fetched
        return msgspec.convert(self.imported | from_google | self.typed, Listing)


class UploadedPhoto(models.Model):
    """It stays with its location, and joins every audit."""

    location = models.ForeignKey(Location, models.CASCADE, related_name="uploads")
    image = models.ForeignKey(Image, models.PROTECT, related_name="uploads")
    name = models.TextField()
    category = models.CharField(max_length=40, blank=True)
    origin = models.CharField(max_length=10, choices=ORIGINS, default=Origin.OWNER.value)
    attribution = models.JSONField(default=dict)
    source_path = models.TextField(blank=True)  # what a command was given

    class Meta:
        constraints = [models.UniqueConstraint(fields=["location", "image"], name="one_upload")]

    def __str__(self) -> str:
        return self.name


class UploadQuerySet(WorkQuerySet["Upload"]):
    pass


class Upload(Work):
    """Files from a browser, until a worker has unpacked them; then only how that went."""

    # Not CASCADE, since the row is all that remembers the stored files.
    site = models.ForeignKey(Site, models.SET_NULL, null=True, related_name="uploads")
    location = models.ForeignKey(Location, models.SET_NULL, null=True, related_name="+")
    files = models.JSONField(default=list)  # [name, path in the storage]
    replaces = models.BooleanField(default=False)
    starts_audit = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    outcome = models.TextField(blank=True)

    objects = UploadQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Upload {self.pk}"


class ProfileSync(models.Model):
    """One location in one audit."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="syncs")
    location = models.ForeignKey(Location, models.SET_NULL, null=True, related_name="syncs")
    finished = models.BooleanField(default=False)
    problem = models.TextField(blank=True)  # why it is not whole, and what to do
    videos = models.PositiveIntegerField(default=0)  # listed and not read
    fetched = models.JSONField(default=dict)
    # Set for as long as anything here came through the API.
    fetched_at = models.DateTimeField(null=True, db_index=True)
    purged = models.BooleanField(default=False)

    # As last judged
    typed = models.JSONField(default=dict)
    listing = models.JSONField(default=dict)
    comparison = models.JSONField(default=list)
    unstated = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "location"], name="one_sync")]

    def __str__(self) -> str:
        return self.listing.get("name") or "Unnamed location"


class ProfileItem(models.Model):
    """A photo, or the text of a post."""

    sync = models.ForeignKey(ProfileSync, models.CASCADE, related_name="items")
    task = models.CharField(max_length=40)  # a hash, the same from audit to audit
    from_google = models.BooleanField(default=False)
    origin = models.CharField(max_length=10, choices=ORIGINS)
    file = models.OneToOneField(ImageFile, models.SET_NULL, null=True, related_name="profile_item")
    name = models.TextField(blank=True)
    category = models.CharField(max_length=40, blank=True)
    attribution = models.JSONField(default=dict)
    post_text = models.TextField(blank=True)
    # Of the original, as Google states them; 0 when it does not.
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sync", "task"], name="one_profile_item")]

    def __str__(self) -> str:
        return self.name
