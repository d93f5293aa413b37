from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Rule, Score, Verdict
from auditor.rules.names import announced_name
from auditor.rules.subjects import Subject
from auditor.rules.wording import quoted


def check(subject: Subject) -> Verdict:
    use = subject.use
    name = _bare(announced_name(use))
    if not name:
        return INAPPLICABLE
    if use.control is None:
        neighbours = {"its caption": use.caption, "the text beside it": use.adjacent_text}
    else:
        # Where the image is all that a link holds, the link would be nameless without its alt.
        neighbours = {f"the text of its {use.control.role}": use.control.text}
    for where, text in neighbours.items():
        if _bare(text) == name:
            message = f"The alt text {quoted(use.name)} repeats {where}, so it is read out twice."
            return Verdict(Outcome.FAILED, message)
    return PASSED


def _bare(text: str) -> str:
    return text.strip(" \n.:!").casefold()


RULE = Rule(
    id="redundant-alt",
    title="Alt text repeats the text beside it",
    summary="The name is the same as the caption, the adjacent text or the text of its link.",
    source="WCAG technique H2; convention",
    advice='Describe what the image adds to that text, or use alt="" if it adds nothing.',
    severity=Severity.LOW,
    score=Score.ACCESSIBILITY,
    edit=Edit.NAME,
    check=check,
)
