"""The frame that a rule is written in."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from auditor.rules.evidence import Role
from auditor.rules.findings import Outcome, Severity
from auditor.rules.subjects import PageView, Subject, Threshold


class Score(StrEnum):
    ACCESSIBILITY = "accessibility"
    CRAWLABILITY = "crawlability"


class Need(StrEnum):
    """What an audit must have had for a rule's silence to mean that nothing is wrong."""

    FILE = "file"  # the image's bytes
    READING = "reading"  # the words in it
    RENDERING = "rendering"  # the page as a browser lays it out
    WHOLE_SITE = "whole-site"
    PROFILE = "profile"  # such a rule is given Business Profile photos, and no image of the site


class Edit(StrEnum):
    """What the fix changes, which decides where it is made and what counts as one fix."""

    NAME = "name"  # the alt text: uses of one image with different names are kept apart
    COPY = "copy"  # the page's text
    FILE = "file"  # the picture itself
    MARKUP = "markup"  # how the image is embedded or served


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: Outcome
    message: str = ""  # what is wrong, quoting the evidence
    fix: str = ""  # what to do; the rule's advice when empty
    proposal: str = ""  # a draft alt or the HTML, ready to copy
    severity: Severity | None = None  # the rule's own when None
    prominence: float = 0.5  # 0 to 1: how much the words at fault stand out in the image
    edit: Edit | None = None  # the rule's own when None
    urgent: bool = False  # customers are being sent elsewhere: ranks a severity higher


PASSED = Verdict(Outcome.PASSED)
INAPPLICABLE = Verdict(Outcome.INAPPLICABLE)

# A rule whose answer depends on the page does all it can without one, and returns the rest as
# this function. It is called for every page with that subject, so it has to be quick.
OnPage = Callable[[PageView], Verdict]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Rule:
    id: str
    title: str
    summary: str  # when it is raised
    source: str
    advice: str
    severity: Severity
    score: Score | None  # the score that it counts for
    edit: Edit
    check: Callable[[Subject], Verdict | OnPage]
    # With READING, `check` is never given an unread image; with FILE, never one without bytes.
    needs: frozenset[Need] = frozenset()
    roles: frozenset[Role] = frozenset(Role)  # `check` is given images of these roles alone
    thresholds: tuple[Threshold, ...] = ()
    urgency: float = 0.5  # 0 to 1: orders rules within a severity
    # What `needs` cannot say: whether this use gave the rule enough to go on.
    can_tell: Callable[[Subject], bool] = lambda subject: True
    judges_spacers: bool = False
