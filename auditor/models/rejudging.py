"""A request to judge a site's current audit again, which is deleted when it is met."""

from django.db import models

from auditor.models.clients import Site
from auditor.models.work import Work, WorkQuerySet


class Rejudging(Work):
    site = models.ForeignKey(Site, models.CASCADE, related_name="rejudgings")

    objects = WorkQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Rejudging {self.pk}"
