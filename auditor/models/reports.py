"""The agency's look and notes, links to a report, and files that workers have made."""

import secrets
from datetime import timedelta
from functools import partial
from typing import Any, Self

from django.core.files.storage import default_storage
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from auditor.models.audits import Audit
from auditor.models.people import User
from auditor.models.profiles import content_purged
from auditor.models.work import Work, WorkQuerySet


class Branding(models.Model):
    """One row, or none until an administrator saves it."""

    class Paper(models.TextChoices):
        A4 = "A4", "A4"
        LETTER = "letter", "US Letter"

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    name = models.CharField("agency name", max_length=80, blank=True)
    contact = models.CharField("contact line", max_length=120, blank=True)
    logo = models.BinaryField(null=True)  # WebP
    colour = models.CharField("main colour", max_length=7, default="#1f3a5f")
    accent = models.CharField("second colour", max_length=7, default="#0f766e")
    paper = models.CharField("paper size", max_length=6, choices=Paper, default=Paper.A4)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Branding":
        return cls.objects.first() or cls()


class ReportNotes(models.Model):
    """What the agency says to its client about one audit."""

    audit = models.OneToOneField(Audit, models.CASCADE, related_name="report_notes")
    text = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.text

    @classmethod
    def of(cls, audit: Audit) -> str:
        return cls.objects.filter(audit=audit).values_list("text", flat=True).first() or ""


class ShareLinkQuerySet(models.QuerySet["ShareLink"]):
    def live(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())

    def issue(self, audit: Audit, days: int = 30, person: User | None = None) -> "ShareLink":
        return self.create(
            audit=audit,
            token=secrets.token_urlsafe(32),
            person=person,
            expires_at=timezone.now() + timedelta(days=days),
        )


class ShareLink(models.Model):
    """Revoked by being deleted."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="share_links")
    token = models.CharField(max_length=43, unique=True)
    person = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    expires_at = models.DateTimeField(db_index=True)

    objects = ShareLinkQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Share link {self.pk}"

    @property
    def path(self) -> str:
        return reverse("shared-report", args=[self.token])


class ExportQuerySet(WorkQuerySet["Export"]):
    pass


class Export(Work):
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="exports")
    format = models.CharField(max_length=10)
    edition = models.CharField(max_length=32)  # hash of all that can change after an audit
    created_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)  # the one-line cause of a failure

    objects = ExportQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["audit", "format", "edition"], name="one_export")
        ]

    def __str__(self) -> str:
        return f"Export {self.pk}"

    @property
    def path(self) -> str:
        return f"exports/{self.pk}"


@receiver(post_delete, sender=Export)
def _delete_file(instance: Export, **_: Any) -> None:
    transaction.on_commit(partial(default_storage.delete, instance.path))


@receiver(content_purged)
def _delete_exports(audit_ids: set[int], **_: Any) -> None:
    Export.objects.filter(audit__in=audit_ids).delete()
