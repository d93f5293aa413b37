import calendar
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.pipeline.timetables import Timetable, parse

LONDON = ZoneInfo("Europe/London")
# Among them: changes at midnight, and one of half an hour.
NAMES = "Europe/London America/New_York America/Santiago Australia/Lord_Howe Asia/Kolkata UTC"
zones = st.sampled_from(NAMES.split()).map(ZoneInfo)
moments = st.datetimes(datetime(2026, 1, 1), datetime(2032, 1, 1), timezones=st.just(UTC))
times = st.builds(time, st.integers(0, 3), st.sampled_from([0, 15, 30]))
seats = st.integers(1, 10_000)


def runs(timetable, start, count, zone=LONDON, seat=1):
    return [
        (start := timetable.first_after(start, zone, seat)).astimezone(zone) for _ in range(count)
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Weekly", "weekly"),
        (" every  week ", "weekly"),
        ("once a month", "monthly"),
        ("@daily", "daily"),
        ("Nightly at 2", "daily at 02:00"),
        ("every Monday at 9am", "weekly on Monday at 09:00"),
        ("Fridays 12:30 am", "weekly on Friday at 00:30"),
        ("monthly on the 31st at 6pm", "monthly on day 31 at 18:00"),
        ("last day of the month", "monthly on day 31"),
        ("0 9 1,15 * mon", "0 9 1,15 * MON"),
        ("cron: 0 */6 * * *", "0 */6 * * *"),
        ("None", "None"),
        ("", "None"),
    ],
)
def test_a_schedule_is_read_as_people_write_it(typed, meant):
    assert str(parse(typed)) == meant
    assert parse(meant) == parse(typed)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("*/5 * * * *", "an hour apart"),
        ("0 0 31 2 *", "not valid"),
        ("0 0 0 * * *", "five fields"),
        ("every 2 weeks", "not a schedule"),
        ("every 3 months", "not a schedule"),
        ("twice a month", "not a schedule"),
        ("Monday and Friday", "not a schedule"),
        ("daily at 25:00", "not a schedule"),
        ("monthly on the 32nd", "not a schedule"),
        ("daily " * 50, "200 characters"),
    ],
)
def test_what_is_no_schedule_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse(typed)


@given(
    st.text() | st.lists(st.text("0123*/,-L#", min_size=1, max_size=5), min_size=5).map(" ".join)
)
def test_any_text_is_refused_or_read_back_the_same(typed):
    with suppress(ValueError):
        assert parse(str(parse(typed))) == parse(typed)


@given(moments, zones, times)
def test_a_daily_audit_runs_once_on_every_day_of_a_year(start, zone, at):
    year = runs(Timetable("daily", at=at), start, 366, zone)

    assert {(b.date() - a.date()).days for a, b in pairwise(year)} == {1}
    assert sum(run.time() != at for run in year) <= 2  # where the clock skips it


@given(moments, zones, st.integers(1, 31))
def test_a_monthly_audit_misses_no_short_month(start, zone, day):
    year = runs(Timetable("monthly", day), start, 13, zone)

    assert all((b.month - a.month) % 12 == 1 for a, b in pairwise(year))
    assert all(run.day == min(day, calendar.monthrange(run.year, run.month)[1]) for run in year)


@given(moments, zones, seats)
def test_a_weekly_audit_keeps_its_day(start, zone, seat):
    year = runs(Timetable("weekly"), start, 53, zone, seat)

    assert {(b.date() - a.date()).days for a, b in pairwise(year)} == {7}


def test_a_time_that_the_clock_skips_runs_when_it_has_jumped():
    run = parse("daily at 01:30").first_after(datetime(2027, 3, 27, 12, tzinfo=UTC), LONDON, 1)

    assert run.astimezone(LONDON).isoformat() == "2027-03-28T02:00:00+01:00"


def test_a_time_that_the_clock_repeats_runs_once():
    repeated = datetime(2027, 10, 31, 1, 10, tzinfo=UTC)

    run = parse("daily at 01:30").first_after(repeated, LONDON, 1)

    assert run - repeated == timedelta(days=1, minutes=20)


@pytest.mark.parametrize(("kind", "days"), [("daily", 1), ("weekly", 7), ("monthly", 28)])
def test_a_portfolio_is_spread_over_the_nights(kind, days):
    start = datetime(2027, 1, 1, tzinfo=UTC)

    firsts = {Timetable(kind).first_after(start, LONDON, seat) for seat in range(1, 301)}

    assert len(firsts) == 300
    assert {run.hour for run in firsts} == {1, 2, 3, 4, 5}
    assert len({run.date() for run in firsts}) == days
