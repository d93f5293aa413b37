"""Who can sign in, and what each may reach."""

from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import models
from django.utils import timezone

from auditor.models.clients import Client


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())

    def administrators(self) -> "models.QuerySet[User]":
        """Those who can sign in today: one who has only been invited does not count."""
        active = self.filter(role=User.Role.ADMINISTRATOR, is_active=True)
        return active.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)


class User(AbstractBaseUser):
    class Role(models.TextChoices):
        ADMINISTRATOR = "administrator"
        STAFF = "staff"
        VIEWER = "viewer", "Client viewer"

    email = models.EmailField("e-mail address", unique=True)
    name = models.CharField(max_length=150, blank=True)
    role = models.CharField(max_length=13, choices=Role, default=Role.VIEWER)
    clients = models.ManyToManyField(Client, blank=True, related_name="people")
    is_active = models.BooleanField(default=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    def __str__(self) -> str:
        return self.name or self.email

    def clean(self) -> None:
        self.email = self.normalize_username(self.email).lower()

    @property
    def is_administrator(self) -> bool:
        return self.role == self.Role.ADMINISTRATOR

    @property
    def may_change(self) -> bool:
        return self.role != self.Role.VIEWER


class Attempt(models.Model):
    """A try at something that is throttled, such as signing in."""

    key = models.CharField(max_length=64, db_index=True)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key
