"""When a site is audited, and when old data is cleared."""

from django.db import models
from django.utils import timezone

from auditor.models.clients import Site
from auditor.models.work import Work, WorkQuerySet


class Schedule(models.Model):
    site = models.OneToOneField(Site, models.CASCADE, related_name="schedule")
    timetable = models.CharField(max_length=200)  # as pipeline.timetables reads it
    zone = models.CharField(max_length=64)  # in which next_run_at was worked out
    next_run_at = models.DateTimeField(db_index=True)
    report_to = models.JSONField(default=list, blank=True)  # e-mail addresses
    needs_approval = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.timetable


class HousekeepingQuerySet(WorkQuerySet["Housekeeping"]):
    pass


class Housekeeping(Work):
    """One row, which goes back to waiting after each round."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    keep_days = models.PositiveIntegerField(null=True, blank=True)  # None keeps every audit
    due_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = HousekeepingQuerySet.as_manager()

    def __str__(self) -> str:
        return "Housekeeping"
