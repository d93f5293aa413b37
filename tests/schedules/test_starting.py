from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from auditor import tasks
from auditor.alerts.delivering import tend_alerts
from auditor.housekeeping import keep_house, tend_housekeeping
from auditor.models import Audit, Schedule
from auditor.pipeline import crawling, evidence
from auditor.pipeline.schedules import set_schedule, start_if_due, start_schedules
from auditor.pipeline.timetables import parse
from tests.schedules.shop import html, open_shop
from tests.support.audits import make_site, stored_audit
from tests.support.people import person

pytestmark = pytest.mark.django_db


def scheduled(text="daily", url="https://bakery.example/", **fields):
    site = make_site(url, **fields)
    set_schedule(site, parse(text))
    return site


def test_two_ticks_that_saw_the_same_schedule_start_one_audit():
    due = scheduled().schedule.next_run_at
    first, second = Schedule.objects.get(), Schedule.objects.get()

    start_if_due(first, due)
    Audit.objects.update(state="done")
    start_if_due(second, due)

    assert Audit.objects.count() == 1


def test_a_month_of_downtime_gives_one_audit():
    back = scheduled().schedule.next_run_at + timedelta(days=30, minutes=-10)

    for minutes in range(0, 120, 10):
        start_schedules(back + timedelta(minutes=minutes))
        Audit.objects.update(state="done")

    assert Audit.objects.count() == 1


def test_sites_that_fall_due_together_start_a_few_at_a_time():
    due = [scheduled("0 3 * * *", f"https://{n}.example/").schedule.next_run_at for n in range(7)]

    started = [start_schedules(due[0]) or Audit.objects.count() for _ in range(3)]

    assert started == [5, 7, 7]


def test_the_time_zone_follows_the_country_unless_it_is_set(client):
    site = scheduled("daily at 09:00", country="JP")
    before = site.schedule.next_run_at
    client.force_login(person())

    client.post(f"/sites/{site.pk}/settings/", {"country": "IN"})
    after = Schedule.objects.get().next_run_at

    assert (f"{before:%H:%M}", f"{after:%H:%M}") == ("00:00", "03:30")


def test_an_audits_day_is_the_sites_day():
    site = make_site(time_zone="America/Los_Angeles")
    audit = stored_audit(site, [], at=datetime(2027, 7, 1, 3, tzinfo=UTC))

    seen = evidence.gather(audit, [], whole_site=True, reduced_reading=False)

    assert seen.today == date(2027, 6, 30)


def test_a_schedule_that_no_tick_has_started_is_overdue(client):
    scheduled()
    client.force_login(person())
    assert "Overdue" not in client.get("/").text

    Schedule.objects.update(next_run_at=timezone.now() - timedelta(hours=2))

    assert "Overdue" in client.get("/?show=attention").text


def test_an_idle_tick_only_looks():
    scheduled()
    tend_housekeeping(timezone.now())
    keep_house()

    with CaptureQueriesContext(connection) as queries:
        for step in (start_schedules, tend_alerts, tend_housekeeping):
            step(timezone.now())

    assert [query["sql"].split()[0] for query in queries] == ["SELECT"] * 4


def test_a_large_shop_does_not_hold_up_a_small_site(workers, settings, monkeypatch):
    monkeypatch.setattr(crawling, "CHECKPOINT_SECONDS", 0)
    shelves = {f"/{n}": html(f"Shelf {n}", links=[f"/{n + 1}"]) for n in range(300)}
    shelves["/"] = html("Shop", links=["/0"])
    with open_shop(settings, shelves) as (_, shop), open_shop(settings) as (_, small):
        shop.rate = 10
        large, little = tasks.start_audit(shop), tasks.start_audit(small)
        for turn_seconds in (0, 60, 0, 60):  # a single worker, with the shop's turns cut short
            monkeypatch.setattr(tasks, "CRAWL_TURN_SECONDS", turn_seconds)
            if small.audits.unfinished().exists():
                tasks.advance_audit()
                tasks.read_images()

    large.refresh_from_db()
    little.refresh_from_db()
    assert (little.state, little.pages_read) == ("done", 5)
    assert (large.state, large.stage) == ("waiting", "crawl")
