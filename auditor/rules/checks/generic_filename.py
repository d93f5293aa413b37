import re

from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Rule, Score, Verdict
from auditor.rules.names import file_name
from auditor.rules.subjects import Subject
from auditor.rules.wording import quoted
from crawler.records import Placement

GENERIC = re.compile(
    r"(?:_?(?:img|dsc[nf]?|dcim|pxl|dji|gopr|mvimg|mg|sam|image|photo|pic(?:ture)?)[ _\-]?e?\d+"
    r"|p\d{7}|\d{8}[_\-]\d{6}|untitled(?:[ _\-]design)?|unnamed"
    r"|screen[ _\-]?shot|whatsapp[ _\-]image)"
    r"(?:[\W\d_]|at|[ap]m|wa|copy|scaled|edited|x)*",
    re.IGNORECASE,
)


def check(subject: Subject) -> Verdict:
    use = subject.use
    if use.placement is not Placement.IMG or use.role == "presentation" or subject.file.broken:
        return INAPPLICABLE
    name = file_name(use.url or "")
    if not GENERIC.fullmatch(name.rpartition(".")[0]):
        return PASSED
    return Verdict(Outcome.FAILED, f"The file name {quoted(name)} says nothing about the image.")


RULE = Rule(
    id="generic-filename",
    title="File name says nothing",
    summary="An `img` that is not decoration has a camera's or an editor's default file name.",
    source="Google's image SEO guide",
    advice="When the image is next replaced, name the file in a few words for what it shows.",
    severity=Severity.LOW,
    score=Score.CRAWLABILITY,
    edit=Edit.FILE,
    check=check,
    urgency=0,
)
