from auditor.rules import gaps
from auditor.rules.evidence import Role
from auditor.rules.findings import Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, Rule, Score, Verdict
from auditor.rules.subjects import Subject
from auditor.rules.wording import quoted
from crawler.records import Control, Placement

LONGEST_LABEL = 6  # words; nobody says a whole banner aloud to click it


@gaps.shared_by_like_uses
def check(subject: Subject) -> Verdict:
    use = subject.use
    control = use.control
    if use.placement is Placement.IMAGE_BUTTON:
        control = Control("button", use.name, hidden=use.hidden)
    # Real text in a control is its label, and a control with no name has a rule of its own.
    if not control or control.hidden or control.text or not control.name.strip():
        return INAPPLICABLE
    wording = gaps.wording(subject)
    words = sum(len(phrase.line.words) for phrase in wording.phrases)
    if not gaps.is_shown(subject) or words > LONGEST_LABEL:
        return INAPPLICABLE
    gap = wording.missing_from(control.name)
    if gap.is_closed:
        return PASSED
    return Verdict(
        gaps.failed_if(subject, gap.is_plain),
        f"This {control.role} shows {gaps.quote(wording.whole)} but is named "
        f"{quoted(control.name, 80)}, so someone using voice control cannot reach it by saying "
        "what they see.",
        proposal=gaps.alt(subject),
        prominence=gap.prominence,
    )


RULE = Rule(
    id="label-not-in-name",
    title="Link or button is not named by the words it shows",
    summary="A link or button shows a short label that its accessible name lacks.",
    source="WCAG 2.5.3, failure F96",
    advice="Start its alt text or aria-label with the words that it shows.",
    severity=Severity.MEDIUM,
    score=Score.ACCESSIBILITY,
    edit=Edit.NAME,
    check=check,
    needs=frozenset({Need.READING}),
    roles=frozenset({Role.GRAPHIC}),
    urgency=0.45,
)
