"""Handing one delivery to a mail server or a webhook."""

import base64
import hmac
import io
import json
import secrets
import time
from email.utils import formataddr, parseaddr
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from auditor.alerts.messages import compose
from auditor.models import Audit, Branding, Channel, Delivery
from auditor.models.fields import SecretUnreadable, unseal
from auditor.reports.formats import FORMATS, ExportError

SECRET_PREFIX = "whsec_"
LARGEST_REPORT = 15 * 2**20  # bytes; encoded, it stays under the 25 MB that mail services take


class NotSent(Exception):
    """The message is the one-line cause, and holds no secret."""


class Hopeless(NotSent):
    """Trying again would change nothing."""


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def send(delivery: Delivery) -> bool:
    """False if there was nothing left to tell."""
    channel = delivery.channel
    if channel is None:
        assert delivery.audit
        _mail_report(delivery, delivery.audit)
        return True
    if (alert := compose(delivery)) is None:
        return False
    try:
        address = unseal(channel.sealed_address)
        secret = channel.sealed_secret and unseal(channel.sealed_secret)
    except SecretUnreadable as error:
        raise Hopeless(str(error)) from None
    if channel.kind == Channel.Kind.EMAIL:
        _mail(delivery, EmailMessage(alert.subject, alert.as_text(), to=[address]))
    else:
        body = alert.as_slack() if channel.kind == Channel.Kind.SLACK else alert.payload
        _post(delivery, address, secret, body)
    return True


def _post(delivery: Delivery, address: str, secret: str, payload: dict[str, Any]) -> None:
    """Signed as the Standard Webhooks specification has it. No redirect is followed."""
    import httpx

    from auditor.pipeline.crawling import allowed_hosts
    from crawler.guard import Refused, guarded_client

    name, now, body = f"msg_{delivery.uid.hex}", str(int(time.time())), json.dumps(payload)
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{name}.{now}.{body}".encode(), "sha256")
    headers = {
        "Content-Type": "application/json",
        "webhook-id": name,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    try:
        with (
            guarded_client(allowed_hosts()) as client,
            client.stream("POST", address, content=body, headers=headers) as response,
        ):
            status = response.status_code  # the answer's body is never read
    except Refused as error:
        raise Hopeless(str(error)) from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise NotSent(f"The webhook did not answer: {error}") from None
    if not response.is_success:
        failure = Hopeless if status == HTTPStatus.GONE else NotSent
        raise failure(f"The webhook answered {status}.")


def _mail_report(delivery: Delivery, audit: Audit) -> None:
    file, kind = io.BytesIO(), FORMATS["pdf"]
    try:
        kind.write(audit, file)
    except ExportError as error:
        raise NotSent(str(error)) from None
    if file.tell() > LARGEST_REPORT:
        raise Hopeless("The report is too large to mail: send a share link instead.")
    brand = Branding.current()
    day = audit.created_at.astimezone(audit.site.zone).date()
    context = {"audit": audit, "brand": brand, "day": day}
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    message = EmailMessage(
        subject=f"Image audit of {audit.site}",
        body=render_to_string("alerts/report_mail.txt", context),
        from_email=formataddr((" ".join(brand.name.split()) or name, address)),
        to=delivery.recipients,
        reply_to=[delivery.approved_by.email] if delivery.approved_by else None,
    )
    message.attach(kind.filename(audit), file.getvalue(), kind.content_type)
    _mail(delivery, message)


def _mail(delivery: Delivery, message: EmailMessage) -> None:
    if not settings.HAS_MAIL_SERVER:
        raise Hopeless("No mail server is set.")
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    message.extra_headers |= {
        "Message-ID": f"<{delivery.uid.hex}@{domain}>",
        "Auto-Submitted": "auto-generated",
    }
    try:
        message.send()
    except OSError as error:  # smtplib's own errors among them
        raise NotSent(f"The mail server did not take it: {error}") from None
