"""A site's schedule, and approving the reports that it has made."""

from copy import copy
from datetime import datetime
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.validators import validate_email
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from auditor import access, tasks
from auditor.alerts.delivering import deliver
from auditor.alerts.events import held_reports
from auditor.models import Delivery, Schedule, Site
from auditor.models.alerts import DeliveryQuerySet
from auditor.models.work import State
from auditor.models.zones import usual_zones, zone_of
from auditor.pipeline.schedules import set_schedule, timetable_of
from auditor.pipeline.timetables import LONGEST, WEEKDAYS, Timetable, parse
from auditor.views.rendering import posted, signed_in
from auditor.views.site_forms import Items

MOST_RECIPIENTS = 20
RUNS_SHOWN, REPORTS_SHOWN = 3, 5


def _day(label: str, choices: Any, help_text: str = "") -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label,
        choices=[("", "Any"), *choices],
        coerce=int,
        empty_value=None,
        required=False,
        help_text=help_text,
    )


class ScheduleForm(forms.Form):
    kind = forms.ChoiceField(
        label="Audit this site",
        required=False,
        choices=[
            ("", "Only when someone starts it"),
            ("daily", "Daily"),
            ("weekly", "Weekly"),
            ("monthly", "Monthly"),
            ("cron", "By a cron line"),
        ],
    )
    weekly = _day("Day of the week", enumerate(WEEKDAYS, 1))
    monthly = _day(
        "Day of the month",
        ((day, day) for day in range(1, 32)),
        "A month that is too short uses its last day.",
    )
    at = forms.TimeField(
        label="Time",
        required=False,
        input_formats=["%H:%M"],
        widget=forms.TimeInput({"type": "time"}, "%H:%M"),
        help_text="Left empty, each site gets its own time between 01:00 and 06:00.",
    )
    cron = forms.CharField(
        label="Cron line",
        required=False,
        max_length=LONGEST,
        help_text="Minute, hour, day, month and weekday, as in 0 9 1,15 * *. Hourly at the most.",
    )
    time_zone = forms.ChoiceField(required=False)
    report_to = Items(
        label="Mail the report to",
        max_length=MOST_RECIPIENTS * 256,
        help_text="Addresses, separated by commas. They get the PDF of each scheduled audit.",
    )
    needs_approval = forms.BooleanField(
        label="Wait until someone approves each report",
        required=False,
        help_text="The report of an audit without scores always waits.",
    )

    def __init__(self, site: Site, data: QueryDict | None) -> None:
        self.site, schedule = site, getattr(site, "schedule", None) or Schedule()
        initial = {name: getattr(schedule, name) for name in ("report_to", "needs_approval")}
        if table := timetable_of(site):
            initial |= {table.kind: table.day, "kind": table.kind, "at": table.at}
            initial["cron"] = table.cron
        super().__init__(data, initial=initial | {"time_zone": site.time_zone})
        zones = dict.fromkeys(filter(None, [*usual_zones(), site.time_zone]))
        unset = f"As the country: {zone_of(site.country)}" if site.country else "Not set: UTC"
        self.fields["time_zone"].choices = [  # type: ignore[attr-defined]
            ("", unset),
            *((zone, zone.replace("_", " ")) for zone in zones),
        ]

    def clean_report_to(self) -> list[str]:
        typed = self.cleaned_data["report_to"].replace(",", " ").replace(";", " ").split()
        for address in typed:
            try:
                validate_email(address)
            except forms.ValidationError:
                raise forms.ValidationError(f"“{address[:60]}” is no e-mail address.") from None
        if len(typed) > MOST_RECIPIENTS:
            raise forms.ValidationError(f"Give at most {MOST_RECIPIENTS} addresses.")
        return list(dict.fromkeys(typed))

    def clean(self) -> None:
        asked = self.cleaned_data
        kind = asked.get("kind")
        if kind != "cron":
            asked["timetable"] = Timetable(kind, asked.get(kind), asked.get("at")) if kind else None
        elif "cron" in asked:
            try:
                asked["timetable"] = parse(f"cron {asked['cron']}")
            except ValueError as error:
                self.add_error("cron", str(error) if asked["cron"] else "Give a cron line.")

    @transaction.atomic
    def save(self) -> None:
        asked, site = self.cleaned_data, self.site
        site.time_zone = asked["time_zone"]
        site.save(update_fields=["time_zone"])
        set_schedule(site, asked["timetable"])
        Schedule.objects.filter(site=site).update(
            report_to=asked["report_to"], needs_approval=asked["needs_approval"]
        )
        unsent = _reports(site).filter(state__in=(State.HELD, State.WAITING))
        if asked["report_to"]:
            unsent.update(recipients=asked["report_to"])
        else:
            unsent.settle(State.CANCELLED, error="Its recipients were removed.")


@require_http_methods(["GET", "HEAD", "POST"])
def schedule_page(request: HttpRequest, site_id: int) -> HttpResponse:
    site = access.site_or_404(request.user, site_id, change=True)
    form = ScheduleForm(copy(site), posted(request))
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect(request.path)
    reports = _reports(site).select_related("audit", "approved_by").order_by("-pk")
    context = {
        "site": site,
        "form": form,
        "runs": _next_runs(site),
        "reports": reports.defer("audit__replaced_images")[:REPORTS_SHOWN],
        "has_mail_server": settings.HAS_MAIL_SERVER,
    }
    return render(request, "schedules/schedule.html", context)


@require_POST
def decide(request: HttpRequest, audit_id: int) -> HttpResponse:
    audit = access.audit_or_404(request.user, audit_id, change=True)
    held = held_reports(audit.site_id).filter(audit=audit)
    if not held.exists():
        messages.info(request, "That report is no longer waiting for approval.")
    elif "approve" not in request.POST:
        held.settle(State.CANCELLED, error="It was not approved.")
        messages.success(request, "The report will not be sent.")
    elif not settings.HAS_MAIL_SERVER:
        messages.error(request, "No mail server is set, so the report goes on waiting.")
    else:
        held.settle(State.WAITING, approved_by=signed_in(request), due_at=timezone.now())
        tasks.wake(deliver)
        messages.success(request, "Approved. The report is on its way.")
    return redirect("site-schedule", audit.site_id)


def _reports(site: Site) -> DeliveryQuerySet:
    return Delivery.objects.filter(audit__site=site, event=Delivery.Event.REPORT)


def _next_runs(site: Site) -> list[datetime]:
    """By the site's own clock."""
    if (timetable := timetable_of(site)) is None:
        return []
    runs = [site.schedule.next_run_at]
    while len(runs) < RUNS_SHOWN:
        runs.append(timetable.first_after(max(runs[-1], timezone.now()), site.zone, site.pk))
    return [timezone.make_naive(run, site.zone) for run in runs]


urlpatterns = [
    path("sites/<int:site_id>/settings/schedule/", schedule_page, name="site-schedule"),
    path("audits/<int:audit_id>/report/approval/", decide, name="approve-report"),
]
