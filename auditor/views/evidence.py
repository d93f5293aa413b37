"""One image beside its alt and its page's copy, reached from a finding or on its own."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.urls import path
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_POST, require_safe

from auditor import access, outlines, previews
from auditor.models import Audit, Correction, Finding, ImageFile, ImageUse, Place, User
from auditor.models.findings import RAISED
from auditor.rejudging import judge_soon
from auditor.reports import reasons
from auditor.rules.catalogue import RULES
from auditor.rules.gaps import spoken_for
from auditor.views.findings import FINDINGS_A_TASK, triage_context
from auditor.views.rendering import paginate, signed_in, typed

PLACES_A_PAGE = 8
LONGEST_CORRECTION, MOST_CORRECTED_LINES = 20_000, 1000
LONGEST_COPY_SHOWN = 30_000
ROLE_CHOICES = [
    ("", "Let altspot decide"),
    ("graphic", "Graphic: a banner, button, heading or offer"),
    ("document", "Document: a menu, price list, flyer or infographic"),
    ("logo", "Logo: a brand mark or badge"),
    ("scene", "Scene: a sign, packaging or screenshot in a photo"),
    ("none", "None: it has no text"),
]


class CorrectionForm(forms.Form):
    text = forms.CharField(
        label="What the image says",
        help_text="One line for each line in the image. Leave it empty if there is no text.",
        required=False,
        max_length=LONGEST_CORRECTION,
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
    )
    role = forms.ChoiceField(label="What the text is", required=False, choices=ROLE_CHOICES)

    def clean_text(self) -> str:
        lines = _tidy_lines(self.cleaned_data["text"])
        if len(lines) > MOST_CORRECTED_LINES:
            raise forms.ValidationError(
                f"The text can have {MOST_CORRECTED_LINES:,} lines at most."
            )
        return "\n".join(lines)


@require_safe
def finding_page(request: HttpRequest, finding_id: int) -> HttpResponse:
    person = signed_in(request)
    rows = _shown_to(person).select_related("file__reading", "track__decided_by")
    finding = get_object_or_404(
        access.within_reach(rows, person, "audit__site__client"), pk=finding_id
    )
    audit = access.audit_or_404(person, finding.audit_id)
    uses = ImageUse.objects.filter(places__finding=finding).order_by("places__pk")
    use = _chosen_use(request, uses, finding.use_id)
    context = _evidence(request, audit, use.file if use and use.file else finding.file, uses, use)
    related = _shown_to(person).filter(audit=audit, task=finding.task).exclude(pk=finding.pk)
    context |= {
        "finding": finding,
        "rule": RULES.get(finding.rule),
        "related": _worst(related),
        "colleagues": access.colleagues(audit.site.client),
        **triage_context(audit, person),
    }
    return render(request, "evidence/finding.html", context)


@require_safe
def image_page(request: HttpRequest, file_id: int) -> HttpResponse:
    person = signed_in(request)
    file = _file_or_404(person, file_id)
    audit = access.audit_or_404(person, file.audit_id)
    uses = file.uses.order_by("pk")
    use = _chosen_use(request, uses, None)
    # A finding names one of an upload's addresses, but has a place for each of their uses.
    on_it = Q(file=file) | Q(pk__in=Place.objects.filter(use=use and use.pk).values("finding"))
    ids = list(Finding.objects.filter(on_it).values_list("pk", "audit")[: 20 * FINDINGS_A_TASK])
    related = _shown_to(person).filter(pk__in=[pk for pk, of in ids if of == audit.pk])
    context = _evidence(request, audit, file, uses, use) | {"related": _worst(related)}
    return render(request, "evidence/image.html", context)


@require_safe
def thumbnail(request: HttpRequest, file_id: int) -> HttpResponse:
    files = access.within_reach(ImageFile.objects.all(), request.user, "audit__site__client")
    file = get_object_or_404(files.only("image", "reason"), pk=file_id)
    size = {str(size): size for size in previews.SIZES}.get(typed(request, "size"), previews.SMALL)
    # The browser asks again each time, so access that was withdrawn ends at once.
    headers = {"ETag": f'"{file.image_id}-{size}"', "Cache-Control": "private, no-cache"}
    response = HttpResponse(content_type="image/webp", headers=headers)
    answer = get_conditional_response(request, etag=headers["ETag"], response=response)
    if answer is not None and answer is not response:
        return answer
    content = previews.can_show(file) and previews.preview(file.image_id or "", size)
    if not content:
        return redirect(static("no-image.svg"))
    response.content = content
    return response


@require_POST
def correct(request: HttpRequest, file_id: int) -> HttpResponse:
    file = _file_or_404(signed_in(request), file_id, change=True)
    site = access.audit_or_404(request.user, file.audit_id).site
    form = CorrectionForm(request.POST)
    if not _may_correct(file, site.current_audit_id) or file.reading is None:
        messages.error(request, "Only an image that the current audit read can be corrected.")
    elif not form.is_valid():
        messages.error(request, f"Nothing was saved. {next(iter(form.errors.values()))[0]}")
    else:
        text, role = form.cleaned_data["text"], form.cleaned_data["role"]
        as_read = text.splitlines() == _tidy_lines(file.reading.text)
        if "withdraw" in request.POST or (as_read and not role):
            site.corrections.filter(digest=file.image_id).delete()
            said = "The image stands as it was read"
        else:
            wanted = {"text": None if as_read else text, "role": role}
            site.corrections.update_or_create(digest=file.image_id, defaults=wanted)
            said = "The correction is saved"
        judged = ", and its findings have been judged again" if judge_soon(site) else ""
        messages.success(request, f"{said}{judged}.")
    origin = request.POST.get("finding", "")
    if origin.isdecimal() and site.current_audit and not site.rejudgings.exists():
        if site.current_audit.findings.filter(pk=origin[:18], status__in=RAISED).exists():
            return redirect("finding", int(origin[:18]))
        messages.info(request, "The finding that you were on is no longer raised.")
    return redirect("image", file.pk)


def _file_or_404(person: User, pk: int, *, change: bool = False) -> ImageFile:
    files = ImageFile.objects.select_related("reading")
    return get_object_or_404(
        access.within_reach(files, person, "audit__site__client", change=change), pk=pk
    )


def _shown_to(person: User) -> QuerySet[Finding]:
    findings = Finding.objects.select_related("track__assignee")
    return findings if person.may_change else findings.filter(dismissed=False)


def _worst(findings: QuerySet[Finding]) -> list[Finding]:
    ranks = sorted(findings.values_list("rank", "pk"), reverse=True)[:FINDINGS_A_TASK]
    loaded = Finding.objects.select_related("track__assignee").in_bulk([pk for _, pk in ranks])
    return sorted(loaded.values(), key=lambda one: (one.status not in RAISED, -one.rank, one.pk))


def _chosen_use(
    request: HttpRequest, uses: QuerySet[ImageUse], usual: int | None
) -> ImageUse | None:
    related = ("page", "file__reading")
    asked = typed(request, "use")[:18]
    chosen = uses.select_related(*related).filter(pk=asked).first() if asked.isdecimal() else None
    default = ImageUse.objects.filter(pk=usual) if usual else uses
    return chosen or default.select_related(*related).first()


def _evidence(
    request: HttpRequest,
    audit: Audit,
    file: ImageFile | None,
    uses: QuerySet[ImageUse],
    use: ImageUse | None,
) -> dict[str, Any]:
    page = use.page.record() if use else None
    record = page.images[use.position] if use and page else None
    reading = outlines.reading_as_judged(file, characters=True) if file else None
    listed = uses.select_related("page").only("file", "page__url", "page__title")
    context: dict[str, Any] = {
        "site": audit.site,
        "audit": audit,
        "file": file,
        "use": use,
        "record": record,
        "outlines": reading and outlines.outline(reading, record, page),
        "size": previews.legible_size(reading.width, reading.height) if reading else previews.LARGE,
        "why_unread": file and reasons.label(file.reason),
        "places": paginate(request, listed, PLACES_A_PAGE, "places"),
    }
    if record and page:
        copy = outlines.visible_copy(page)
        context |= {
            "spoken": spoken_for(record),
            "copy": copy[:LONGEST_COPY_SHOWN],
            "copy_left_out": max(0, len(copy) - LONGEST_COPY_SHOWN),
            "copy_needs_script": copy != page.copy,
        }
    if file and file.reading and signed_in(request).may_change:
        correction = Correction.objects.filter(site=audit.site, digest=file.image_id).first()
        if _may_correct(file, audit.site.current_audit_id):
            typed_text = correction.text if correction else None
            initial = {
                "text": file.reading.text if typed_text is None else typed_text,
                "role": correction.role if correction else "",
            }
            context |= {"correction": correction, "form": CorrectionForm(initial=initial)}
    return context


def _may_correct(file: ImageFile, current_audit_id: int | None) -> bool:
    return file.audit_id == current_audit_id and file.reading_id is not None and not file.reason


def _tidy_lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


urlpatterns = [
    path("findings/<int:finding_id>/", finding_page, name="finding"),
    path("files/<int:file_id>/", image_page, name="image"),
    path("files/<int:file_id>/thumbnail/", thumbnail, name="thumbnail"),
    path("files/<int:file_id>/correct/", correct, name="correct-image"),
]
