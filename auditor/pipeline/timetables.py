"""Reading a schedule as people write it, and working out when it next falls due."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, time
from typing import Literal
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
LONGEST = 200
NIGHT_STARTS, NIGHT_MINUTES = 60, 300  # 01:00 to 06:00
STRIDE = 113  # minutes; it shares no factor with NIGHT_MINUTES, so 300 sites get a minute each

Kind = Literal["daily", "weekly", "monthly", "cron"]

_NONE = {"", "-", "none", "no", "never", "off", "manual", "manually", "on demand", "n/a"}
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("daily", "day", "nightly", "night"), "daily"),
    **dict.fromkeys(("weekly", "week"), "weekly"),
    **dict.fromkeys(("monthly", "month"), "monthly"),
}
_FILLERS = {"every", "each", "once", "a", "per", "on", "the", "of", "at"}
_WEEKDAYS = {
    spelling.lower(): number
    for number, name in enumerate(WEEKDAYS, 1)
    for spelling in (name, f"{name}s", name[:3])
}
_TIME = re.compile(r"(?:\bat |\b(?=\d\d?(?::| ?[ap]m)))(\d\d?)(?::(\d\d))? ?([ap]m)?\b")
_DAY_OF_MONTH = re.compile(r"\b(?:day )?(\d\d?)(?:st|nd|rd|th)?(?: day)?\b|\blast day\b")
_CRON = re.compile(r"[\d*][\d*,/-]* [\d*].*")


@dataclass(frozen=True, slots=True)
class Timetable:
    """A day or time that is left open is chosen for each site, to spread the portfolio's load."""

    kind: Kind
    day: int | None = None  # of the week, from Monday as 1, or of the month
    at: time | None = None
    cron: str = ""

    def __str__(self) -> str:
        if self.kind == "cron":
            return self.cron
        words: list[str] = [self.kind]
        if self.day:
            words += ["on", WEEKDAYS[self.day - 1] if self.kind == "weekly" else f"day {self.day}"]
        return " ".join([*words, f"at {self.at:%H:%M}"] if self.at else words)

    def first_after(self, moment: datetime, zone: ZoneInfo, seat: int) -> datetime:
        """In UTC. `seat` is any number that tells this site from the others."""
        runs = (CronSim(line, moment.astimezone(zone)) for line in self._cron_lines(seat))
        # In the hour that a clock repeats, the first answer can lie in the past.
        return min(
            next(run for local in times if (run := local.astimezone(UTC)) > moment)
            for times in runs
        )

    def _cron_lines(self, seat: int) -> list[str]:
        at = self.at or time(*divmod(NIGHT_STARTS + seat * STRIDE % NIGHT_MINUTES, 60))
        clock = f"{at.minute} {at.hour}"
        match self.kind:
            case "cron":
                return [self.cron]
            case "daily":
                return [f"{clock} * * *"]
            case "weekly":
                return [f"{clock} * * {self.day or seat % 7 + 1}"]
        day = self.day or seat * 11 % 28 + 1
        if day == 31:
            return [f"{clock} L * *"]
        return [f"{clock} {day} * *", *([f"{clock} L 2 *"] if day > 28 else [])]


def parse(text: str) -> Timetable | None:
    """None for no schedule. Raises ValueError with a one-line cause."""
    if len(text) > LONGEST:
        raise ValueError(f"A schedule can have {LONGEST} characters at most.")
    words = " ".join(text.lower().split())
    words = re.sub(r"^(?:cron:? ?|@)", "", words)
    if words in _NONE and not text.strip().lower().startswith(("cron", "@")):
        return None
    if words in ("hourly", "every hour"):
        words = "0 * * * *"
    timetable = _cron(words.upper()) if _CRON.fullmatch(words) else _in_words(words)
    if timetable is None:
        raise ValueError(
            f"“{' '.join(text.split())[:40]}” is not a schedule. Give daily, weekly, monthly, none "
            "or a cron line, such as “weekly on Monday at 09:00” or “0 9 1,15 * *”."
        )
    return timetable


def _cron(line: str) -> Timetable:
    if len(line.split()) != 5:
        raise ValueError("A cron line has five fields: minute, hour, day, month and weekday.")
    try:
        runs = CronSim(line, datetime(2000, 1, 1))
        next(runs)
    except CronSimError as error:
        raise ValueError(f"The cron line is not valid: {str(error).lower()}.") from None
    except (StopIteration, TypeError):  # TypeError: a step over “L” or “#”
        raise ValueError("The cron line names a day that never comes.") from None
    if len(runs.minutes) > 1:
        raise ValueError("Audits can be an hour apart at the closest: give a single minute.")
    return Timetable("cron", cron=line)


def _in_words(words: str) -> Timetable | None:
    at = day = None
    if clock := _TIME.search(words):
        hour, minute, half = int(clock[1]), int(clock[2] or 0), clock[3]
        if minute > 59 or hour not in (range(1, 13) if half else range(24)):
            return None
        at = time(hour % 12 + 12 * (half == "pm") if half else hour, minute)
        words = _TIME.sub(" ", words, count=1)
    if "month" in words and not re.search(r"every \d|\d months?\b", words):
        if dated := _DAY_OF_MONTH.search(words):
            day, words = int(dated[1] or 31), _DAY_OF_MONTH.sub(" ", words, count=1)
        if day is not None and not 1 <= day <= 31:
            return None
    rest = [word for word in words.replace(",", " ").split() if word not in _FILLERS]
    weekdays = [_WEEKDAYS[word] for word in rest if word in _WEEKDAYS]
    kinds = {"weekly" if word in _WEEKDAYS else _KINDS.get(word) for word in rest}
    if len(kinds) != 1 or None in kinds or len(weekdays) > 1:
        return None
    kind = "weekly" if weekdays else _KINDS[rest[0]]
    return Timetable(kind, weekdays[0] if weekdays else day, at)
