"""The tick: everything that happens because time has passed. Two may run at once."""

import logging
from collections.abc import Callable
from datetime import datetime

from django.db import close_old_connections

from auditor import tasks
from auditor.exporting import tend_exports
from auditor.pipeline import queues
from auditor.pipeline.profile.purging import purge
from auditor.pipeline.schedules import start_schedules
from auditor.rejudging import resend_rejudging
from auditor.trials import tend_trials
from auditor.uploading import tend_uploads

log = logging.getLogger(__name__)

TICK_SECONDS = 5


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
)


def tick(now: datetime) -> None:
    for step in STEPS:
        try:
            step(now)
        except Exception:
            # A database that is restarting, or one bad row, must not stop the clock.
            log.exception("The tick could not %s.", step.__name__.replace("_", " "))
            close_old_connections()
