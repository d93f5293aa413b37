"""An agency's clients and their sites."""

from typing import Any
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from auditor.models.fields import seal, unseal
from auditor.models.zones import zone_of
from crawler.plan import DEFAULT_MAX_IMAGES, DEFAULT_MAX_PAGES, DEFAULT_RATE

MOST_PAGES = 100_000


class Client(models.Model):
    name = models.CharField(max_length=255, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Site(models.Model):
    class Render(models.TextChoices):
        AUTO = "auto", "When a page needs it"
        ALWAYS = "always"
        NEVER = "never"

    client = models.ForeignKey(Client, models.CASCADE, related_name="sites")
    url = models.CharField(max_length=2000, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    phone = models.CharField(max_length=100, blank=True)
    address = models.CharField(max_length=500, blank=True)
    country = models.CharField(max_length=2, blank=True)
    time_zone = models.CharField(max_length=64, blank=True)  # blank: the country's
    languages = models.JSONField(default=list, blank=True)
    keywords = models.JSONField(default=list, blank=True)

    max_pages = models.PositiveIntegerField(
        default=DEFAULT_MAX_PAGES, validators=[MinValueValidator(1), MaxValueValidator(MOST_PAGES)]
    )
    max_images = models.PositiveIntegerField(
        default=DEFAULT_MAX_IMAGES, validators=[MinValueValidator(1)]
    )
    rate = models.FloatField(default=DEFAULT_RATE, validators=[MinValueValidator(0)])
    render = models.CharField(max_length=6, choices=Render, default=Render.AUTO)
    include = models.JSONField(default=list, blank=True)
    exclude = models.JSONField(default=list, blank=True)
    sealed_access = models.TextField(blank=True, editable=False)

    disabled_rules = models.JSONField(default=list, blank=True)
    thresholds = models.JSONField(default=dict, blank=True)

    # Kept here so that a portfolio needs no search through each site's audits.
    latest_audit = models.ForeignKey(  # however it went
        "Audit", models.SET_NULL, null=True, editable=False, related_name="+"
    )
    current_audit = models.ForeignKey(  # the newest that has findings
        "Audit", models.SET_NULL, null=True, editable=False, related_name="+"
    )

    def __str__(self) -> str:
        return self.url.partition("://")[2].rstrip("/")

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or zone_of(self.country))

    @property
    def access(self) -> dict[str, Any]:
        """Any of "headers", a mapping, and "basic_auth", a name and a password."""
        return unseal(self.sealed_access) if self.sealed_access else {}

    @access.setter
    def access(self, value: dict[str, Any]) -> None:
        self.sealed_access = seal(value) if value else ""
