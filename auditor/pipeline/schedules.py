"""Setting schedules, and starting the audits that are due."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from auditor.models import Audit, Schedule, Site
from auditor.pipeline.starting import queue_audit
from auditor.pipeline.timetables import Timetable, parse

STARTS_A_TICK = 5  # so that sites which fall due together start one after another
BREATHER = timedelta(minutes=30)  # a catch-up run stands for a regular one that is this close


def timetable_of(site: Site) -> Timetable | None:
    schedule = getattr(site, "schedule", None)
    return schedule and parse(schedule.timetable)


def set_schedule(site: Site, timetable: Timetable | None) -> None:
    """Setting the same again in the same time zone leaves the next audit where it is."""
    stored = Schedule.objects.filter(site=site)
    if timetable is None:
        stored.delete()
    elif not stored.filter(timetable=str(timetable), zone=site.zone.key).exists():
        values = {
            "timetable": str(timetable),
            "zone": site.zone.key,
            "next_run_at": timetable.first_after(timezone.now(), site.zone, site.pk),
        }
        Schedule.objects.update_or_create(site_id=site.pk, defaults=values)
    site._state.fields_cache.pop("schedule", None)


def start_schedules(now: datetime) -> None:
    due = Schedule.objects.filter(next_run_at__lte=now).select_related("site")
    for schedule in due.order_by("next_run_at")[:STARTS_A_TICK]:
        start_if_due(schedule, now)


@transaction.atomic
def start_if_due(schedule: Schedule, now: datetime) -> Audit | None:
    """Of two ticks that hold the same schedule, one moves it on, and only that one starts it."""
    site, timetable = schedule.site, parse(schedule.timetable)
    assert timetable
    unmoved = Schedule.objects.filter(pk=schedule.pk, next_run_at=schedule.next_run_at)
    # Counting from now turns any length of downtime into one audit.
    following = timetable.first_after(now + BREATHER, site.zone, site.pk)
    if not unmoved.update(next_run_at=following, zone=site.zone.key):
        return None
    audit = queue_audit(site)
    Audit.objects.filter(pk=audit.pk).update(scheduled=True)
    return audit
