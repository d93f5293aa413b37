from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, Rule, Score, Verdict
from auditor.rules.subjects import Subject, Threshold
from crawler.records import Placement, Size

RATIO = Threshold(
    "wrong-size.ratio", 3, "Most that a file may exceed its displayed size, as a factor"
)
SMALLEST_WORTH_RESIZING = 20 * 1024  # bytes


def check(subject: Subject) -> Verdict:
    use, reading = subject.use, subject.file.reading
    if use.placement is not Placement.IMG or use.variants:  # with srcset, the browser chooses
        return INAPPLICABLE
    shown = _displayed(subject)
    if reading is None or reading.format == "svg" or shown is None or not all(shown):
        return INAPPLICABLE
    ratio = min(reading.width / shown[0], reading.height / shown[1])
    if ratio <= subject.limit(RATIO) or subject.file.delivery.size < SMALLEST_WORTH_RESIZING:
        return PASSED
    measured = use.desktop_size is not None  # CSS can overrule the attributes
    return Verdict(
        Outcome.FAILED if measured else Outcome.REVIEW,
        f"The file is {reading.width} × {reading.height} pixels, but "
        f"{'is shown at' if measured else 'its markup asks for'} {shown[0]} × {shown[1]}.",
        fix=f"Resize it to about {round(2 * reading.width / ratio)} pixels wide, which stays sharp "
        "on dense screens, or offer several sizes with srcset.",
    )


def _displayed(subject: Subject) -> Size | None:
    use = subject.use
    if use.desktop_size is None:
        return use.declared_size
    return max(use.desktop_size, use.phone_size or (0, 0))


RULE = Rule(
    id="wrong-size",
    title="Image is far larger than it is shown",
    summary="An `img` without `srcset`, of 20 KB or more, has far more pixels than it is shown at.",
    source="Convention",
    advice="Resize it to about twice its displayed width, or offer several sizes with srcset.",
    severity=Severity.LOW,
    score=Score.CRAWLABILITY,
    edit=Edit.FILE,
    check=check,
    needs=frozenset({Need.FILE}),
    thresholds=(RATIO,),
    urgency=0.2,
    can_tell=lambda subject: (
        bool(subject.use.variants)
        or (subject.file.reading is not None and _displayed(subject) is not None)
    ),
)
