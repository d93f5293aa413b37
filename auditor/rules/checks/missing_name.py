from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Rule, Score, Verdict
from auditor.rules.subjects import Subject
from crawler.records import Placement

ELEMENTS = {
    Placement.IMG: "image",
    Placement.ROLE_IMG: "element marked as an image",
    Placement.IMAGE_BUTTON: "image button",
    Placement.INLINE_SVG: "SVG image",
    Placement.OBJECT: "embedded image",
}


def check(subject: Subject) -> Verdict:
    use = subject.use
    if use.placement not in ELEMENTS or use.hidden:
        return INAPPLICABLE
    if use.name.strip() or use.role == "presentation":
        return PASSED
    return Verdict(Outcome.FAILED, f"This {ELEMENTS[use.placement]} has no alt text.")


RULE = Rule(
    id="missing-name",
    title="Image has no alt text",
    summary="An image that screen readers announce has no accessible name.",
    source="WCAG 1.1.1, failure F65; ACT rules 23a2a8, 59796f, 7d6734 and 8fc3b6",
    advice='Add alt text that says what the image says or shows, or alt="" if it only decorates.',
    severity=Severity.MEDIUM,
    score=Score.ACCESSIBILITY,
    edit=Edit.NAME,
    check=check,
)
