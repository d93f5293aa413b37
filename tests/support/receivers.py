"""A mail server and a webhook on loopback, and a worker's part played by the test."""

import email.policy
import json
import socket
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message

from aiosmtpd.controller import Controller
from django.utils import timezone

from auditor import tasks
from auditor.alerts import events
from auditor.alerts.delivering import deliver
from auditor.alerts.sending import new_secret
from auditor.housekeeping import keep_house
from auditor.models import Audit, Channel, Delivery
from auditor.models.fields import seal
from auditor.tick import tick
from tests.support.servers import QuietFiles, serving

SECRET = new_secret()


@dataclass
class Inbox:
    mails: list = field(default_factory=list)
    refusal: str = ""

    async def handle_DATA(self, server, session, envelope):
        if self.refusal:
            return self.refusal
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def mail_server(settings):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = Controller(inbox := Inbox(), "127.0.0.1", port, ready_timeout=60)
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.HAS_MAIL_SERVER = "127.0.0.1", port, True
    try:
        yield inbox
    finally:
        server.stop()


@dataclass
class Post:
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Hook:
    url: str = ""
    status: int = 204
    posts: list = field(default_factory=list)


@contextmanager
def webhook():
    hook = Hook()

    class Handler(QuietFiles):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            hook.posts.append(Post(self.headers, body))
            self.send_response(hook.status)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Length", "0")
            self.end_headers()

    with serving(Handler) as address:
        hook.url = f"{address}/hooks/T0K3N"
        yield hook


def allow(settings, url):
    settings.ALLOW_HOSTS = [*settings.ALLOW_HOSTS, url.split("/")[2]]


def channel(kind, address, **fields):
    return Channel.objects.create(
        kind=kind, label=kind, sealed_address=seal(address), sealed_secret=seal(SECRET), **fields
    )


def run_audits():
    while Audit.objects.unfinished().filter(foreground=False).exists():
        tasks.advance_audit()
        tasks.read_images()


def run_deliveries():
    while events.unannounced().exists() or Delivery.objects.due(timezone.now()).exists():
        deliver()


def tick_and_work():
    tick(timezone.now())
    tick(timezone.now())
    run_audits()
    run_deliveries()
    keep_house()
