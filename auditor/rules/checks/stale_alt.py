from functools import cache

from auditor.rules import gaps
from auditor.rules.evidence import EarlierUse, Role
from auditor.rules.findings import Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, OnPage, Rule, Score, Verdict
from auditor.rules.matching import Copy
from auditor.rules.matching.phrases import terms_of
from auditor.rules.subjects import PageView, Subject
from auditor.rules.wording import quoted


def check(subject: Subject) -> Verdict | OnPage:
    use, history = subject.use, subject.site.evidence.earlier
    if not history or not use.name or not use.asset:
        return INAPPLICABLE
    asset = use.asset

    @cache
    def since(earlier: EarlierUse) -> Verdict:
        return _compare(subject, earlier) if earlier.name == use.name else PASSED

    def on_page(view: PageView) -> Verdict:
        earlier = history.get((view.page.url, asset))
        return since(earlier) if earlier else INAPPLICABLE

    return on_page


def _compare(subject: Subject, earlier: EarlierUse) -> Verdict:
    name, now = Copy(subject.use.name), Copy(subject.reading.text)
    added = gaps.wording(subject).missing_from(earlier.text).left_by(name)
    outdated = any(
        name.places_of(term) and not now.places_of(term)
        for line in earlier.text.splitlines()
        for term in terms_of(line)
    )
    # A word that merely went unread this time has not been replaced by another.
    replaced = outdated and any(term.sure for term in added.terms)
    # "Lunch menu" still names a menu whose dishes have changed.
    if not replaced and (added.is_closed or subject.role is not Role.GRAPHIC):
        return PASSED
    before = f"used to say {quoted(earlier.text)} and " if earlier.text.strip() else ""
    return Verdict(
        gaps.failed_if(subject, replaced and not subject.reading.unread, any_drawn_role=True),
        f"The image {before}now says {gaps.quote(added)}, but its alt text is still "
        f"{quoted(subject.use.name)}.",
        proposal=gaps.alt(subject),
        severity=Severity.HIGH if replaced else Severity.MEDIUM,
        prominence=added.prominence,
    )


RULE = Rule(
    id="stale-alt",
    title="The image changed but its alt text did not",
    summary="The image's words have changed since the last audit, and its alt text has not.",
    source="WCAG 1.1.1, failure F20",
    advice="Rewrite the alt text to say what the image says now.",
    severity=Severity.HIGH,
    score=Score.ACCESSIBILITY,
    edit=Edit.NAME,
    check=check,
    needs=frozenset({Need.READING}),
    roles=gaps.WORDED | {Role.LOGO},
    urgency=0.6,
)
