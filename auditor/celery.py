"""The Celery application."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "auditor.settings")

app = Celery(
    "altspot",
    include=[
        "auditor.tasks",
        "auditor.rejudging",
        "auditor.exporting",
        "auditor.uploading",
        "auditor.trials",
    ],
)
app.conf.update(
    broker_url=settings.BROKER_URL or f"sqla+sqlite:///{settings.BROKER_FILE}",
    broker_transport_options={} if settings.BROKER_URL else {"connect_args": {"timeout": 30}},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_default_queue="crawl",
    task_ignore_result=True,
    # Late acknowledgement is slow on the embedded broker and still loses the task of a killed
    # worker, so messages are acknowledged early and leases do the recovering.
    task_acks_late=False,
    task_publish_retry=False,
    task_time_limit=30 * 60,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
