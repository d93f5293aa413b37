"""Sites, their settings and their secrets."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, QueryDict
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from pydantic import AwareDatetime

from auditor import access, site_fields
from auditor.api.audits import AuditOut
from auditor.api.common import Body, Id, administrator, checked, paged
from auditor.models import Site
from auditor.pipeline import deleting, timetables
from auditor.pipeline.schedules import set_schedule, timetable_of
from auditor.rejudging import judge_soon
from auditor.views.rendering import signed_in, typed
from auditor.views.site_forms import AccessForm, BusinessForm
from crawler.plan import DEFAULT_MAX_IMAGES, DEFAULT_MAX_PAGES, DEFAULT_RATE

router = Router(tags=["Sites"])

_JUDGED = {*BusinessForm.base_fields, "disabled_rules", "thresholds"}


class Settings(Body):
    phone: str = ""
    address: str = ""
    country: str = Field("", description="A two-letter code, or an English name.")
    languages: list[str] = Field([], description="Codes, or English names.")
    keywords: list[str] = []
    schedule: str = Field("", description="Such as “weekly on Monday at 09:00”, or a cron line.")
    time_zone: str = Field("", description="Such as Europe/London; by default the country's.")
    max_pages: int = DEFAULT_MAX_PAGES
    max_images: int = DEFAULT_MAX_IMAGES
    rate: float = Field(DEFAULT_RATE, description="Requests a second; 0 lifts the limit.")
    render: Literal["auto", "always", "never"] = "auto"
    include: list[str] = Field([], description="Paths, as in robots.txt.")
    exclude: list[str] = []
    disabled_rules: list[str] = []
    thresholds: dict[str, float] = {}


class NewSite(Settings):
    url: str = Field(description="The scheme may be left out.")


class SiteChange(Settings):
    url: str = Field("", description="Moving to another host removes the secrets.")


class Secrets(Body):
    user: str = Field("", description="For basic auth.")
    password: str = ""
    headers: dict[
        Annotated[str, Field(pattern=r"^[!-9;-~]+$")], Annotated[str, Field(pattern=r"^[ -~]+$")]
    ] = Field({}, description="They replace the stored ones.")


class SecretsHeld(Schema):
    basic_auth: bool
    headers: list[str] = Field(description="Names only.")


class SiteOut(Schema):
    id: int
    client_id: int
    client_name: str
    url: str
    created_at: AwareDatetime
    next_audit_at: AwareDatetime | None
    latest_audit: AuditOut | None = Field(description="The newest, however it went.")
    current_audit: AuditOut | None = Field(description="The newest that has findings.")
    settings: Settings | None = Field(description="Null for a client viewer.")
    secrets: SecretsHeld | None = Field(description="Null for a client viewer.")

    @staticmethod
    def resolve_client_name(site: Site) -> str:
        return site.client.name

    @staticmethod
    def resolve_next_audit_at(site: Site) -> datetime | None:
        return site.schedule.next_run_at if hasattr(site, "schedule") else None

    @staticmethod
    def resolve_settings(site: Site, context: dict[str, Any]) -> dict[str, Any] | None:
        values = vars(site) | {"schedule": str(timetable_of(site) or "")}
        stored = {name: values[name] for name in Settings.model_fields}
        return stored if context["request"].user.may_change else None

    @staticmethod
    def resolve_secrets(site: Site, context: dict[str, Any]) -> dict[str, Any] | None:
        return AccessForm(site).summary() if context["request"].user.may_change else None


@router.get("/sites", response=list[SiteOut], url_name="sites")
@paged
def list_sites(request: HttpRequest, client_id: Id | None = None, q: str = "") -> QuerySet[Site]:
    """Oldest first. `q` is a part of the address or of the client's name."""
    search = typed(request)
    found = Q(url__icontains=search) | Q(client__name__icontains=search)
    sites = access.sites(request.user).select_related("schedule").filter(found).order_by("pk")
    return sites.filter(client=client_id) if client_id else sites


@router.post("/clients/{int:client_id}/sites", response={201: SiteOut}, url_name="add-site")
def add_site(request: HttpRequest, client_id: int, body: NewSite) -> Site:
    """Nothing is fetched until an audit is started."""
    site = Site(client=access.client_or_404(request.user, client_id, change=True))
    _save(site, body)
    return site


@router.get("/sites/{int:site_id}", response=SiteOut, url_name="site")
def get_site(request: HttpRequest, site_id: int) -> Site:
    return access.site_or_404(request.user, site_id)


@router.patch("/sites/{int:site_id}", response=SiteOut, url_name="site")
def change_site(request: HttpRequest, site_id: int, body: SiteChange) -> Site:
    """Only the fields that are sent change. Business facts and rules apply to the current
    findings too; the rest applies from the next audit."""
    site = access.site_or_404(request.user, site_id, change=True)
    _save(site, body)
    if site.current_audit and _JUDGED & body.model_fields_set:
        judge_soon(site)
    return access.site_or_404(request.user, site_id)


@router.delete("/sites/{int:site_id}", response={204: None}, url_name="site")
def delete_site(request: HttpRequest, site_id: int) -> None:
    """For administrators. Its audits and decisions go too, for good."""
    deleting.delete_site(access.site_or_404(administrator(signed_in(request)), site_id))


@router.patch("/sites/{int:site_id}/secrets", response=SecretsHeld, url_name="secrets")
def store_secrets(request: HttpRequest, site_id: int, body: Secrets) -> dict[str, Any]:
    """What the crawler sends to this site alone. No route gives the values back."""
    lines = "\n".join(f"{name}: {value}" for name, value in body.headers.items())
    return _save_secrets(request, site_id, body.model_dump() | {"headers": lines})


@router.delete("/sites/{int:site_id}/secrets", response=SecretsHeld, url_name="secrets")
def remove_secrets(request: HttpRequest, site_id: int) -> dict[str, Any]:
    return _save_secrets(request, site_id, {"remove": "all"})


@transaction.atomic
def _save(site: Site, body: Settings) -> None:
    values = body.model_dump(exclude_unset=True, exclude={"schedule"})
    site_fields.assign(site, values)
    changed = [*values, "sealed_access"] if "url" in values else list(values)  # a move clears it
    site.save(update_fields=changed if site.pk else None)
    try:
        is_given = "schedule" in body.model_fields_set
        set_schedule(site, timetables.parse(body.schedule) if is_given else timetable_of(site))
    except ValueError as error:
        raise HttpError(422, f"schedule: {error}") from None


def _save_secrets(request: HttpRequest, site_id: int, values: dict[str, str]) -> dict[str, Any]:
    data = QueryDict(mutable=True)
    data.update(values)
    form = AccessForm(access.site_or_404(request.user, site_id, change=True), data)
    checked(form)
    form.save()
    return form.summary()
