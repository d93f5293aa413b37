"""Where alerts go, and each message that is owed or was sent."""

import uuid
from datetime import datetime
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from auditor.models.audits import Audit
from auditor.models.clients import Client
from auditor.models.work import Work, WorkQuerySet


class Channel(models.Model):
    class Kind(models.TextChoices):
        EMAIL = "email", "E-mail"
        SLACK = "slack", "Slack"
        WEBHOOK = "webhook", "Webhook"

    kind = models.CharField(max_length=10, choices=Kind)
    client = models.ForeignKey(  # None: every client
        Client, models.CASCADE, null=True, blank=True, related_name="channels"
    )
    label = models.CharField(max_length=300)  # of a webhook, only the host: its path is a secret
    sealed_address = models.TextField(editable=False)
    sealed_secret = models.TextField(blank=True, editable=False)
    on_findings = models.BooleanField(default=True)
    on_trouble = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.label


class DeliveryQuerySet(WorkQuerySet["Delivery"]):
    def due(self, now: datetime) -> Self:
        return self.waiting().filter(due_at__lte=now)


class Delivery(Work):
    """It holds no text of an audit: the message is composed when it is sent.

    A report is held until someone approves it.
    """

    class Event(models.TextChoices):
        FINDINGS = "findings.new", "New serious findings"
        FAILED = "audit.failed", "Failed audit"
        BLOCKED = "audit.blocked", "Blocked audit"
        TEST = "test", "Test"
        REPORT = "report", "Client report"

    uid = models.UUIDField(default=uuid.uuid4, editable=False)  # the same at every try
    event = models.CharField(max_length=20, choices=Event)
    audit = models.ForeignKey(Audit, models.CASCADE, null=True, related_name="deliveries")
    channel = models.ForeignKey(Channel, models.CASCADE, null=True, related_name="deliveries")
    recipients = models.JSONField(default=list, blank=True)  # of a report, which has no channel
    approved_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    tries = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)  # the one-line cause of the last failure

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "due_at"])]

    def __str__(self) -> str:
        return f"Delivery {self.pk}"
