"""An audit's counts and scores, which follow its findings and the decisions on them."""

from collections import Counter
from typing import NamedTuple

from auditor.models import Audit, Finding
from auditor.models.findings import RAISED, Status
from auditor.rules.scores import score


class _Counted(NamedTuple):
    status: str
    rule: str
    outcome: str
    severity: str
    task: str
    reach: int


def tally(audit: Audit) -> None:
    kept = audit.findings.filter(dismissed=False)
    findings = [_Counted(*row) for row in kept.values_list(*_Counted._fields)]
    statuses = Counter(finding.status for finding in findings)
    standing = [finding for finding in findings if finding.status in RAISED]
    failed = [finding for finding in standing if finding.outcome == Finding.Outcome.FAILED]
    severities = Counter(finding.severity for finding in failed)
    scores = None if audit.unscored_because else score(standing, audit.subjects)
    values = {
        "accessibility": scores and scores.accessibility,
        "crawlability": scores and scores.crawlability,
        "high_count": severities[Finding.Severity.HIGH],
        "medium_count": severities[Finding.Severity.MEDIUM],
        "low_count": severities[Finding.Severity.LOW],
        "review_count": len(standing) - len(failed),
        "new_high_count": sum(
            finding.severity == Finding.Severity.HIGH and finding.status != Status.OPEN
            for finding in failed
        ),
        "fixed_count": statuses[Status.FIXED],
        "not_rechecked_count": statuses[Status.NOT_RECHECKED],
    }
    Audit.objects.filter(pk=audit.pk).update(**values)
