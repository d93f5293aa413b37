"""A listing's opening periods, written as a sign would give them."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Annotated

from msgspec import Meta, Struct, field

DAYS = ("MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY")
DAY = 24 * 60
WEEK = 7 * DAY


class Time(Struct):
    hours: Annotated[int, Meta(ge=0, le=24)] = 0
    minutes: Annotated[int, Meta(ge=0, lt=60)] = 0


class Period(Struct, rename="camel"):
    open_day: str = ""
    open_time: Time = field(default_factory=Time)
    close_day: str = ""
    close_time: Time = field(default_factory=Time)


def weekly_hours(periods: Iterable[Period]) -> tuple[str, ...]:
    """A line for each run of days with the same times."""
    times: list[list[str]] = [[] for _ in DAYS]
    for start, end in _nights_joined(sorted(set(_spans(periods)))):
        closes = "24:00" if end % DAY == 0 else _clock(end)
        times[start // DAY].append(f"{_clock(start)}-{closes}")
    lines = []
    for sittings, run in groupby(range(7), times.__getitem__):
        first, *rest = (DAYS[day][:3].title() for day in run)
        if sittings:
            lines.append(f"{'-'.join([first, *rest[-1:]])} {', '.join(sittings)}")
    return tuple(lines)


def _spans(periods: Iterable[Period]) -> Iterator[tuple[int, int]]:
    """In minutes from the start of the week, and none longer than a day."""
    for period in periods:
        if period.open_day not in DAYS:
            continue
        close_day = period.close_day if period.close_day in DAYS else period.open_day
        start = _minute(period.open_day, period.open_time)
        end = _minute(close_day, period.close_time)
        if end <= start:
            end += DAY if close_day == period.open_day else WEEK
        while end - start > DAY:
            midnight = (start // DAY + 1) * DAY
            yield start % WEEK, start % WEEK + midnight - start
            start = midnight
        yield start % WEEK, start % WEEK + end - start


def _nights_joined(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Google may give "Friday until 2 am" as two periods that meet at midnight."""
    small_hours = {start: end - start for start, end in spans if start % DAY == 0}
    joined, absorbed = [], set()
    for start, end in spans:
        extra = small_hours.get(end % WEEK, 0)
        if extra and end + extra - start <= DAY:
            absorbed.add(end % WEEK)
            end += extra
        joined.append((start, end))
    return [span for span in joined if span[0] not in absorbed]


def _minute(day: str, time: Time) -> int:
    return DAYS.index(day) * DAY + time.hours * 60 + time.minutes


def _clock(minute: int) -> str:
    return f"{minute % DAY // 60:02}:{minute % 60:02}"
