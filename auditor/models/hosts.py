"""The rate limit that all workers share."""

from django.db import models


class HostTurn(models.Model):
    host = models.CharField(max_length=300, primary_key=True)
    free_at = models.FloatField(default=0)  # seconds since the epoch

    def __str__(self) -> str:
        return self.host
