from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, Rule, Verdict
from auditor.rules.names import is_served
from auditor.rules.subjects import Subject, Threshold
from crawler.records import Placement

SMALLEST = Threshold("missing-dimensions.pixels", 50, "Least image height that counts, in pixels")


def check(subject: Subject) -> Verdict:
    use, reading = subject.use, subject.file.reading
    if use.has_dimensions:
        return PASSED
    if use.placement is not Placement.IMG or not is_served(use) or reading is None:
        return INAPPLICABLE
    if reading.height < subject.limit(SMALLEST):
        return PASSED
    return Verdict(
        Outcome.FAILED,
        "The image has no width and height, so the page can jump while it loads.",
        proposal=f'width="{reading.width}" height="{reading.height}"',
    )


RULE = Rule(
    id="missing-dimensions",
    title="Image has no width and height",
    summary="No room is kept for an `img`, by attributes or by CSS.",
    source="Convention",
    advice="Add width and height attributes in the image's proportions, or an aspect-ratio in CSS.",
    severity=Severity.LOW,
    score=None,
    edit=Edit.MARKUP,
    check=check,
    needs=frozenset({Need.FILE}),
    thresholds=(SMALLEST,),
    urgency=0.1,
    can_tell=lambda subject: subject.use.has_dimensions or subject.file.reading is not None,
)
