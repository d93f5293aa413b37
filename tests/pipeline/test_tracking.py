import pytest

from auditor.models import Correction
from auditor.pipeline.judging import judge_again
from crawler.events import ImageFetched, ImageSkipped, PageSkipped, Reason, Validators
from crawler.records import Delivery, Page
from tests.rules.builders import IMAGE, SITE, page, reading, rectangle, use
from tests.support.audits import make_site, stored_audit

pytestmark = pytest.mark.django_db

WORDS = "Summer sale 40% off all sourdough loaves"
OFFER = {IMAGE: reading("Summer sale 40% off", "all sourdough loaves")}
FILLER = [page(path=f"/about-{n}", copy=f"Page {n}") for n in range(8)]


def broken(path="/offers"):
    return page(use(""), path=path, copy=path)


def mended(path="/offers"):
    return page(use(WORDS), path=path, copy=path)


def statuses(audit, rule="text-not-in-alt"):
    return sorted(audit.findings.filter(rule=rule).values_list("status", flat=True))


@pytest.fixture
def site():
    site = make_site()
    assert statuses(stored_audit(site, [broken(), *FILLER], OFFER)) == ["new"]
    return site


def test_a_finding_stays_open_is_fixed_and_returns(site):
    story = [broken(), mended(), mended(), broken(), broken()]

    seen = [statuses(stored_audit(site, [one, *FILLER], OFFER)) for one in story]

    assert seen == [["open"], ["fixed"], [], ["returned"], ["open"]]


def test_another_alt_that_is_just_as_wrong_fixes_nothing(site):
    audit = stored_audit(site, [page(use("Our bakery"), path="/offers"), *FILLER], OFFER)

    assert statuses(audit) == ["open"]


@pytest.mark.parametrize(
    ("reason", "status"),
    [
        (Reason.GONE, "fixed"),
        (Reason.BLOCKED, "not-rechecked"),
        (Reason.SERVER_ERROR, "not-rechecked"),
        (Reason.REDIRECTED, "not-rechecked"),
        (Reason.EXCLUDED, "not-rechecked"),
    ],
)
def test_only_a_page_that_is_gone_closes_its_findings_unread(site, reason, status):
    audit = stored_audit(site, FILLER, events=[PageSkipped(f"{SITE}/offers", reason, "No.")])

    assert statuses(audit) == [status]


def test_a_finding_that_was_not_rechecked_can_be_fixed_later(site):
    stored_audit(site, FILLER)
    stored_audit(site, FILLER)

    assert statuses(stored_audit(site, [mended(), *FILLER], OFFER)) == ["fixed"]


def test_a_move_to_www_does_not_strand_a_fix(site):
    moved = Page(url="https://www.bakery.example/offers/", images=(use(WORDS),))

    assert statuses(stored_audit(site, [moved, *FILLER], OFFER)) == ["fixed"]


def test_a_crawl_that_hit_its_cap_fixes_nothing(site):
    capped = [PageSkipped(f"{SITE}/more", Reason.LIMIT, "Past the cap.")]

    audit = stored_audit(site, [mended(), *FILLER], OFFER, events=capped)

    assert (audit.extent, statuses(audit)) == ("cut-short", ["not-rechecked"])


def test_a_maintenance_notice_at_every_address_is_not_a_clean_site(site):
    paths = ["/offers", *(f"/about-{n}" for n in range(8))]

    audit = stored_audit(site, [page(path=path, copy="Back soon") for path in paths])

    assert statuses(audit) == ["not-rechecked"]
    assert (audit.complete, audit.accessibility) == (False, None)


def test_an_unread_image_fixes_nothing(site):
    others = {f"{SITE}/photo-{n}.png": reading(width=100 + n) for n in range(8)}
    gallery = page(*(use("A loaf", url=url) for url in others), path="/gallery")
    unread = [ImageSkipped(IMAGE, Reason.UNREACHABLE, "No answer.")]

    audit = stored_audit(site, [mended(), gallery, *FILLER], others, events=unread)

    assert (audit.extent, statuses(audit)) == ("with-gaps", ["not-rechecked"])


def test_a_reduced_reading_gets_no_score_and_closes_nothing(site):
    audit = stored_audit(site, [mended(), *FILLER], OFFER, engine="tesseract")

    assert statuses(audit) == ["not-rechecked"]
    assert (audit.reduced_reading, audit.accessibility) == (True, None)


def test_an_engine_that_reads_differently_fixes_nothing(site):
    same_bytes = [ImageFetched(IMAGE, None, Delivery(), Validators())]

    first, second = (
        stored_audit(site, [broken(), *FILLER], {IMAGE: reading()}, events=same_bytes, engine="new")
        for _ in range(2)
    )

    assert (statuses(first), statuses(second)) == (["not-rechecked"], [])


def test_switching_a_rule_off_fixes_nothing(site):
    site.disabled_rules = ["text-not-in-alt"]
    site.save()

    assert statuses(stored_audit(site, [broken(), *FILLER], OFFER)) == ["not-rechecked"]


def test_a_page_that_was_missed_keeps_its_finding_from_closing():
    site = make_site()
    missed = [PageSkipped(f"{SITE}/b", Reason.SERVER_ERROR, "It answered 500.")]
    stored_audit(site, [broken("/a"), broken("/b"), *FILLER], OFFER)
    stored_audit(site, [broken("/a"), *FILLER], OFFER, events=missed)

    audit = stored_audit(site, [mended("/a"), *FILLER], OFFER, events=missed)

    assert statuses(audit) == ["not-rechecked"]


def test_a_dismissal_lasts_until_the_images_words_change(site):
    finding = site.current_audit.findings.get(rule="text-not-in-alt")
    finding.track.decision, finding.track.dismissed_fingerprint = "dismissed", finding.fingerprint
    finding.track.save()
    other_offer = {IMAGE: reading("Winter sale 30% off", "all sourdough loaves")}

    same = stored_audit(site, [broken(), *FILLER], OFFER)
    changed = stored_audit(site, [broken(), *FILLER], other_offer)

    assert same.findings.get(rule="text-not-in-alt").dismissed
    assert not changed.findings.get(rule="text-not-in-alt").dismissed


def test_a_stale_alt_stays_raised_until_the_alt_changes():
    site = make_site()
    winter = {IMAGE: reading("Winter deal 30% off", "all sourdough loaves")}
    updated = page(use("Winter deal 30% off all sourdough loaves"), path="/offers")
    stored_audit(site, [mended()], OFFER)

    seen = [stored_audit(site, [one], winter) for one in (mended(), mended(), updated)]

    assert [statuses(audit, "stale-alt") for audit in seen] == [["new"], ["open"], ["fixed"]]


def test_a_corrected_role_sticks_and_needs_no_crawl(site):
    Correction.objects.create(
        site=site, digest=site.current_audit.files.get().image_id, role="scene"
    )

    judge_again(site)

    assert statuses(site.current_audit) == []
    assert statuses(stored_audit(site, [broken(), *FILLER], OFFER)) == []


def test_judging_again_quotes_a_corrected_reading_and_keeps_the_findings_id(site):
    before = site.current_audit.findings.get(rule="text-not-in-alt")
    text = "Summer sale 45% off\nall sourdough loaves"
    Correction.objects.create(site=site, digest=before.file.image_id, text=text)

    judge_again(site)

    after = site.current_audit.findings.get(rule="text-not-in-alt")
    assert (after.pk, after.status, after.places.count()) == (before.pk, "new", 1)
    assert "45%" in after.message


def test_an_image_in_a_script_that_was_not_read_is_noted_once():
    site = make_site()
    stored_audit(site, [broken()], {IMAGE: reading(unread=(rectangle(20, 20, 400, 40),))})

    judge_again(site)

    site.current_audit.refresh_from_db()
    [notice] = site.current_audit.notices
    assert notice["text"].startswith("The text in 1 image could not be read.")
