"""An image that someone has handed in to see what is read."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from auditor.models.fields import unpack
from auditor.models.work import Work, WorkQuerySet
from spotting.results import Spotting


class TrialQuerySet(WorkQuerySet["Trial"]):
    pass


class Trial(Work):
    """It holds its own bytes, so deleting the row leaves nothing behind."""

    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="trials")
    name = models.CharField(max_length=255)
    languages = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    error = models.TextField(blank=True)  # the one-line cause of a failure
    reduced = models.BooleanField(default=False)
    packed_result = models.BinaryField(null=True)
    preview = models.BinaryField(null=True)
    content = models.BinaryField(null=True)  # until it has been read

    objects = TrialQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def result(self) -> Spotting | None:
        return unpack(self.packed_result, Spotting) if self.packed_result else None
