"""What a load balancer and Prometheus ask for."""

import logging

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from auditor import access
from auditor.models import Client
from auditor.outages import first_line

log = logging.getLogger(__name__)


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Only the database counts: with no broker the dashboard works, and audits wait."""
    try:
        Client.objects.exists()
    except Error as error:
        log.warning("The database failed: %s", first_line(error))
        return HttpResponse("The database failed.\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


@login_not_required
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

    from auditor.metrics import Figures

    token, given = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    if not (token and constant_time_compare(given, f"Bearer {token}")):
        access.administrator_or_404(request.user)
    return HttpResponse(generate_latest(Figures()), content_type=CONTENT_TYPE_LATEST)


urlpatterns = [path("health", health, name="health"), path("metrics", metrics, name="metrics")]
