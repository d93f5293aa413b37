"""What changed between any two audits of a site."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from auditor.models import Audit, Finding
from auditor.models.findings import Status

UNCONFIRMED = "It is no longer raised, but no audit has confirmed a fix."


@dataclass(frozen=True, slots=True)
class Change:
    finding_id: int  # in the later audit, the one that closed it, or else the earlier
    status: Status
    detail: str = ""


def compare(earlier: Audit, later: Audit) -> list[Change]:
    """Worst first, without dismissed findings. Absence alone never makes a finding fixed.

    An alt that gives way to another just as wrong starts a new track, so the fault (one rule on
    one image) is followed where the track is not.
    """
    before, after = _outstanding(earlier), _outstanding(later)
    between = Finding.objects.filter(
        audit__site=later.site_id, audit__gt=earlier.pk, audit__lte=later.pk
    )
    closed = {row.track: row for row in _rows(between.filter(status=Status.FIXED))}
    last_word = {
        row.track: row.status
        for row in _rows(between.filter(status__in=(Status.FIXED, Status.RETURNED)))
    }
    fixed = {track for track, status in last_word.items() if status == Status.FIXED}
    # A recheck repeats the fixes of the audit that it amends.
    old_news = set(earlier.findings.filter(status=Status.FIXED).values_list("track", flat=True))
    fixed_faults = {_fault(closed[track]) for track in fixed - before.keys() - old_news}

    left = [row for track, row in before.items() if track not in after]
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
    changes.sort(key=lambda change: (-change[0].rank, change[0].pk))
    return [Change(row.pk, status, detail) for row, status, detail in changes if not row.dismissed]


def _outstanding(audit: Audit) -> dict[int, Any]:
    return {row.track: row for row in _rows(audit.findings.exclude(status=Status.FIXED))}


def _rows(findings: QuerySet[Finding]) -> QuerySet[Finding, Any]:
    fields = ("pk", "track", "status", "status_detail", "rule", "task", "rank", "dismissed")
    return findings.order_by("audit").values_list(*fields, named=True)


def _fault(row: Any) -> tuple[str, str]:
    return row.rule, row.task
