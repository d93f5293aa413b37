from auditor.rules import gaps
from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import PASSED, Edit, Need, Rule, Verdict
from auditor.rules.profile.photos import Photo, is_own_word, on_photos
from auditor.rules.profile.unstated import unstated_in


@on_photos
def check(photo: Photo) -> Verdict:
    found = photo.derived(unstated_in)
    if found is None:
        return PASSED
    nowhere = found.certain and photo.site.evidence.whole_site
    fault = "No page of the site states this" if nowhere else "This was not found on the site"
    is_plain = nowhere and found.surely_on_offer and found.gap.is_plain
    is_sure = is_plain and photo.derived(is_own_word)
    remedy = photo.remedy("a current one")
    return Verdict(
        Outcome.FAILED if is_sure else Outcome.REVIEW,
        f"{photo.noun} says {gaps.quote_lines(found.phrases)}. {fault} as text.",
        fix="If it is still on offer, add it to the site as text. "
        f"If not, the photo is out of date. {remedy}",
        proposal=gaps.html(photo),
        prominence=max(phrase.prominence for phrase in found.phrases),
    )


RULE = Rule(
    id="profile-text-not-on-site",
    title="Profile photo shows what the site never states",
    summary="A Business Profile photo shows a menu, services or an offer that no page of the site "
    "has in its HTML.",
    source="Crawlability",
    advice="Add it to the site as text, or replace the photo if it is out of date.",
    severity=Severity.MEDIUM,
    score=None,
    edit=Edit.COPY,
    check=check,
    needs=frozenset({Need.PROFILE, Need.READING, Need.WHOLE_SITE}),
    urgency=0.45,
)
