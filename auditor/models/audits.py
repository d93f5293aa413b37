"""One run over one site."""

from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from auditor.models.clients import Site
from auditor.models.work import UNFINISHED, State, Work, WorkQuerySet


class AuditQuerySet(WorkQuerySet["Audit"]):
    def done(self) -> Self:
        return self.filter(state=State.DONE)

    def in_trend(self, shown: "Audit | None" = None) -> Self:
        """An audit and its rechecks are one point: the last of them, or the one that is `shown`."""
        return self.done().filter(Q(superseded=False) | Q(pk=shown and shown.pk))


class Audit(Work):
    class Stage(models.TextChoices):
        CRAWL = "crawl", "Crawling"
        PROFILE = "profile", "Fetching the profile"
        READ = "read", "Reading images"
        JUDGE = "judge", "Judging"

    class Extent(models.TextChoices):
        COMPLETE = "complete"
        WITH_GAPS = "with-gaps", "With gaps"  # a few pages or images were missed
        CUT_SHORT = "cut-short", "Cut short"
        BLOCKED = "blocked"

    site = models.ForeignKey(Site, models.CASCADE, related_name="audits")
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.CRAWL)
    # Run by a command, under that command's models and guard exceptions, and never by a worker.
    foreground = models.BooleanField(default=False)
    scheduled = models.BooleanField(default=False)
    # A recheck fetches a few pages, takes the rest over from the current audit, and supersedes it.
    recheck = models.BooleanField(default=False)
    rechecked = models.JSONField(default=list, blank=True)  # those pages' addresses
    superseded = models.BooleanField(default=False)
    announced = models.BooleanField(default=False)  # its alerts and its report have been queued
    cleared_at = models.DateTimeField(null=True, blank=True)  # since then, only this row is whole
    options = models.JSONField(default=dict)  # the fields of crawler.plan.Plan that hold no secret
    version = models.CharField(max_length=40, default="")  # of altspot, when it began
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    # Workers serve whichever audit has waited longest, so a large site holds up no small one.
    last_turn_at = models.DateTimeField(default=timezone.now)
    last_read_at = models.DateTimeField(default=timezone.now)
    checkpoint = models.BinaryField(null=True)
    error = models.TextField(blank=True)  # the one-line cause of a failure

    previous = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    # [page, asset, text, name] for images whose bytes changed while their name has not.
    replaced_images = models.JSONField(default=list, blank=True)

    extent = models.CharField(max_length=10, choices=Extent, blank=True)
    notices = models.JSONField(default=list, blank=True)  # {"text", "leaves_gap"}
    reduced_reading = models.BooleanField(default=False)
    pages_read = models.PositiveIntegerField(default=0)
    pages_skipped = models.PositiveIntegerField(default=0)
    pages_waiting = models.PositiveIntegerField(default=0)
    images_read = models.PositiveIntegerField(default=0)
    images_from_cache = models.PositiveIntegerField(default=0)  # a part of images_read
    images_unread = models.PositiveIntegerField(default=0)

    subjects = models.PositiveIntegerField(default=0)  # what the scores weigh findings against
    unscored_because = models.TextField(blank=True)
    accessibility = models.PositiveSmallIntegerField(null=True, blank=True)
    crawlability = models.PositiveSmallIntegerField(null=True, blank=True)
    # Findings that stand and are not dismissed, then those that this audit closed.
    high_count = models.PositiveIntegerField(default=0)
    medium_count = models.PositiveIntegerField(default=0)
    low_count = models.PositiveIntegerField(default=0)
    review_count = models.PositiveIntegerField(default=0)  # counted here and under no severity
    new_high_count = models.PositiveIntegerField(default=0)  # new or returned
    fixed_count = models.PositiveIntegerField(default=0)
    not_rechecked_count = models.PositiveIntegerField(default=0)

    objects = AuditQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["state"]),
            models.Index(fields=["finished_at"], condition=Q(announced=False), name="to_announce"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["site"],
                condition=Q(state__in=UNFINISHED, foreground=False),
                name="one_queued_audit_for_a_site",
            )
        ]

    def __str__(self) -> str:
        return f"Audit {self.pk}"

    @property
    def complete(self) -> bool:
        return self.extent == self.Extent.COMPLETE
