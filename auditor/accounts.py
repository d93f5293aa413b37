"""One-time links, throttling, and keeping an administrator."""

import hashlib
import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from auditor.models import Attempt, User

log = logging.getLogger(__name__)

THROTTLE_MINUTES = 15
_SET_UP = "altspot.set-up"


def set_up_path() -> str:
    """Where the first administrator is made. It works only for as long as there is none."""
    return reverse("set-up", args=[signing.dumps(1, salt=_SET_UP)])


def may_set_up(token: str) -> bool:
    try:
        signing.loads(token, salt=_SET_UP, max_age=settings.PASSWORD_RESET_TIMEOUT)
    except signing.BadSignature:
        return False
    return not User.objects.administrators().exists()


def password_path(person: User) -> str:
    """Where a person chooses a password. It stops working once they have, or have signed in."""
    identity = urlsafe_base64_encode(str(person.pk).encode())
    return reverse("set-password", args=[identity, default_token_generator.make_token(person)])


def mail_link(person: User, link: str) -> bool:
    """Whether a mail server took it."""
    if not settings.HAS_MAIL_SERVER:
        return False
    if person.has_usable_password():
        subject, opening = "Choose a new altspot password", "A new password was requested for you."
    else:
        subject, opening = "Your invitation to altspot", "You have been invited to altspot."
    body = (
        f"{opening} Choose your password here:\n\n{link}\n\n"
        "The link works once, within three days. If you did not expect it, ignore this message.\n"
    )
    try:
        send_mail(subject, body, None, [person.email])
    except OSError as error:
        log.warning("The mail server did not take a message: %s", error)
        return False
    return True


def admit(subject: str, most: int) -> bool:
    """Counts an attempt, and says whether it is within the limit.

    Writing before counting keeps attempts that arrive together from all slipping through.
    """
    Attempt.objects.filter(
        made_at__lt=timezone.now() - timedelta(minutes=THROTTLE_MINUTES)
    ).delete()
    attempt = Attempt.objects.create(key=_key(subject))
    if Attempt.objects.filter(key=attempt.key).count() <= most:
        return True
    attempt.delete()
    return False


def forgive(subject: str, *, only_last: bool = False) -> None:
    attempts = Attempt.objects.filter(key=_key(subject))
    if only_last:
        attempts = attempts.filter(pk__in=attempts.order_by("-pk").values("pk")[:1])
    attempts.delete()


def keep_an_administrator(leaving: User) -> None:
    """Call it in the transaction that demotes or deactivates someone."""
    administrators = User.objects.administrators().select_for_update().order_by("pk")
    if list(administrators) == [leaving]:
        raise ValidationError(
            "This is the last administrator who can sign in. Appoint another one first."
        )


def _key(subject: str) -> str:
    return hashlib.sha256(subject.encode()).hexdigest()
