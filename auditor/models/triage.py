"""What a person did to some findings, kept so that they can take it back."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from auditor.models.audits import Audit


class TriageStep(models.Model):
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="triage_steps")
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    summary = models.TextField()  # such as "Dismissed 3 findings"
    packed_changes = models.BinaryField()  # each track before and after

    def __str__(self) -> str:
        return self.summary
