from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import PASSED, Edit, Rule, Score, Verdict
from auditor.rules.names import announced_name, transcribes
from auditor.rules.subjects import Subject, Threshold
from auditor.rules.wording import quoted

CHARACTERS = Threshold("long-alt.characters", 100, "Longest alt text, in characters")


def check(subject: Subject) -> Verdict:
    name = announced_name(subject.use)
    if len(name) <= subject.limit(CHARACTERS) or transcribes(subject):
        return PASSED
    # No standard sets a length, and a chart may need a long description.
    return Verdict(
        Outcome.REVIEW,
        f"The alt text is {len(name)} characters long, which is slow to listen to: {quoted(name)}.",
    )


RULE = Rule(
    id="long-alt",
    title="Alt text is long",
    summary="The name is over the limit and does not transcribe the image. Always for review.",
    source="Convention",
    advice="Keep what matters about the image, and move the rest into a caption or the page.",
    severity=Severity.LOW,
    score=Score.ACCESSIBILITY,
    edit=Edit.NAME,
    check=check,
    thresholds=(CHARACTERS,),
)
