"""An audit's reports: notes, downloads, share links, and the report behind a link."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from auditor import access, exporting, links
from auditor.models import Audit, Branding, ReportNotes, ShareLink
from auditor.models.work import State
from auditor.reports import as_html
from auditor.reports.formats import FORMATS
from auditor.views.rendering import posted, signed_in

LONGEST_NOTES, MOST_NOTE_LINES = 1200, 12  # what the report's first page has room for
LINKS_LISTED = 50
POLL_SECONDS = 2


class NotesForm(forms.Form):
    text = forms.CharField(
        label="Notes for the client",
        required=False,
        max_length=LONGEST_NOTES,
        widget=forms.Textarea({"rows": 6}),
        help_text=f"Printed on the first page. Up to {LONGEST_NOTES:,} characters.",
    )

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if len(text.splitlines()) > MOST_NOTE_LINES:
            raise forms.ValidationError(f"The first page has room for {MOST_NOTE_LINES} lines.")
        return text


class ShareForm(forms.Form):
    days = forms.TypedChoiceField(
        label="Expires after",
        choices=[(1, "1 day"), (7, "7 days"), (30, "30 days"), (90, "90 days"), (365, "1 year")],
        coerce=int,
        initial=30,
    )


@require_http_methods(["GET", "HEAD", "POST"])
def reports(request: HttpRequest, audit_id: int) -> HttpResponse:
    audit = _finished(request, audit_id, change=request.method == "POST")
    notes = NotesForm(posted(request), initial={"text": ReportNotes.of(audit)})
    if notes.is_valid():
        ReportNotes.objects.update_or_create(audit=audit, defaults=notes.cleaned_data)
        messages.success(request, "Saved. The report and its links now carry these notes.")
        return redirect(request.path)
    context: dict[str, object] = {"site": audit.site, "audit": audit}
    if signed_in(request).may_change:
        # Those of earlier audits too, so that none is left open and forgotten.
        live = ShareLink.objects.live().filter(audit__site=audit.site).order_by("-pk")
        listed = live.select_related("audit", "person").defer("audit__replaced_images")
        context |= {
            "notes": notes,
            "share": ShareForm(),
            "brand": Branding.current(),
            "links": [(one, links.absolute(request, one.path)) for one in listed[:LINKS_LISTED]],
        }
    return render(request, "reports/index.html", context)


@require_safe
@never_cache
def report(request: HttpRequest, audit_id: int) -> HttpResponse:
    return _report_response(_finished(request, audit_id))


@require_safe
@never_cache
def export(request: HttpRequest, audit_id: int, extension: str) -> HttpResponseBase:
    audit = _finished(request, audit_id)
    if extension not in FORMATS:
        raise Http404
    made = exporting.download(audit, extension)
    if made.file and "waiting" not in request.GET:
        return FileResponse(
            made.file, as_attachment=True, filename=made.filename, content_type=made.content_type
        )
    context = {"site": audit.site, "audit": audit, "download": made}
    response = render(request, "reports/export.html", context)
    if made.file:
        made.file.close()
    elif not made.error:
        response.status_code = 202
        response["Retry-After"] = POLL_SECONDS
    return response


@require_POST
def share(request: HttpRequest, audit_id: int) -> HttpResponse:
    audit, form = _finished(request, audit_id, change=True), ShareForm(request.POST)
    if form.is_valid():
        ShareLink.objects.issue(audit, form.cleaned_data["days"], signed_in(request))
        messages.success(request, "The link is ready to copy.")
    else:
        messages.error(request, "Choose when the link expires.")
    return redirect("reports", audit.pk)


@require_POST
def revoke(request: HttpRequest, audit_id: int, link_id: int) -> HttpResponse:
    audit = _finished(request, audit_id, change=True)
    ShareLink.objects.filter(audit__site=audit.site, pk=link_id).delete()
    messages.success(request, "Revoked. The link no longer opens the report.")
    return redirect("reports", audit.pk)


@login_not_required
@require_safe
@never_cache
def shared_report(request: HttpRequest, token: str) -> HttpResponse:
    live = ShareLink.objects.live().filter(audit__in=Audit.objects.done())
    if link := live.select_related("audit__site__client").filter(token=token).first():
        return _report_response(link.audit)
    return _sealed(
        render(request, "reports/gone.html", status=404), "default-src 'none'; img-src data:"
    )


def _finished(request: HttpRequest, audit_id: int, *, change: bool = False) -> Audit:
    audits = access.audits(request.user, change=change)
    return get_object_or_404(audits, pk=audit_id, state=State.DONE)


def _report_response(audit: Audit) -> HttpResponse:
    made = as_html.render(audit)
    return _sealed(HttpResponse(made.html), made.policy)


def _sealed(response: HttpResponse, policy: str) -> HttpResponse:
    response["Content-Security-Policy"] = f"{policy}; frame-ancestors 'none'"
    response["Referrer-Policy"] = "no-referrer"
    response["X-Robots-Tag"] = "noindex, nofollow, noarchive"
    return response


urlpatterns = [
    path("audits/<int:audit_id>/reports/", reports, name="reports"),
    path("audits/<int:audit_id>/report/", report, name="report"),
    path("audits/<int:audit_id>/exports/<slug:extension>/", export, name="export"),
    path("audits/<int:audit_id>/links/", share, name="share-report"),
    path("audits/<int:audit_id>/links/<int:link_id>/revoke/", revoke, name="revoke-link"),
    path("shared/<slug:token>/", shared_report, name="shared-report"),
]
