from functools import cache

from auditor.rules import gaps
from auditor.rules.evidence import Role
from auditor.rules.findings import Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, OnPage, Rule, Score, Verdict
from auditor.rules.matching import Copy, Gap
from auditor.rules.matching.elsewhere import SiteCopy
from auditor.rules.roles.sight import is_chart
from auditor.rules.subjects import PageView, Site, Subject
from crawler.records import Placement

SEVERITIES = (Severity.HIGH, Severity.MEDIUM, Severity.LOW, Severity.LOW)


@gaps.shared_by_like_uses
def check(subject: Subject) -> Verdict | OnPage:
    if not gaps.is_shown(subject) and subject.use.placement is not Placement.LINK:
        return INAPPLICABLE
    if gaps.is_maybe_a_name(subject):
        return INAPPLICABLE
    whole = gaps.wording(subject).whole
    spoken = Copy(f"{subject.use.alt or ''}\n{subject.derived(gaps.spoken_text)}")
    chart = is_chart(subject.reading)
    if chart and whole.left_by(spoken).share < 0.75:
        return PASSED  # a chart's labels are not copy, and it has been described

    @cache
    def raised(gap: Gap, scripted: bool, page_is_whole: bool) -> Verdict:
        in_alt = gap.left_by(spoken).is_closed
        where = "only in the image and its alt text" if in_alt else "only in the image"
        if scripted:
            fault = "These words join the page's text only after JavaScript has run."
        else:
            fault = f"On this page, these words are {where}.{_elsewhere(subject.site, gap)}"
        certain = gap.is_plain and page_is_whole and not chart
        return Verdict(
            gaps.failed_if(subject, certain),
            f"The image says {gaps.quote(gap)}. {fault}",
            "Serve these words in the page's HTML, without waiting for a script." * scripted,
            gaps.html(subject),
            SEVERITIES[_level(subject, gap, chart) + (in_alt or scripted)],
            gap.prominence,
        )

    def on_page(view: PageView) -> Verdict:
        gap = whole.left_by_page(view.derived(gaps.served_copy))
        if gap.is_closed:
            return PASSED
        scripted = (
            view.page.rendered_copy is not None
            and gap.left_by_page(view.derived(gaps.rendered_copy)).is_closed
        )
        return raised(gap, scripted, not view.page.shortfall)

    return on_page


def _level(subject: Subject, gap: Gap, chart: bool) -> int:
    """Menus, prices, hours and contact details are what people search for; "More" is not."""
    if not chart and (gap.facts or subject.role is Role.DOCUMENT):
        return 0
    return 1 if sum(len(phrase.text) for phrase in gap.phrases) > 8 else 2


def _elsewhere(site: Site, gap: Gap) -> str:
    found = site.derived(_site_copy).find(gap)
    if found.page:
        return f" They do appear as text on {found.page}."
    if found.certain and site.evidence.whole_site:
        return " No other page was found to have them."
    return ""


def _site_copy(site: Site) -> SiteCopy:
    worded = (image for image in site.images.values() if image.guess.role in gaps.WORDED)
    return SiteCopy(
        ((page.url, page.copy) for page in site.evidence.pages()),
        (image.derived(gaps.wording_of) for image in worded),
    )


RULE = Rule(
    id="text-not-on-page",
    title="Words in the image are missing from the page's text",
    summary="The image's words are not in the HTML copy that a search crawler is served.",
    source="Crawlability",
    advice="Add the words to the page as real text, near the image or in its place.",
    severity=Severity.MEDIUM,
    score=Score.CRAWLABILITY,
    edit=Edit.COPY,
    check=check,
    needs=frozenset({Need.READING}),
    roles=gaps.WORDED,
    urgency=0.55,
)
