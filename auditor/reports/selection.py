"""Which findings a report has room for, so that its length is bounded whatever the audit found."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from auditor.models import Audit, Finding
from auditor.models.findings import RAISED, Status

PRIORITIES = 5
MOST_ALIKE = 2  # among the priorities, while other rules have findings as severe
MOST_IMAGES = 25
MOST_FOR_AN_IMAGE = 4
MOST_TO_REVIEW = 10
MOST_MINOR_EXAMPLES = 4  # of each rule
MOST_FIXED = 15


class Brief(NamedTuple):
    pk: int
    task: str
    rule: str
    status: str
    outcome: str
    severity: str


@dataclass(frozen=True, slots=True)
class Section:
    groups: list[list[Brief]]  # those shown
    total: int  # findings, shown or not

    @property
    def left_out(self) -> int:
        return self.total - sum(map(len, self.groups))


@dataclass(frozen=True, slots=True)
class Selection:
    """Every list is by falling rank."""

    failed: list[Brief]
    priorities: Section
    serious: Section
    minor: Section
    review: Section
    fixed: Section
    not_rechecked: int

    def ids(self) -> set[int]:
        sections = (self.priorities, self.serious, self.minor, self.review, self.fixed)
        return {one.pk for section in sections for group in section.groups for one in group}


def select(audit: Audit) -> Selection:
    rows = audit.findings.filter(dismissed=False).ranked().values_list(*Brief._fields)
    findings = [Brief(*row) for row in rows.iterator()]
    # One that was only ever put up for review was no fault, so it is not called fixed either.
    certain = [one for one in findings if one.outcome == Finding.Outcome.FAILED]
    review = [one for one in findings if one.outcome != Finding.Outcome.FAILED]
    failed = [one for one in certain if one.status in RAISED]
    minor = [one for one in failed if one.severity == Finding.Severity.LOW]
    fixed = [one for one in certain if one.status == Status.FIXED]
    by_rule = grouped(minor, lambda one: one.rule)
    return Selection(
        failed=failed,
        priorities=_priorities(failed),
        serious=_by_image([x for x in failed if x.severity != Finding.Severity.LOW], MOST_IMAGES),
        minor=Section([group[:MOST_MINOR_EXAMPLES] for group in by_rule], len(minor)),
        review=_by_image([one for one in review if one.status in RAISED], MOST_TO_REVIEW),
        fixed=_by_image(fixed, MOST_FIXED),
        not_rechecked=sum(one.status == Status.NOT_RECHECKED for one in certain),
    )


def grouped(findings: Iterable[Brief], key: Callable[[Brief], Any]) -> list[list[Brief]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[key(finding)].append(finding)
    return list(groups.values())


def _priorities(failed: list[Brief]) -> Section:
    worst = [first for first, *_ in grouped(failed, lambda one: one.task)]
    repeats = {one for alike in grouped(worst, lambda one: one.rule) for one in alike[MOST_ALIKE:]}
    severities = Finding.Severity.values
    varied = sorted(worst, key=lambda one: (severities.index(one.severity), one in repeats))
    chosen = set(varied[:PRIORITIES])
    return Section([[one] for one in worst if one in chosen], len(failed))


def _by_image(findings: list[Brief], most: int) -> Section:
    groups = [
        [first for first, *_ in grouped(of_image, lambda one: one.rule)][:MOST_FOR_AN_IMAGE]
        for of_image in islice(grouped(findings, lambda one: one.task), most)
    ]
    return Section(groups, len(findings))
