"""Rechecks: audits that fetch a few pages, and take the rest over from the current audit."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from auditor.models import Audit, Finding, ImageFile, ImageUse, Page, ProfileItem, Site
from auditor.models.bulk import batches, insert_rows
from auditor.models.work import Lease
from auditor.pipeline.coverage import NO_IMAGE_MISSED
from auditor.pipeline.starting import queue_audit
from crawler.events import Reason

MOST_PAGES = 200


class RecheckRefused(Exception):
    """The message is the one-line cause."""


def pages_of(finding: Finding) -> list[str]:
    """At most one more than a recheck takes."""
    urls = finding.places.values_list("use__page__url", flat=True)
    return list(urls.order_by("use__page__url").distinct()[: MOST_PAGES + 1])


def queue_recheck(site: Site, urls: Iterable[str]) -> Audit:
    base, wanted = site.current_audit, sorted(set(urls))
    if base is None:
        raise RecheckRefused("The site has no audit to recheck yet.")
    if not wanted:
        raise RecheckRefused("It is on no page of the site, so only a full audit can check it.")
    if len(wanted) > MOST_PAGES:
        raise RecheckRefused(f"A recheck takes {MOST_PAGES} pages at most: run a full audit.")
    if base.version != version("altspot"):
        raise RecheckRefused("The current audit is from another version: run a full audit.")
    known = Page.objects.filter(url__in=wanted).values_list("url", flat=True)
    if set(wanted) - {*known.filter(audit=base), *known.filter(uses__places__finding__audit=base)}:
        raise RecheckRefused("The current audit does not have that page: run a full audit.")
    only = [*wanted, *_witness(base, wanted)]
    audit = queue_audit(
        site,
        rechecked=wanted,
        only=only,
        render=base.options["render"],
        max_pages=max(site.max_pages, len(only)),
    )
    if audit.recheck and audit.rechecked != wanted:
        raise RecheckRefused("Another recheck of this site is under way: try again when it ends.")
    return audit


def take_over(audit: Audit, lease: Lease) -> None:
    """Makes the recheck a whole audit. Safe to run again after an interruption."""
    base = Audit.objects.get(pk=Site.objects.get(pk=audit.site_id).current_audit_id or 0)
    missed = _missed(audit, base)
    if missed.keys() >= set(audit.rechecked):
        raise RecheckRefused(next(iter(missed.values())))
    audit.rechecked = [url for url in audit.rechecked if url not in missed]
    audit.notices = _notices(audit, base, missed)
    with lease.writing(rechecked=audit.rechecked, notices=audit.notices):
        audit.syncs.all().delete()
        for batch in batches(
            audit.pages.exclude(url__in=audit.rechecked).values_list("pk", flat=True)
        ):
            Page.objects.filter(pk__in=batch).only("pk").delete()
        for batch in batches(audit.files.filter(uses=None).values_list("pk", flat=True)):
            ImageFile.objects.filter(pk__in=batch).only("pk").delete()

    kept = base.pages.exclude(url__in=audit.rechecked)
    uses = ImageUse.objects.filter(page__in=kept.values("pk"))
    file_ids = _take_files(audit, base, uses, lease)
    for batch in batches(kept.order_by("pk").values_list("pk", flat=True), 100):
        of_batch = ImageUse.objects.filter(page__in=batch).order_by("pk")
        rows = of_batch.values_list("page", "position", "file", "placement", "name")
        with lease.writing():
            page_ids = _copy(Page.objects.filter(pk__in=batch), audit_id=audit.pk)
            insert_rows(
                ImageUse,
                ("page_id", "position", "file_id", "placement", "name"),
                ((page_ids[page], at, file_ids.get(file), *rest) for page, at, file, *rest in rows),
            )
    with lease.writing():
        # The copies keep their dates, so Google's content is purged from them on the same day.
        for old, new in _copy(base.syncs.all(), audit_id=audit.pk).items():
            items = list(ProfileItem.objects.filter(sync=old).order_by("pk"))
            for item in items:
                item.pk, item.sync_id, item.file_id = None, new, file_ids.get(item.file_id or 0)
            ProfileItem.objects.bulk_create(items)


def _witness(base: Audit, wanted: list[str]) -> list[str]:
    """One page more, to tell a mended page from a notice that every address now gives."""
    read = base.pages.filter(reason="", detail="")
    alike = read.filter(url__in=wanted).values("content_digest")
    others = read.exclude(content_digest__in=alike).exclude(url__in=wanted)
    return list(others.order_by("pk").values_list("url", flat=True)[:1])


def _missed(audit: Audit, base: Audit) -> dict[str, str]:
    """Why each page that cannot stand in for its earlier reading cannot."""
    fetched = audit.pages.filter(url__in=audit.options["only"])
    pages = {page.url: page for page in fetched.only("url", "reason", "detail", "content_digest")}
    witnesses = [page for url, page in pages.items() if url not in audit.rechecked]
    lost = audit.files.exclude(reason__in=("", *NO_IMAGE_MISSED)).exclude(
        url__in=base.files.exclude(reason__in=("", *NO_IMAGE_MISSED)).values("url")
    )
    lost_on = dict(ImageUse.objects.filter(file__in=lost).values_list("page__url", "file__detail"))
    weaker = not base.reduced_reading and audit.files.filter(reading__reduced=True).exists()
    missed = {}
    for url in audit.rechecked:
        page = pages.get(url)
        if page is None:
            missed[url] = f"{url} was not reached."
        elif page.reason != Reason.GONE and (page.reason or page.detail):
            missed[url] = f"{url} was not read in full. {page.detail}".strip()
        elif any(
            (other.reason, other.content_digest) == (page.reason, page.content_digest)
            for other in witnesses
        ):
            missed[url] = (
                f"{url} gave the same answer as another page, as a site that is down does."
            )
        elif url in lost_on:
            missed[url] = f"An image on {url} was not read. {lost_on[url]}"
        elif weaker:
            missed[url] = "The text models were not available."
    return missed


def _notices(audit: Audit, base: Audit, missed: dict[str, str]) -> list[dict[str, Any]]:
    count = len(audit.rechecked)
    texts = [
        f"This is a recheck of {count} page{pluralize(count)}. "
        "The rest of the site is as it was last audited."
    ]
    if missed:
        texts.append(f"{len(missed)} more could not be rechecked. {next(iter(missed.values()))}")
    return [
        *({"text": text, "leaves_gap": False, "recheck": True} for text in texts),
        *(notice for notice in base.notices if "recheck" not in notice),
    ]


def _take_files(
    audit: Audit, base: Audit, uses: QuerySet[ImageUse], lease: Lease
) -> dict[int, int]:
    """For each file of `base` that is still in use, its counterpart in `audit`."""
    fresh = dict(audit.files.values_list("url", "pk"))
    in_use = set(uses.values_list("file", flat=True).distinct())
    file_ids, stale = {}, []
    for pk, url, on_profile in base.files.order_by("pk").values_list("pk", "url", "on_profile"):
        if url in fresh:
            file_ids[pk] = fresh[url]
        elif on_profile or pk in in_use:
            stale.append(pk)
    for batch in batches(stale):
        with lease.writing():
            file_ids |= _copy(ImageFile.objects.filter(pk__in=batch), audit_id=audit.pk)
    return file_ids


def _copy(rows: QuerySet, *, audit_id: int) -> dict[int, int]:
    """The copies' keys, by those of the originals."""
    copies = {row.pk: row for row in rows.order_by("pk")}
    for row in copies.values():
        row.pk, row.audit_id = None, audit_id
    rows.model.objects.bulk_create(copies.values())
    return {original: row.pk for original, row in copies.items()}
