"""Connecting with Google, and linking its locations to sites."""

import secrets
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path, reverse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST, require_safe

from auditor import access, links
from auditor.models import GoogleConnection, Location, Site, User
from auditor.pipeline.profile import connections
from auditor.rules.survey import host_of
from auditor.views.rendering import paginate, typed
from crawler.profile.records import Listing, ProfileError

PENDING = "google_consent"
LOCATIONS_A_PAGE = 25
PERMISSIONS = "https://myaccount.google.com/permissions"


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    rows = connections.usable_by(access.staff_or_404(request.user))
    context = {
        "connections": rows.annotate(linked=Count("locations")).prefetch_related("people"),
        "is_set_up": connections.is_set_up(),
        "redirect_uri": _redirect_uri(request),
    }
    return render(request, "profile/google.html", context)


@require_safe
def connect(request: HttpRequest) -> HttpResponse:
    """A link and not a form, whose redirect the content security policy would stop."""
    access.staff_or_404(request.user)
    pending = {"state": secrets.token_urlsafe(32), "verifier": secrets.token_urlsafe(48)}
    try:
        address = connections.google_app().consent_address(_redirect_uri(request), **pending)
    except ProfileError as error:
        return _failed(request, str(error))
    request.session[PENDING] = pending
    return redirect(address)


@require_safe
def callback(request: HttpRequest) -> HttpResponse:
    person = access.staff_or_404(request.user)
    pending = request.session.pop(PENDING, None)
    if not (pending and constant_time_compare(pending["state"], request.GET.get("state", ""))):
        return _failed(request, "That answer is not for a request from this browser. Try again.")
    if not (code := request.GET.get("code")):
        return _failed(request, "Google did not grant access, so nothing was connected.")
    try:
        connection = connections.connect(person, code, _redirect_uri(request), pending["verifier"])
    except ProfileError as error:
        return _failed(request, str(error))
    messages.success(request, "Connected with Google.")
    return redirect("google-locations", connection.pk)


def locations(request: HttpRequest, connection_id: int) -> HttpResponse:
    """Asks Google each time, so that no list of other people's businesses is stored."""
    person = access.staff_or_404(request.user)
    connection = get_object_or_404(connections.usable_by(person), pk=connection_id)
    context: dict[str, Any] = {"connection": connection, "search": typed(request)}
    try:
        with connections.session(connection, connections.SHORT_PAUSES) as google:
            context["accounts"] = accounts = google.accounts()
            if (known := connections.identified(connection, accounts)).pk != connection_id:
                return redirect("google-locations", known.pk)
            asked = [one for one in accounts if one.name == typed(request, "account")]
            context["account"] = account = next(iter(asked or accounts), None)
            listings = google.locations(account.name) if account else {}
    except ProfileError as error:
        return render(request, "profile/link.html", context | {"problem": str(error)})
    sites = list(access.sites(person, change=True).order_by("client__name", "url"))
    if request.method == "POST" and account:
        return _link(request, connection, account.name, listings, sites)
    return render(request, "profile/link.html", context | _choices(request, listings, sites))


@require_POST
def disconnect(request: HttpRequest, connection_id: int) -> HttpResponse:
    person = access.staff_or_404(request.user)
    connection = get_object_or_404(connections.usable_by(person), pk=connection_id)
    if _serves_others(connection, person):
        return _failed(request, "Other people's clients use this connection: ask an administrator.")
    if cause := connections.disconnect(connection):
        messages.warning(
            request,
            "The token and Google's content were removed here, but the token was not revoked. "
            f"{cause} Remove the app's access at {PERMISSIONS}.",
        )
    else:
        messages.success(
            request, "Disconnected: the token is revoked and Google's content removed."
        )
    return redirect("google")


def _choices(
    request: HttpRequest, listings: dict[str, Listing], sites: list[Site]
) -> dict[str, Any]:
    search = typed(request).casefold()
    found = [
        (name, listing)
        for name, listing in listings.items()
        if search in f"{listing.name} {listing.address} {listing.website}".casefold()
    ]
    page = paginate(request, found, LOCATIONS_A_PAGE)
    linked = Location.objects.exclude(connection=None).filter(google_name__in=dict(page))
    site_of = dict(linked.values_list("google_name", "site"))
    by_host = {host_of(site.url): site.pk for site in reversed(sites)}
    within_reach = {site.pk for site in sites}
    rows = [
        {
            "name": name,
            "listing": listing,
            "linked": site_of.get(name),
            "out_of_reach": name in site_of and site_of[name] not in within_reach,
            "chosen": site_of.get(name) or by_host.get(host_of(listing.website.lower())),
        }
        for name, listing in page
    ]
    return {"page": page, "rows": rows, "sites": sites}


def _link(
    request: HttpRequest,
    connection: GoogleConnection,
    account: str,
    listings: dict[str, Listing],
    sites: list[Site],
) -> HttpResponse:
    by_id = {str(site.pk): site for site in sites}
    linked: list[Site] = []
    for name in filter(request.POST.__contains__, listings):
        site = by_id.get(request.POST.get(name, ""))
        earlier = Location.objects.filter(google_name=name).exclude(connection=None).first()
        if earlier and str(earlier.site_id) not in by_id:
            continue
        if earlier and (site is None or site.pk != earlier.site_id):
            connections.unlink(Location.objects.filter(pk=earlier.pk))
        if site and connections.link(site, connection, account, name, listings[name]):
            linked.append(site)
    count = len(linked)
    said = f"Saved, with {count} location{pluralize(count)} linked."
    messages.success(request, f"{said} Each audit fetches the photos." if linked else said)
    if len(set(linked)) == 1 and len(listings) <= LOCATIONS_A_PAGE:
        return redirect("profile", linked[0].pk)
    return redirect(request.get_full_path())


def _serves_others(connection: GoogleConnection, person: User) -> bool:
    return connection.locations.exclude(site__in=access.sites(person, change=True)).exists()


def _redirect_uri(request: HttpRequest) -> str:
    return links.absolute(request, reverse("google-callback"))


def _failed(request: HttpRequest, message: str) -> HttpResponse:
    messages.error(request, message)
    return redirect("google")


urlpatterns = [
    path("google/", index, name="google"),
    path("google/connect/", connect, name="google-connect"),
    path("google/callback/", callback, name="google-callback"),
    path("google/<int:connection_id>/", locations, name="google-locations"),
    path("google/<int:connection_id>/disconnect/", disconnect, name="google-disconnect"),
]
