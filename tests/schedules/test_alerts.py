import base64
import hashlib
import hmac
from datetime import timedelta

import pytest
from django.utils import timezone

from auditor.alerts.events import announce
from auditor.models import Audit, Channel, Delivery, Finding, Schedule
from auditor.pipeline.schedules import set_schedule
from auditor.pipeline.timetables import parse
from tests.support import receivers
from tests.support.audits import make_site
from tests.support.people import person
from tests.support.receivers import SECRET, channel, run_deliveries
from tests.web.agency import audit_with

pytestmark = pytest.mark.django_db


def outcome():
    return Delivery.objects.values_list("state", "tries", "error").get()


def test_a_webhook_is_signed_and_sent_once(hook):
    channel("webhook", hook.url)
    audit = audit_with(make_site(), 12, sound=0)

    announce(audit)
    announce(audit)
    run_deliveries()
    audit_with(audit.site, 12, sound=0)
    run_deliveries()

    (post,) = hook.posts
    signed = f"{post.headers['webhook-id']}.{post.headers['webhook-timestamp']}.".encode()
    key = base64.b64decode(SECRET.removeprefix("whsec_"))
    digest = hmac.new(key, signed + post.body, hashlib.sha256).digest()
    assert post.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
    assert post.json["data"]["count"] == audit.new_high_count >= 12
    assert len(post.json["data"]["findings"]) == 10


def test_a_sites_words_stay_text_in_slack_and_in_a_mail(hook, inbox):
    channel("slack", hook.url)
    channel("email", "team@agency.example")
    site = make_site(client="Café <!here>\nBcc: x@other.example")
    audit_with(site, 1, sound=0, words="Sale 40% off <!channel> *now*")

    run_deliveries()

    assert b"<" not in hook.posts[0].body
    assert b"&lt;!channel&gt;" in hook.posts[0].body
    assert {block["text"]["type"] for block in hook.posts[0].json["blocks"]} == {"plain_text"}
    assert inbox.mails[0]["Subject"].endswith("(Café <!here> Bcc: x@other.example)")
    assert inbox.mails[0]["Bcc"] is None


def test_a_destination_hears_only_of_its_client_and_of_what_came_after_it(hook):
    audit_with(make_site(), 1, sound=0)
    channel("webhook", hook.url)
    channel("webhook", hook.url, client=make_site("https://quiet.example/").client)
    channel("webhook", hook.url, on_findings=False)
    audit_with(make_site("https://other.example/"), 1, sound=0)

    run_deliveries()

    assert [post.json["data"]["site"]["url"] for post in hook.posts] == ["https://other.example/"]


def test_a_failing_webhook_is_tried_ever_more_rarely_and_then_given_up(hook, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    channel("webhook", hook.url)
    audit_with(make_site(), 1, sound=0)
    hook.status, waits = 302, []

    run_deliveries()
    while delivery := Delivery.objects.waiting().first():
        waits.append((delivery.due_at - timezone.now()) // timedelta(minutes=1))
        time_machine.move_to(delivery.due_at, tick=False)
        run_deliveries()

    assert waits == [1, 5, 30, 120, 360, 1440]
    assert outcome() == ("failed", 7, "The webhook answered 302.")
    assert [post.headers["webhook-id"] for post in hook.posts[1:]] == [
        hook.posts[0].headers["webhook-id"]
    ] * 6


def test_a_mail_that_is_put_off_goes_later_unless_its_findings_are_dismissed(inbox):
    channel("email", "team@agency.example")
    first, _ = (audit_with(make_site(f"https://{n}.example/"), 1, sound=0) for n in "ab")
    inbox.refusal = "451 Try later"
    run_deliveries()

    inbox.refusal = ""
    Finding.objects.filter(audit=first).update(dismissed=True)
    Delivery.objects.update(due_at=timezone.now())
    run_deliveries()

    assert ["b.example" in mail["Subject"] for mail in inbox.mails] == [True]


def test_the_guard_keeps_a_webhook_off_loopback():
    with receivers.webhook() as hook:
        channel("webhook", hook.url)
        audit_with(make_site(), 1, sound=0)
        run_deliveries()

    assert (hook.posts, outcome()[:2]) == ([], ("failed", 1))
    assert "T0K3N" not in outcome()[2]


def test_a_webhooks_address_and_secret_are_sealed_and_not_shown_again(client, hook):
    client.force_login(person())
    form = {"kind": "webhook", "address": hook.url, "on_findings": "on"}

    secret = client.post("/alerts/", form).context["secret"]
    again = client.post("/alerts/", form)

    stored_and_shown = str(Channel.objects.values().get()) + client.get("/alerts/").text
    assert secret.startswith("whsec_") and "already been added" in again.text
    assert secret not in stored_and_shown and "T0K3N" not in stored_and_shown


def test_without_a_mail_server_the_dashboard_says_so(client, settings):
    settings.HAS_MAIL_SERVER = False
    client.force_login(person())

    client.post(f"/alerts/{channel('email', 'team@agency.example').pk}/test/")
    run_deliveries()

    assert outcome() == ("failed", 1, "No mail server is set.")
    assert "<strong>No mail server is set" in client.get("/alerts/").text


def test_a_report_goes_unapproved_only_if_asked_and_scored():
    site = make_site()
    set_schedule(site, parse("weekly"))
    Schedule.objects.update(report_to=["owner@bakery.example"], needs_approval=False)

    for engine in ("tesseract", "test"):
        audit_with(site, 1, sound=0, engine=engine)
        Audit.objects.update(scheduled=True)
        announce(Audit.objects.get(announced=False))
        if engine == "tesseract":
            assert outcome()[0] == "held"

    states = Delivery.objects.order_by("pk").values_list("state", flat=True)
    assert list(states) == ["cancelled", "waiting"]
