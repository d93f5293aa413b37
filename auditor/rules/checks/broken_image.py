from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import PASSED, Edit, Rule, Score, Verdict
from auditor.rules.names import file_name, is_served
from auditor.rules.subjects import Subject
from auditor.rules.wording import quoted
from crawler.records import Placement

UNSEEN = {
    Placement.BACKGROUND: "background image",
    Placement.LINK: "linked image",
    Placement.OPEN_GRAPH: "sharing image",
    Placement.JSON_LD: "image in the structured data",
    Placement.SITEMAP: "image in the sitemap",
}


def check(subject: Subject) -> Verdict:
    cause = subject.file.broken
    if not cause:
        return PASSED
    use = subject.use
    name = f" {quoted(file_name(use.url or ''))}" if is_served(use) else ""
    return Verdict(
        Outcome.FAILED,
        f"The {UNSEEN.get(use.placement, 'image')}{name} does not load. {cause.rstrip('.')}.",
        severity=Severity.LOW if use.placement in UNSEEN else None,
    )


RULE = Rule(
    id="broken-image",
    title="Image does not load",
    summary="The file is missing or cannot be decoded. A file that is refused to crawlers is "
    "counted as unread instead.",
    source="Convention",
    advice="Upload the file again, correct its address, or remove the image.",
    severity=Severity.MEDIUM,
    score=Score.CRAWLABILITY,
    edit=Edit.FILE,
    check=check,
    urgency=0.7,
    can_tell=lambda subject: bool(subject.file.reading or subject.file.broken),
)
