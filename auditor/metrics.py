"""Figures for Prometheus. They come from the database, so the web process speaks for all."""

import shutil
from collections.abc import Iterator
from datetime import timedelta

from django.apps import apps
from django.conf import settings
from django.db.models import Count, Min, Q
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from auditor.models import Audit, ImageFile, Reading
from auditor.models.work import State, Work
from crawler.events import Reason

RATE_WINDOW = timedelta(minutes=5)


class Figures(Collector):
    def collect(self) -> Iterator[Gauge]:
        now = timezone.now()
        depth = Gauge("altspot_queue_depth", "Work by kind and state.", labels=["kind", "state"])
        lapsed = 0
        for model in (model for model in apps.get_models() if issubclass(model, Work)):
            rows = model._default_manager.filter(state__in=(State.WAITING, State.RUNNING))
            counts = rows.aggregate(
                waiting=Count("pk", filter=Q(state=State.WAITING)),
                running=Count("pk", filter=Q(state=State.RUNNING)),
                lapsed=Count("pk", filter=Q(lease_until__lt=now)),
            )
            lapsed += counts.pop("lapsed")
            for state, count in counts.items():
                depth.add_metric([model.__name__.lower(), state], count)
        yield depth
        yield Gauge("altspot_lapsed_leases", "Work that awaits the tick's recovery.", lapsed)

        queued = Audit.objects.unfinished().filter(foreground=False)
        oldest = queued.aggregate(oldest=Min("created_at", default=now))["oldest"]
        yield Gauge(
            "altspot_oldest_audit_seconds",
            "Age of the oldest unfinished audit.",
            (now - oldest).total_seconds(),
        )
        yield Gauge(
            "altspot_images_per_second",
            "Images read over the last five minutes, without those from the cache.",
            Reading.objects.filter(created_at__gt=now - RATE_WINDOW).count()
            / RATE_WINDOW.total_seconds(),
        )

        recent = Audit.objects.filter(finished_at__gt=now - timedelta(days=1))
        ended = Gauge("altspot_audits_last_day", "Audits that ended, by state.", labels=["state"])
        by_state = dict(recent.values_list("state").annotate(Count("pk")))
        for end in (State.DONE, State.FAILED, State.CANCELLED):
            ended.add_metric([end.value], by_state.get(end, 0))
        yield ended
        yield Gauge(
            "altspot_image_failures_last_day",
            "Images of those audits that could not be fetched or read.",
            ImageFile.objects.filter(audit__in=recent, reason=Reason.FAILED).count(),
        )
        yield Gauge(
            "altspot_home_free_bytes",
            "Room on the disk of ALTSPOT_HOME.",
            shutil.disk_usage(settings.HOME).free,
        )
