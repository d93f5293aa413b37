"""Reading the text in one image."""

from typing import Any

from django.http import HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import File, Form, Router, UploadedFile

from auditor import access, trials
from auditor.api.common import Pending, pending
from auditor.models import Trial
from spotting.export import as_json

router = Router(tags=["Spotting"])


@router.post("/spottings", response={202: Pending}, url_name="spottings")
def spot_image(
    request: HttpRequest, image: File[UploadedFile], languages: Form[str] = ""
) -> JsonResponse:
    """Hands an image to a worker. `languages` holds codes or names, with commas between."""
    trial = trials.submit(access.staff_or_404(request.user), image, languages)
    return pending(request, reverse("api:spotting", args=[trial.pk]))


@router.get(
    "/spottings/{int:trial_id}", response={200: dict[str, Any], 202: Pending}, url_name="spotting"
)
def get_spotting(request: HttpRequest, trial_id: int) -> JsonResponse:
    """What `altspot spot --json` prints: paragraphs, lines, words and characters. For an image
    that cannot be read, that is `image` and `error`, with the status 422. It is kept for a day."""
    trial = _trial_or_404(request, trial_id)
    if trial.unfinished:
        return pending(request, request.path)
    if result := trial.result():
        return JsonResponse(as_json(result, trial.name))
    return JsonResponse({"image": trial.name, "error": trial.error}, status=422)


@router.delete("/spottings/{int:trial_id}", response={204: None}, url_name="spotting")
def delete_spotting(request: HttpRequest, trial_id: int) -> None:
    _trial_or_404(request, trial_id).delete()


def _trial_or_404(request: HttpRequest, pk: int) -> Trial:
    return get_object_or_404(trials.visible_to(access.staff_or_404(request.user)), pk=pk)
