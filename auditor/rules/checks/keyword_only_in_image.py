from functools import cache

from auditor.rules import gaps
from auditor.rules.findings import Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, OnPage, Rule, Score, Verdict
from auditor.rules.matching import Copy
from auditor.rules.matching.phrases import SURE, terms_of
from auditor.rules.matching.terms import Term
from auditor.rules.subjects import Image, PageView, Site, Subject
from auditor.rules.wording import quoted


@gaps.shared_by_like_uses
def check(subject: Subject) -> Verdict | OnPage:
    keywords = subject.site.derived(_keywords)
    if not keywords or not gaps.is_shown(subject):
        return INAPPLICABLE
    shown = subject.image.derived(_shown)
    if not shown:
        return INAPPLICABLE

    @cache
    def raised(missing: tuple[str, ...]) -> Verdict:
        noun, verb = ("keyword", "is") if len(missing) == 1 else ("keywords", "are")
        return Verdict(
            gaps.failed_if(subject, all(shown[word] for word in missing), any_drawn_role=True),
            f"The tracked {noun} {', '.join(map(quoted, missing))} {verb} in this image, but not "
            "in the page's title, headings or copy.",
            proposal=gaps.html(subject),
        )

    def on_page(view: PageView) -> Verdict:
        texts = view.derived(gaps.served_copy), view.derived(_title_and_headings)
        missing = tuple(
            word for word in shown if not any(text.mentions(keywords[word]) for text in texts)
        )
        return raised(missing) if missing else PASSED

    return on_page


def _keywords(site: Site) -> dict[str, tuple[Term, ...]]:
    return {keyword: terms_of(keyword) for keyword in site.evidence.business.keywords}


def _shown(image: Image) -> dict[str, bool]:
    """The keywords in the image, and whether each was read with confidence."""
    lines = [phrase.line for phrase in image.derived(gaps.wording_of).phrases]
    read = Copy(" ".join(line.text for line in lines))
    surely_read = Copy(" ".join(line.text for line in lines if line.confidence >= SURE))
    return {
        keyword: surely_read.mentions(terms)
        for keyword, terms in image.site.derived(_keywords).items()
        if read.mentions(terms)
    }


def _title_and_headings(view: PageView) -> Copy:
    return Copy("\n".join((view.page.title, *view.page.headings)))


RULE = Rule(
    id="keyword-only-in-image",
    title="A tracked keyword is only in an image",
    summary="A tracked keyword is in an image and not in that page's title, headings or copy.",
    source="Crawlability",
    advice="Use the keyword in a heading or in the copy of this page.",
    severity=Severity.MEDIUM,
    score=Score.CRAWLABILITY,
    edit=Edit.COPY,
    check=check,
    needs=frozenset({Need.READING}),
    roles=gaps.WORDED,
    urgency=0.5,
)
