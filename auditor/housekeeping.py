"""The daily round of clearing out, which the tick asks for and a worker does."""

from datetime import datetime, timedelta
from time import monotonic

from django.utils import timezone

from auditor.celery import app
from auditor.models import Housekeeping
from auditor.models.work import Lease, State
from auditor.pipeline.retention import clear_out
from auditor.tasks import wake

INTERVAL, AFTER_FAILURE = timedelta(days=1), timedelta(hours=1)
TURN_SECONDS = 60


def tend_housekeeping(now: datetime) -> None:
    chores, _ = Housekeeping.objects.get_or_create(pk=1, defaults={"due_at": now})
    if chores.state == State.WAITING and chores.due_at <= now:
        wake(keep_house)
    elif chores.state == State.RUNNING:
        Housekeeping.objects.lapsed(now).settle(
            State.WAITING, attempts=0, due_at=now + AFTER_FAILURE
        )


@app.task
def keep_house() -> None:
    now, deadline = timezone.now(), monotonic() + TURN_SECONDS
    with Lease(Housekeeping.objects.all()) as lease:
        chores = Housekeeping.objects.filter(due_at__lte=now).first()
        if chores is None or not lease.claim([chores.pk]):
            return
        for _ in clear_out(chores.keep_days, now):
            if monotonic() > deadline:
                return  # still due, so the next tick asks for the rest
        # A change of the setting during the round has asked for another.
        lease.held().filter(due_at=chores.due_at).update(due_at=now + INTERVAL, finished_at=now)
