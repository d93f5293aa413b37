"""What changed between any two audits of a site."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from auditor.models import Audit, Finding
from auditor.models.findings import Status

UNCONFIRMED = "It is no longer raised, but no audit has confirmed a fix."


class Change(NamedTuple):
    finding_id: int  # in the later audit, the one that closed it, or else the earlier
    rank: float
    status: Status
    detail: str = ""


def compare(earlier: Audit, later: Audit) -> list[Change]:
    """Worst first, without dismissed findings. Absence alone never makes a finding fixed."""
    before, after = _outstanding(earlier), _outstanding(later)
    left = before.exclude(track__in=after.values("track"))
    moved = _between(earlier, later).filter(status__in=(Status.FIXED, Status.RETURNED))
    eventful = (
        Q(status=Status.NOT_RECHECKED)
        | Q(track__in=moved.values("track"))
        | Q(task__in=left.values("task"))
    )
    plain = after.exclude(eventful).filter(dismissed=False)
    then = dict.fromkeys(before.values_list("track", flat=True), Status.OPEN)
    rows = plain.values_list("pk", "rank", "track")
    changes = [
        *_follow(earlier, later, then, list(_rows(left)), _rows(after.filter(eventful))),
        *(Change(pk, rank, then.get(track, Status.NEW)) for pk, rank, track in rows),
    ]
    return sorted(changes, key=lambda change: (-change.rank, change.finding_id))


def _follow(
    earlier: Audit, later: Audit, before: Mapping[int, Status], left: list[Any], rows: Iterable[Any]
) -> list[Change]:
    """The few findings that were closed, came back or gave way to another.

    An alt that gives way to another just as wrong starts a new track, so the fault (one rule on
    one image) is followed where the track is not.
    """
    after = {row.track: row for row in rows}
    between = _between(earlier, later)
    closed = {row.track: row for row in _rows(between.filter(status=Status.FIXED))}
    last_word = {
        row.track: row.status
        for row in _rows(between.filter(status__in=(Status.FIXED, Status.RETURNED)))
    }
    fixed = {track for track, status in last_word.items() if status == Status.FIXED}
    # A recheck repeats the fixes of the audit that it amends.
    old_news = set(earlier.findings.filter(status=Status.FIXED).values_list("track", flat=True))
    fixed_faults = {_fault(closed[track]) for track in fixed - before.keys() - old_news}

    arrived = (row for track, row in after.items() if track not in before)
    lingering = {_fault(row) for row in left if row.track not in fixed}
    lingering &= {_fault(row) for row in arrived} - fixed_faults

    changes = []
    for track, row in after.items():
        if row.status == Status.NOT_RECHECKED:
            status = Status.NOT_RECHECKED
        elif track in (closed if track in before else last_word):
            status = Status.RETURNED
        else:
            status = Status.OPEN if track in before or _fault(row) in lingering else Status.NEW
        changes.append((row, status, row.status_detail))
    for row in left:
        if row.track in fixed or _fault(row) in fixed_faults:
            changes.append((closed.get(row.track, row), Status.FIXED, ""))
        elif _fault(row) not in lingering:
            changes.append((row, Status.NOT_RECHECKED, UNCONFIRMED))
    return [
        Change(row.pk, row.rank, status, detail)
        for row, status, detail in changes
        if not row.dismissed
    ]


def _between(earlier: Audit, later: Audit) -> QuerySet[Finding]:
    audits = later.site.audits.filter(pk__gt=earlier.pk, pk__lte=later.pk)
    return Finding.objects.filter(audit__in=audits)


def _outstanding(audit: Audit) -> QuerySet[Finding]:
    return audit.findings.exclude(status=Status.FIXED)


def _rows(findings: QuerySet[Finding]) -> QuerySet[Finding, Any]:
    fields = ("pk", "track", "status", "status_detail", "rule", "task", "rank", "dismissed")
    return findings.order_by("audit").values_list(*fields, named=True)


def _fault(row: Any) -> tuple[str, str]:
    return row.rule, row.task
