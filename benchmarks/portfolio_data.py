"""A made-up agency of any size, written straight into the database."""

import random
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from auditor.models import (
    Audit,
    Client,
    Finding,
    Image,
    ImageFile,
    ImageUse,
    Page,
    Place,
    Reading,
    Site,
    Track,
)
from auditor.models.bulk import insert_rows
from auditor.models.work import State
from auditor.pipeline.tally import tally
from auditor.rules.catalogue import RULES
from crawler import records
from tests.rules.builders import reading, use
from tests.support.audits import banner

USES_A_PAGE = 20
EARLIER_AUDITS = 26  # half a year of weekly ones, which keep only their totals
LARGEST_SHARE = 0.25
PICTURES = 50  # distinct stored files, which all the addresses share
WORDS = ("summer", "sale", "menu", "fresh", "bread", "open", "daily", "offer", "free", "delivery")


@transaction.atomic
def fill(clients: int, uses: int, findings: int) -> Audit:
    """Returns the current audit of the largest site."""
    chance = random.Random(0)
    texts = [" ".join(chance.sample(WORDS, 5)) for _ in range(PICTURES)]
    images = Image.objects.bulk_create(Image.written(banner(text)) for text in texts)
    readings = [Reading(image=image) for image in images]
    for one, text in zip(readings, texts, strict=True):
        one.keep(reading(text))
    shares = [LARGEST_SHARE] + [(1 - LARGEST_SHARE) / (clients - 1)] * (clients - 1)
    audits = []
    for number, share in enumerate(shares):
        audit = _site(number, chance)
        files = _files(audit, max(round(findings * share), 1), readings)
        _pages(audit, max(round(uses * share / USES_A_PAGE), 1), files)
        _findings(audit, chance)
        audit.subjects = audit.images_read = len(files)
        audit.save()
        tally(audit)
        audits.append(audit)
    return audits[0]


def _site(number: int, chance: random.Random) -> Audit:
    client = Client.objects.create(name=f"Client {number}")
    site = Site.objects.create(client=client, url=f"https://client-{number}.example/")
    audit = None
    for weeks in range(EARLIER_AUDITS, -1, -1):
        when = timezone.now() - timedelta(weeks=weeks)
        audit = site.audits.create(
            state=State.DONE,
            extent=Audit.Extent.COMPLETE,
            previous=audit,
            created_at=when,
            finished_at=when,
            accessibility=chance.randint(40, 100),
            crawlability=chance.randint(40, 100),
            high_count=chance.randint(0, 30),
        )
    assert audit
    site.current_audit = site.latest_audit = audit
    site.save()
    return audit


def _files(audit: Audit, count: int, patterns: list[Reading]) -> list[ImageFile]:
    readings = Reading.objects.bulk_create(
        Reading(
            image_id=(pattern := patterns[number % len(patterns)]).image_id,
            engine=f"made-up-{audit.pk}-{number}",
            text=f"{pattern.text} 555 {number:04}",
            packed_words=pattern.packed_words,
            packed_characters=pattern.packed_characters,
        )
        for number in range(count)
    )
    return ImageFile.objects.bulk_create(
        ImageFile(
            audit=audit,
            url=(url := f"{audit.site.url}images/{number}.png"),
            asset=url,
            state=State.DONE,
            image_id=one.image_id,
            reading=one,
            text=one.text,
            role="graphic",
            role_confidence=1,
        )
        for number, one in enumerate(readings)
    )


def _pages(audit: Audit, count: int, files: list[ImageFile]) -> None:
    def shown_on(number: int) -> list[ImageFile]:
        """The first is on every page, as a logo is."""
        rest = range(number * (USES_A_PAGE - 1), (number + 1) * (USES_A_PAGE - 1))
        return [files[0], *(files[index % len(files)] for index in rest)]

    pages = [Page(audit=audit) for _ in range(count)]
    for number, page in enumerate(pages):
        images = tuple(use("Banner", url=file.url) for file in shown_on(number))
        copy = "\n".join([" ".join(WORDS)] * 40)
        url = f"{audit.site.url}pages/{number}"
        page.keep(records.Page(url=url, title=f"Page {number}", copy=copy, images=images))
    Page.objects.bulk_create(pages)
    audit.pages_read = count
    rows = (
        (page.pk, position, file.pk, "img", "Banner")
        for number, page in enumerate(pages)
        for position, file in enumerate(shown_on(number))
    )
    insert_rows(ImageUse, ("page_id", "position", "file_id", "placement", "name"), rows)


def _findings(audit: Audit, chance: random.Random) -> None:
    uses_of: dict[int, list[int]] = {}
    for file, use_id in ImageUse.objects.filter(page__audit=audit).values_list("file", "pk"):
        uses_of.setdefault(file, []).append(use_id)
    tracks = Track.objects.bulk_create(Track(site=audit.site, key=str(file)) for file in uses_of)
    rules = list(RULES.values())
    findings = Finding.objects.bulk_create(
        Finding(
            audit=audit,
            track=track,
            status=chance.choices(("open", "new", "fixed"), (8, 1, 1))[0],
            rule=(rule := chance.choice(rules)).id,
            outcome=chance.choices(("failed", "review"), (4, 1))[0],
            severity=rule.severity,
            rank=chance.random(),
            task=track.key,
            fingerprint=track.key,
            message=rule.summary,
            fix=rule.advice,
            file_id=file,
            use_id=uses[0],
            reach=len(uses),
        )
        for track, (file, uses) in zip(tracks, uses_of.items(), strict=True)
    )
    places = ((one.pk, use_id) for one in findings for use_id in uses_of[one.file_id])
    insert_rows(Place, ("finding_id", "use_id"), places)
