from functools import cache

from auditor.rules import gaps
from auditor.rules.findings import Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, OnPage, Rule, Score, Verdict
from auditor.rules.subjects import PageView, Site, Subject

SENTENCE = 3  # words; fewer may be a name, or the same in both languages
FOREIGN = 0.75  # share of the words that the page's own text uses nowhere


@gaps.shared_by_like_uses
def check(subject: Subject) -> Verdict | OnPage:
    if not gaps.is_shown(subject):
        return INAPPLICABLE
    whole = gaps.wording(subject).whole
    words = sum(term.token.isalpha() and len(term.token) > 1 for term in whole.terms)
    if not words:
        return INAPPLICABLE

    @cache
    def raised(own: str, other: str, certain: bool) -> Verdict:
        return Verdict(
            gaps.failed_if(subject, certain),
            f"The “{own}” and “{other}” versions of this page show the same image, which says "
            f"{gaps.quote(whole)}.",
            proposal=gaps.html(subject),
        )

    def on_page(view: PageView) -> Verdict:
        if not view.page.alternates:
            return INAPPLICABLE
        own, others = view.derived(_languages)
        shown_on = view.site.derived(_worded_files)
        sharing = [tag for url, tag in others if subject.file.digest in shown_on.get(url, ())]
        if not own or not sharing:
            return PASSED
        unused = whole.left_by(view.derived(gaps.rendered_copy))
        if unused.is_closed:
            return PASSED  # the image is in this page's language
        return raised(own, sharing[0], words >= SENTENCE and unused.share >= FOREIGN)

    return on_page


def _languages(view: PageView) -> tuple[str, list[tuple[str, str]]]:
    """The page's language, and its versions in other languages; en-GB and en-US are one."""
    page = view.page
    versions = [(url, _primary(tag)) for tag, url in page.alternates if tag.lower() != "x-default"]
    own = next((tag for url, tag in versions if url == page.url), _primary(page.language))
    return own, [(url, tag) for url, tag in versions if tag != own and url != page.url]


def _primary(tag: str) -> str:
    return tag.lower().replace("_", "-").partition("-")[0]


def _worded_files(site: Site) -> dict[str, set[str]]:
    """By digest, because a translated site often holds a copy of each file."""
    worded = {
        url: image.file.digest
        for url, image in site.images.items()
        if image.guess.role in gaps.WORDED
    }
    return {
        page.url: {
            worded[u.url] for u in page.images if u.url in worded and u.placement in gaps.SHOWN
        }
        for page in site.evidence.pages()
    }


RULE = Rule(
    id="untranslated-image",
    title="The same worded image is used in two languages",
    summary="Pages that are hreflang alternates in different languages show the same graphic.",
    source="Localisation",
    advice="Make the image in each language, or move its words into text that is translated.",
    severity=Severity.MEDIUM,
    score=Score.CRAWLABILITY,
    edit=Edit.FILE,
    check=check,
    needs=frozenset({Need.READING, Need.WHOLE_SITE}),
    roles=gaps.WORDED,
    urgency=0.3,
)
