"""A site's settings, one form a page."""

from copy import copy
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from auditor import access
from auditor.pipeline.deleting import delete_site
from auditor.pipeline.schedules import set_schedule, timetable_of
from auditor.rejudging import judge_soon
from auditor.views import site_forms
from auditor.views.deleting import Confirmation
from auditor.views.rendering import posted


def edit(
    request: HttpRequest, site_id: int, kind: type[site_forms.SiteForm], template: str, judged: bool
) -> HttpResponse:
    site = access.site_or_404(request.user, site_id, change=True)
    # The form writes into its own copy, so that the heading never shows a refused value.
    form = kind(copy(site), posted(request))
    if not form.is_valid():
        return render(request, f"sites/{template}.html", {"site": site, "form": form})
    form.save()
    set_schedule(form.site, timetable_of(site))  # the time zone may follow the country
    if not (judged and site.current_audit):
        messages.success(request, "Saved. It applies from the next audit.")
    elif judge_soon(site):
        messages.success(request, "Saved, and the findings were judged again.")
    else:
        messages.success(request, "Saved.")
    return redirect(request.path)


def delete(request: HttpRequest, site_id: int) -> HttpResponse:
    site = access.site_or_404(access.administrator_or_404(request.user), site_id)
    form = Confirmation(site, posted(request))
    if not form.is_valid():
        return render(request, "sites/delete.html", {"site": site, "form": form})
    delete_site(site)
    messages.success(request, f"Deleted {site}.")
    return redirect("client", site.client_id)


def _page(
    name: str, route: str, kind: type[site_forms.SiteForm], template: str, *, judged: bool = False
) -> URLPattern:
    view = partial(edit, kind=kind, template=template, judged=judged)
    return path(f"sites/<int:site_id>/settings/{route}", view, name=name)


urlpatterns = [
    _page("site-settings", "", site_forms.BusinessForm, "settings", judged=True),
    _page("site-crawl", "crawl/", site_forms.CrawlForm, "settings"),
    _page("site-access", "access/", site_forms.AccessForm, "access"),
    _page("site-rules", "rules/", site_forms.RulesForm, "rules", judged=True),
    path("sites/<int:site_id>/delete/", delete, name="delete-site"),
]
