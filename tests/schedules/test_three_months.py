from datetime import UTC, datetime, timedelta
from io import BytesIO

from django.utils import timezone
from pypdf import PdfReader

from auditor.models import Branding, Delivery, Housekeeping, Reading, Schedule
from auditor.pipeline.schedules import set_schedule
from auditor.pipeline.timetables import parse
from tests.schedules.shop import OFFER, offers, open_shop, routes, statuses
from tests.support.people import person
from tests.support.receivers import channel, run_deliveries, tick_and_work
from tests.support.sites import Answer

BROKEN = routes()
FIXED = BROKEN | {"/offers": offers(OFFER)}
DOWN = {"/robots.txt": Answer("", 404), "*": Answer("Error", 500)}
BLOCKED = DOWN | {"*": Answer("Forbidden", 403)}
PARTLY_BLOCKED = FIXED | dict.fromkeys(("/offers", "/about", "/jobs"), Answer("Forbidden", 403))

# What the site does from each Monday on, and what should become of its offer banner.
WEEKS = [
    (BROKEN, "new"),
    (BROKEN, "open"),
    (FIXED, "fixed"),
    (FIXED, None),
    (BROKEN, "returned"),
    (BLOCKED, "failed"),
    (PARTLY_BLOCKED, "not-rechecked"),
    (DOWN, "failed"),
    (BROKEN, "open"),
]


def test_three_months_of_a_site(workers, settings, inbox, hook, time_machine, client):
    time_machine.move_to(datetime(2031, 2, 2, 12, tzinfo=UTC))
    channel("email", "team@agency.example")
    channel("webhook", hook.url)
    Branding.objects.create(name="Northlight")
    Housekeeping.objects.create(keep_days=45)

    def pass_days(days):
        for _ in range(days):
            time_machine.shift(timedelta(days=1))
            tick_and_work()

    with open_shop(settings, country="GB") as (server, site):
        set_schedule(site, parse("every Monday at 9am"))
        Schedule.objects.update(report_to=["owner@bakery.example"])
        for server.routes, expected in WEEKS:
            pass_days(7)
            audit = site.audits.latest("pk")
            seen = statuses(audit).get("offer") if audit.state == "done" else audit.state
            assert seen == expected, timezone.now()

        server.routes = FIXED
        time_machine.shift(timedelta(days=24))  # altspot itself is down
        pass_days(2)

    last = site.audits.latest("pk")
    assert (site.audits.count(), statuses(last)) == (10, {"offer": "fixed", "opening": "open"})
    assert Schedule.objects.get().next_run_at == datetime(2031, 5, 5, 8, tzinfo=UTC)  # summer time
    assert Reading.objects.count() == 2

    told = ["findings.new", "findings.new", "audit.blocked", "audit.blocked", "audit.failed"]
    assert [post.json["type"] for post in hook.posts] == told
    assert [mail["Subject"] for mail in inbox.mails] == [post.json["text"] for post in hook.posts]

    first = site.audits.earliest("pk")
    assert first.cleared_at and not first.pages.exists()
    assert first.accessibility < last.accessibility

    assert Delivery.objects.get(state="held").audit == last
    client.force_login(person())
    for _ in range(2):
        client.post(f"/audits/{last.pk}/report/approval/", {"approve": ""})
        run_deliveries()
    (report,) = inbox.mails[len(told) :]
    (attached,) = report.iter_attachments()
    assert (report["To"], report["From"]) == (
        "owner@bakery.example",
        "Northlight <audits@localhost>",
    )
    assert "altspot" not in f"{report.items()}{report.get_body().get_content()}".lower()
    assert "Northlight" in PdfReader(BytesIO(attached.get_content())).pages[0].extract_text()
