"""Audits: starting, watching and cancelling them, what they covered, and their exports."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from pydantic import AwareDatetime

from auditor import access, exporting, tasks
from auditor.api.common import Pending, paged, pending
from auditor.models import Audit, ImageFile, Page
from auditor.models.work import State
from auditor.pipeline.progress import Progress, progress_of
from auditor.pipeline.starting import stop
from auditor.reports import caveats
from auditor.reports.formats import FORMATS

router = Router(tags=["Audits"])


class Results(Schema):
    complete: bool = Field(description="Whether every page and image was checked.")
    extent: str = Field(description=", ".join(Audit.Extent.values))
    reduced_reading: bool
    accessibility: int | None
    crawlability: int | None
    unscored_because: str
    high_count: int
    medium_count: int
    low_count: int
    review_count: int
    new_high_count: int
    fixed_count: int
    not_rechecked_count: int


class AuditOut(Schema):
    id: int
    site_id: int
    state: str = Field(description="waiting, running, done, failed or cancelled")
    stage: str = Field(description=", ".join(Audit.Stage.values))
    error: str = Field(description="Why it failed.")
    created_at: AwareDatetime
    finished_at: AwareDatetime | None
    scheduled: bool
    recheck: bool = Field(description="It fetched a few pages, and took the rest over.")
    cleared_at: AwareDatetime | None = Field(
        description="When its pages and findings were deleted."
    )
    results: Results | None = Field(description="Null unless it is done.")

    @staticmethod
    def resolve_results(audit: Audit) -> Audit | None:
        return audit if audit.state == State.DONE else None


class ProgressOut(Schema):
    pages_done: int
    pages_known: int
    images_done: int
    images_known: int


class AuditWithProgress(AuditOut):
    progress: ProgressOut

    @staticmethod
    def resolve_progress(audit: Audit) -> Progress:
        return progress_of(audit)


class Unread(Schema):
    label: str
    count: int
    example: str
    is_gap: bool = Field(description="Something that visitors see may have gone unchecked.")


class Coverage(Schema):
    complete: bool
    extent: str
    reduced_reading: bool
    pages_read: int
    pages_skipped: int
    images_read: int
    images_from_cache: int
    images_unread: int
    notices: list[str]
    skipped_pages: list[Unread]
    unread_images: list[Unread]

    @staticmethod
    def resolve_notices(audit: Audit) -> list[str]:
        return [notice["text"] for notice in audit.notices]

    @staticmethod
    def resolve_skipped_pages(audit: Audit) -> list[caveats.Unread]:
        return caveats.unread_pages(audit)

    @staticmethod
    def resolve_unread_images(audit: Audit) -> list[caveats.Unread]:
        return caveats.unread_images(audit)


class Fetched(Schema):
    url: str
    reason: str = Field(description="Why it was not read; empty if it was.")
    detail: str


class PageOut(Fetched):
    title: str
    rendered: bool
    image_count: int


class ImageOut(Fetched):
    text: str
    role: str


@router.get("/sites/{int:site_id}/audits", response=list[AuditOut], url_name="audits")
@paged
def list_audits(request: HttpRequest, site_id: int) -> QuerySet[Audit]:
    """Newest first."""
    audits = access.site_or_404(request.user, site_id).audits
    return audits.defer("checkpoint", "replaced_images").order_by("-pk")


@router.post("/sites/{int:site_id}/audits", response={202: AuditWithProgress}, url_name="audits")
def start_audit(request: HttpRequest, site_id: int) -> Audit:
    """If the site has one waiting or running, that one is returned."""
    return tasks.start_audit(access.site_or_404(request.user, site_id, change=True))


@router.get("/audits/{int:audit_id}", response=AuditWithProgress, url_name="audit")
def get_audit(request: HttpRequest, audit_id: int) -> Audit:
    """Poll this until `state` is done, failed or cancelled."""
    return access.audit_or_404(request.user, audit_id, cleared=True)


@router.post("/audits/{int:audit_id}/cancel", response=AuditWithProgress, url_name="cancel-audit")
def cancel_audit(request: HttpRequest, audit_id: int) -> Audit:
    if not stop(access.audit_or_404(request.user, audit_id, change=True), State.CANCELLED):
        raise HttpError(409, "The audit has already ended.")
    return access.audit_or_404(request.user, audit_id)


@router.get("/audits/{int:audit_id}/coverage", response=Coverage, url_name="coverage")
def get_coverage(request: HttpRequest, audit_id: int) -> Audit:
    """What was read, and what was not, by reason."""
    return _kept_audit(request, audit_id)


@router.get("/audits/{int:audit_id}/pages", response=list[PageOut], url_name="pages")
@paged
def list_pages(request: HttpRequest, audit_id: int, read: bool | None = None) -> QuerySet[Page]:
    pages = _kept_audit(request, audit_id).pages
    return _narrowed(pages.only("audit", *PageOut.model_fields), read)


@router.get("/audits/{int:audit_id}/images", response=list[ImageOut], url_name="images")
@paged
def list_images(
    request: HttpRequest, audit_id: int, read: bool | None = None
) -> QuerySet[ImageFile]:
    """The site's images and their text, with people's corrections."""
    files = finished_audit(request, audit_id).files.of_site()
    return _narrowed(files.only("audit", *ImageOut.model_fields), read)


@router.get(
    "/audits/{int:audit_id}/exports/{slug:extension}",
    response={200: None, 202: Pending},
    url_name="export",
    description=f"The file, as {', '.join(FORMATS)}. While a worker makes it, the answer is 202.",
)
def export_audit(request: HttpRequest, audit_id: int, extension: str) -> HttpResponseBase:
    audit = finished_audit(request, audit_id)
    if extension not in FORMATS:
        raise HttpError(404, f"There is no such format. Ask for one of {', '.join(FORMATS)}.")
    made = exporting.download(audit, extension)
    if made.error:
        raise HttpError(503, made.error)
    if not made.file:
        return pending(request, request.path)
    return FileResponse(
        made.file, as_attachment=True, filename=made.filename, content_type=made.content_type
    )


def finished_audit(request: HttpRequest, audit_id: int) -> Audit:
    """An empty list from an audit that failed or is still running would look like a clean site."""
    audit = _kept_audit(request, audit_id)
    if audit.state != State.DONE:
        raise HttpError(409, f"The audit has no results: its state is {audit.state}. {audit.error}")
    return audit


def _kept_audit(request: HttpRequest, audit_id: int) -> Audit:
    audit = access.audit_or_404(request.user, audit_id, cleared=True)
    if audit.cleared_at:
        raise HttpError(410, "Only the scores and counts of this audit are still kept.")
    return audit


def _narrowed(rows: QuerySet[Any], read: bool | None) -> QuerySet[Any]:
    if read is not None:
        rows = rows.filter(reason="") if read else rows.filter(reason__gt="")
    return rows.order_by("pk")
