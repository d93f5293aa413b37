"""Deciding what became of a finding that an audit did not raise again.

A client is told "fixed" only on evidence: every page of the finding was checked again or is gone.
"""

from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

from auditor.models import Audit, Finding, ImageUse, Page, Place
from auditor.models.findings import Status
from auditor.pipeline.coverage import NO_IMAGE_MISSED
from auditor.rules.evidence import SiteEvidence
from auditor.rules.recheck import Recheck
from crawler.events import Reason

JUDGED_DIFFERENTLY = (
    "The reading or the settings have changed, and the image and its name have not."
)
PAGES_KEPT_OPEN = 2000


class _EarlierPlace(NamedTuple):
    use: int
    page: str
    rendered: bool
    name: str


class _PageNow(NamedTuple):
    pk: int
    reason: str
    detail: str


class Closer:
    def __init__(self, audit: Audit, seen: SiteEvidence, closes_nothing_because: str) -> None:
        self._audit, self._seen = audit, seen
        self._closes_nothing_because = closes_nothing_because
        self._recheck = lru_cache(PAGES_KEPT_OPEN)(self._open_page)

    def close(self, finding: Finding, *, same_basis: bool) -> tuple[Status, str] | None:
        """Its status and the reason for it, or None when it is to be dropped from the lists."""
        if doubt := self._closes_nothing_because or self._doubt(finding):
            return Status.NOT_RECHECKED, doubt
        if same_basis or not self._stands_unchanged(finding):
            return Status.FIXED, ""
        # It is no longer a finding, but nobody fixed it. That is said once.
        if finding.status_detail == JUDGED_DIFFERENTLY:
            return None
        return Status.NOT_RECHECKED, JUDGED_DIFFERENTLY

    def pages_of(self, finding: Finding) -> set[str]:
        return {place.page for place in self._places[finding.pk]}

    def uses_out_of_sight(self, finding: Finding) -> list[int]:
        """Its places on pages that this audit missed, which must be seen before it can close."""
        if self._seen.whole_site:
            return []
        return [
            place.use
            for place in self._places[finding.pk]
            if (page := self._page_now(place.page)) is None or page.reason not in ("", Reason.GONE)
        ]

    def _doubt(self, finding: Finding) -> str:
        if finding.rule in self._seen.settings.disabled:
            return "Its rule is switched off."
        if self._audit.recheck:
            pages = self.pages_of(finding)
            if not pages or not pages.issubset(self._audit.rechecked):
                return finding.status_detail or "The recheck did not cover all of it."
        for place in self._places[finding.pk]:
            page = self._page_now(place.page)
            if page is None:
                return f"{place.page} was not reached."
            if page.reason == Reason.GONE:
                continue
            if page.reason:
                return f"{place.page} was not read. {page.detail}"
            # Under "auto", a page goes unrendered only when a browser would find nothing more.
            was_rendered = place.rendered and self._audit.options["render"] != "auto"
            recheck = self._recheck(page.pk)
            if not recheck.could_check(finding.rule, finding.task, was_rendered=was_rendered):
                return f"The rule could not be applied on {place.page}. {page.detail}".strip()
            if recheck.left_unmeasured(finding.rule, finding.task) and _was_measured(place):
                return f"The image's size on {place.page} was not measured this time."
            if not recheck.shows(finding.task) and self._has_new_unread_image(page, place):
                return f"An image on {place.page} was not read, and may be the same one."
        return ""

    def _has_new_unread_image(self, page: _PageNow, place: _EarlierPlace) -> bool:
        if not (unread := self._unread_on.get(page.pk)):
            return False
        then = ImageUse.objects.filter(page__uses=place.use).values_list("file__url", flat=True)
        return not unread.issubset(then)

    def _stands_unchanged(self, finding: Finding) -> bool:
        if finding.file is None:
            return False
        before = {(place.page, place.name) for place in self._places[finding.pk]}
        same_bytes = ImageUse.objects.filter(
            file__audit=self._audit, file__image=finding.file.image_id
        )
        return not before.isdisjoint(same_bytes.values_list("page__url", "name"))

    def _page_now(self, url: str) -> _PageNow | None:
        page = self._pages.get(url)
        if page is None or page.reason == Reason.REDIRECTED:
            # Any other redirect may lead to a sign-in or a maintenance page, and proves nothing.
            return self._read_pages_loosely.get(_loosely(url), page)
        return page

    def _open_page(self, pk: int) -> Recheck:
        return Recheck(self._seen, Page.objects.get(pk=pk).record())

    @cached_property
    def _pages(self) -> dict[str, _PageNow]:
        rows = self._audit.pages.values_list("url", "pk", "reason", "detail")
        return {row[0]: _PageNow(*row[1:]) for row in rows}

    @cached_property
    def _read_pages_loosely(self) -> dict[str, _PageNow]:
        return {_loosely(url): page for url, page in self._pages.items() if not page.reason}

    @cached_property
    def _unread_on(self) -> dict[int, set[str]]:
        files = self._audit.files.exclude(reason__in=("", *NO_IMAGE_MISSED))
        unread = defaultdict(set)
        for page, url in ImageUse.objects.filter(file__in=files).values_list("page", "file__url"):
            unread[page].add(url)
        return unread

    @cached_property
    def _places(self) -> dict[int, list[_EarlierPlace]]:
        rows = Place.objects.filter(finding__audit=self._audit.previous_id).values_list(
            "finding", "use", "use__page__url", "use__page__rendered", "use__name"
        )
        places = defaultdict(list)
        for row in rows.iterator():
            places[row[0]].append(_EarlierPlace(*row[1:]))
        return places


def _was_measured(place: _EarlierPlace) -> bool:
    use = ImageUse.objects.select_related("page").get(pk=place.use).record()
    return bool(use.desktop_size or use.phone_size)


def _loosely(url: str) -> str:
    """The same after a move to https, to or from www, or to a closing slash."""
    return url.partition("://")[2].removeprefix("www.").rstrip("/")
