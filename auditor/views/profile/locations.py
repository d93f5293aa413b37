"""A site's locations: uploading their photos, typing their facts, and removing them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from auditor import access, uploading
from auditor.models import Location
from auditor.pipeline.profile.connections import remove_location
from auditor.rejudging import judge_soon
from auditor.views.profile.forms import FactsForm, UploadForm
from auditor.views.rendering import paginate, posted, typed


def upload(request: HttpRequest, site_id: int) -> HttpResponse:
    site = access.site_or_404(request.user, site_id, change=True)
    form = UploadForm(site, posted(request), request.FILES, typed(request, "location"))
    if not form.is_valid():
        return render(request, "profile/upload.html", {"site": site, "form": form})
    given = form.cleaned_data
    uploading.submit(
        site,
        form.named_files(),
        location=given.get("location"),
        replaces=given.get("replaces", False),
        starts_audit=given["starts_audit"],
    )
    return _to_tab(site.pk, given.get("location"))


@require_safe
def unpacking(request: HttpRequest, site_id: int) -> HttpResponse:
    site = access.site_or_404(request.user, site_id, change=True)
    if site.uploads.unfinished().exists():
        return HttpResponse(status=204)
    return HttpResponse(headers={"HX-Refresh": "true"})


def facts(request: HttpRequest, site_id: int, location_id: int | None = None) -> HttpResponse:
    site = access.site_or_404(request.user, site_id, change=True)
    is_new = location_id is None
    location = Location(site=site) if is_new else get_object_or_404(site.locations, pk=location_id)
    form = FactsForm(location, posted(request))
    if form.is_valid():
        if "withdraw" in request.POST and not is_new:
            site.locations.filter(pk=location.pk).update(typed={})
        else:
            form.save()
        is_audited = location.syncs.filter(audit=site.current_audit_id).exists()
        judged = ", and the findings were judged again" if is_audited and judge_soon(site) else ""
        messages.success(request, f"Saved{judged}.")
        return _to_tab(site.pk, location)
    uploads = [] if is_new else location.uploads.order_by("name", "pk")
    context = {"site": site, "location": location, "form": form, "page": paginate(request, uploads)}
    return render(request, "profile/location.html", context)


@require_POST
def remove_uploads(request: HttpRequest, site_id: int, location_id: int) -> HttpResponse:
    location = _location_or_404(request, site_id, location_id)
    ids = [one for one in request.POST.getlist("photo") if one.isdecimal() and len(one) < 18]
    count, _ = location.uploads.filter(pk__in=ids).delete()
    if count:
        said = f"Removed {count} photo{pluralize(count)}. The next audit closes what was found"
        messages.success(request, f"{said} on {pluralize(count, 'it,them')}.")
    else:
        messages.error(request, "Tick the photos to remove.")
    return redirect("location", site_id, location_id)


@require_POST
def remove(request: HttpRequest, site_id: int, location_id: int) -> HttpResponse:
    location = _location_or_404(request, site_id, location_id)
    site = location.site
    remove_location(location)
    if site.current_audit_id:
        judge_soon(site)
    messages.success(request, "The location was removed.")
    return redirect("profile", site_id)


def _location_or_404(request: HttpRequest, site_id: int, location_id: int) -> Location:
    site = access.site_or_404(request.user, site_id, change=True)
    return get_object_or_404(site.locations, pk=location_id)


def _to_tab(site_id: int, location: Location | None) -> HttpResponse:
    query = {"location": location.pk} if location else None
    return redirect(reverse("profile", args=[site_id], query=query))


_PROFILE = "sites/<int:site_id>/profile"
_LOCATION = f"{_PROFILE}/locations/<int:location_id>"
urlpatterns = [
    path(f"{_PROFILE}/upload/", upload, name="profile-upload"),
    path(f"{_PROFILE}/unpacking/", unpacking, name="profile-unpacking"),
    path(f"{_PROFILE}/locations/add/", facts, name="add-location"),
    path(f"{_LOCATION}/", facts, name="location"),
    path(f"{_LOCATION}/remove-photos/", remove_uploads, name="remove-uploads"),
    path(f"{_LOCATION}/remove/", remove, name="remove-location"),
]
