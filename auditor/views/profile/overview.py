"""A site's Business Profile tab."""

from itertools import groupby
from operator import attrgetter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from auditor import access, outlines
from auditor.models import Finding, ImageFile, Location, Site
from auditor.reports.profile import LocationReport, PhotoReport, profile_section
from auditor.views.rendering import paginate, typed

TILES_A_PAGE, FINDINGS_SHOWN = 36, 5


@require_safe
def overview(request: HttpRequest, site_id: int) -> HttpResponse:
    site = access.site_or_404(request.user, site_id)
    locations = list(site.locations.select_related("connection").order_by("pk"))
    asked = [one for one in locations if str(one.pk) == typed(request, "location")]
    location = next(iter(asked or locations), None)
    context: dict[str, Any] = {
        "site": site,
        "locations": locations,
        "location": location,
        "upload": site.uploads.order_by("pk").last(),
    }
    if location:
        reports = profile_section(site.current_audit, location.pk) if site.current_audit else []
        audited = sum(not photo.from_google for report in reports for photo in report.photos)
        context["unaudited"] = max(0, location.uploads.count() - audited)
        if reports:
            context |= _report(request, site, location, reports[0])
    return render(request, "profile/overview.html", context)


def _report(
    request: HttpRequest, site: Site, location: Location, report: LocationReport
) -> dict[str, Any]:
    by_category = {
        label: list(photos) for label, photos in groupby(report.photos, attrgetter("category"))
    }
    category = typed(request, "category")
    page = paginate(request, by_category.get(category, report.photos), TILES_A_PAGE)
    files = ImageFile.objects.select_related("reading").defer("reading__packed_characters")
    shown = files.in_bulk([photo.file_id for photo in page if photo.digest])
    findings = Finding.objects.standing().filter(
        audit=site.current_audit, profile_item__sync__location=location
    )
    file_of = {photo.task: photo.file_id for photo in report.photos}
    return {
        "report": report,
        "findings": findings.ranked()[:FINDINGS_SHOWN],
        "finding_count": sum(photo.findings for photo in report.photos),
        "unstated": [(one, file_of.get(one.tasks[0])) for one in report.unstated],
        "categories": [(label, len(photos)) for label, photos in by_category.items()],
        "category": category if category in by_category else "",
        "page": page,
        "groups": [
            (label, [_tile(photo, shown.get(photo.file_id)) for photo in photos])
            for label, photos in groupby(page, attrgetter("category"))
        ],
    }


def _tile(photo: PhotoReport, file: ImageFile | None) -> dict[str, Any]:
    reading = outlines.reading_as_judged(file) if file else None
    return {"photo": photo, "outlines": reading and outlines.outline(reading)}


urlpatterns = [path("sites/<int:site_id>/profile/", overview, name="profile")]
