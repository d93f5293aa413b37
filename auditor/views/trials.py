"""Trying an image: drop in a file and see what is read."""

from datetime import timedelta

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from auditor import access, outlines, trials
from auditor.models import Trial
from auditor.models.work import State

RECENT = 10
USUAL_WAIT = timedelta(seconds=30)


@require_http_methods(["GET", "HEAD", "POST"])
def try_image(request: HttpRequest) -> HttpResponse:
    person = access.staff_or_404(request.user)
    languages, error = request.POST.get("languages", ""), ""
    if upload := request.FILES.get("image"):
        try:
            return redirect("trial", trials.submit(person, upload, languages).pk)
        except trials.TrialRefused as refusal:
            error = str(refusal)
    elif request.method == "POST":
        error = "Choose an image first."
    recent = person.trials.only("person", "name", "state", "created_at").order_by("-pk")[:RECENT]
    context = {
        "error": error,
        "languages": languages,
        "recent": recent,
        "most_megabytes": trials.MOST_MEGABYTES,
    }
    return render(request, "trials/try.html", context)


@require_safe
def trial_page(request: HttpRequest, trial_id: int) -> HttpResponse:
    trial = _trial_or_404(request, trial_id)
    result = trial.result()
    context = {
        "trial": trial,
        "result": result,
        "outlines": result and outlines.outline(result),
        "is_late": trial.state == State.WAITING and timezone.now() - trial.created_at > USUAL_WAIT,
    }
    return render(request, "trials/trial.html", context)


@require_safe
def trial_preview(request: HttpRequest, trial_id: int) -> HttpResponse:
    if not (preview := _trial_or_404(request, trial_id).preview):
        raise Http404
    return HttpResponse(preview, "image/webp", headers={"Cache-Control": "private, no-cache"})


@require_POST
def delete_trial(request: HttpRequest, trial_id: int) -> HttpResponse:
    _trial_or_404(request, trial_id).delete()
    return redirect("try-image")


def _trial_or_404(request: HttpRequest, pk: int) -> Trial:
    return get_object_or_404(trials.visible_to(access.staff_or_404(request.user)), pk=pk)


urlpatterns = [
    path("try/", try_image, name="try-image"),
    path("try/<int:trial_id>/", trial_page, name="trial"),
    path("try/<int:trial_id>/preview/", trial_preview, name="trial-preview"),
    path("try/<int:trial_id>/delete/", delete_trial, name="delete-trial"),
]
