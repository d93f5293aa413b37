import math

from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, Rule, Score, Verdict
from auditor.rules.names import LOADED
from auditor.rules.subjects import Subject, Threshold

KILOBYTES = Threshold("oversized-file.kilobytes", 100, "Largest image file, in kilobytes")


def check(subject: Subject) -> Verdict:
    size, limit = subject.file.delivery.size / 1024, subject.limit(KILOBYTES)
    if size <= limit:
        return PASSED
    if subject.use.placement not in LOADED or subject.file.broken:
        return INAPPLICABLE
    return Verdict(
        Outcome.FAILED,
        f"The file is {math.ceil(size):,} KB, over the limit of {limit:g} KB set for this audit.",
        prominence=1 - limit / size,
    )


RULE = Rule(
    id="oversized-file",
    title="Image file is large",
    summary="A file that loads with the page is over the size limit.",
    source="Convention",
    advice="Compress it, or save it as WebP or AVIF.",
    severity=Severity.LOW,
    score=Score.CRAWLABILITY,
    edit=Edit.FILE,
    check=check,
    needs=frozenset({Need.FILE}),
    thresholds=(KILOBYTES,),
    urgency=0.3,
)
