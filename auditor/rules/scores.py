"""The two scores. docs/findings.md states the formula."""

import math
from collections.abc import Iterable
from typing import Protocol

from auditor.rules.catalogue import RULES
from auditor.rules.findings import Outcome, Scores, Severity
from auditor.rules.frame import Score

SEVERITY_WEIGHT: dict[str, float] = {Severity.HIGH: 1.0, Severity.MEDIUM: 0.5, Severity.LOW: 0.1}
REVIEW_WEIGHT = 0.25
WIDEST_REACH, WIDEST_REACH_WEIGHT = 100, 1.5
STEEPNESS = 2
ALLOWANCE = 10  # images added to the count, so that one fault does not decide a very small site


class Scorable(Protocol):
    @property
    def rule(self) -> str: ...
    @property
    def outcome(self) -> str: ...
    @property
    def severity(self) -> str: ...
    @property
    def task(self) -> str: ...
    @property
    def reach(self) -> int: ...


def score(findings: Iterable[Scorable], subjects: int) -> Scores:
    """An image counts once towards each score, by its worst finding."""
    worst: dict[Score, dict[str, float]] = {one: {} for one in Score}
    for finding in findings:
        rule = RULES.get(finding.rule)
        if rule is not None and rule.score is not None:
            by_task = worst[rule.score]
            by_task[finding.task] = max(by_task.get(finding.task, 0.0), _weight(finding))
    return Scores(
        accessibility=_out_of_100(worst[Score.ACCESSIBILITY].values(), subjects),
        crawlability=_out_of_100(worst[Score.CRAWLABILITY].values(), subjects),
    )


def _weight(finding: Scorable) -> float:
    breadth = min(1.0, math.log(max(finding.reach, 1), WIDEST_REACH))
    certainty = 1.0 if finding.outcome == Outcome.FAILED else REVIEW_WEIGHT
    return SEVERITY_WEIGHT[finding.severity] * certainty * (1 + (WIDEST_REACH_WEIGHT - 1) * breadth)


def _out_of_100(weights: Iterable[float], subjects: int) -> int:
    """Rounded down, so that 100 means that nothing was found."""
    return math.floor(100 * math.exp(-STEEPNESS * math.fsum(weights) / (subjects + ALLOWANCE)))
