"""The tick: everything that happens because time has passed. Two may run at once."""

import logging
from collections.abc import Callable
from datetime import datetime

from django.conf import settings
from django.db import close_old_connections

from auditor import tasks
from auditor.alerts.delivering import tend_alerts
from auditor.broker import drop_delivered_messages
from auditor.exporting import tend_exports
from auditor.housekeeping import tend_housekeeping
from auditor.outages import first_line, is_outage
from auditor.pipeline import queues
from auditor.pipeline.profile.purging import purge
from auditor.pipeline.schedules import start_schedules
from auditor.rejudging import resend_rejudging
from auditor.trials import tend_trials
from auditor.uploading import tend_uploads

log = logging.getLogger(__name__)

TICK_SECONDS = min(5, settings.LEASE_SECONDS / 4)


def wake_workers(now: datetime) -> None:
    if queues.audits_to_advance().exists():
        tasks.wake(tasks.advance_audit)
    if queues.audits_to_read().exists():
        tasks.wake(tasks.read_images)


STEPS: tuple[Callable[[datetime], None], ...] = (
    queues.recover,
    start_schedules,
    wake_workers,
    resend_rejudging,
    tend_exports,
    tend_uploads,
    purge,
    tend_trials,
    tend_alerts,
    tend_housekeeping,
    drop_delivered_messages,
)


def tick(now: datetime) -> None:
    outage = ""
    for step in STEPS:
        try:
            step(now)
        except Exception as error:
            # A database that is restarting, or one bad row, must not stop the clock.
            if is_outage(error):
                outage = first_line(error)
            else:
                log.exception("The tick could not %s.", step.__name__.replace("_", " "))
            close_old_connections()
    if outage:
        log.warning("The tick waits out an outage: %s", outage)
