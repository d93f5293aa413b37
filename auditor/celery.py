"""The Celery application."""

import logging
import os
from typing import Any

from celery import Celery, Task
from django.conf import settings

from auditor.outages import first_line, is_outage

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "auditor.settings")

log = logging.getLogger(__name__)

# Sending must not hang on a broker that is away: the tick sends again.
REDIS_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 3, "socket_timeout": 10}
# After an error, the transport leaves its connection to the collector, which would drain a pool.
EMBEDDED_OPTIONS = {"connect_args": {"timeout": 30}, "max_overflow": -1}


class PatientTask(Task):
    """Logs an outage as the one line that it deserves."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        try:
            return self.run(*arguments, **options)
        except Exception as error:
            if not is_outage(error):
                raise
            log.warning("%s waits out an outage: %s", self.name, first_line(error))


app = Celery(
    "altspot",
    task_cls=PatientTask,
    include=[
        "auditor.tasks",
        "auditor.rejudging",
        "auditor.exporting",
        "auditor.uploading",
        "auditor.trials",
        "auditor.alerts.delivering",
        "auditor.housekeeping",
    ],
)
app.conf.update(
    broker_url=settings.BROKER_URL or f"sqla+sqlite:///{settings.BROKER_FILE}",
    broker_transport_options=REDIS_OPTIONS if settings.BROKER_URL else EMBEDDED_OPTIONS,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_default_queue="crawl",
    task_routes={
        "auditor.tasks.read_images": {"queue": "spot"},
        "auditor.trials.read_trial": {"queue": "spot"},
    },
    task_ignore_result=True,
    # Late acknowledgement is slow on the embedded broker and still loses the task of a killed
    # worker, so messages are acknowledged early and leases do the recovering.
    task_acks_late=False,
    task_publish_retry=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # none: it ends Celery's reminders
    task_time_limit=30 * 60,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
