"""Running one audit inside a command, with a thread in place of each kind of worker."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor, wait

from django.db import connection

from auditor.models import Audit
from auditor.models.work import Lease, LeaseLost, State
from auditor.outages import first_line, is_outage
from auditor.pipeline.queues import give_up_on_images
from auditor.pipeline.reading import Reader
from auditor.pipeline.stages import advance
from auditor.pipeline.starting import stop
from spotting.errors import SpotterUnavailable

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25


def run_audit(audit: Audit, reader: Reader) -> None:
    """Returns when the audit has ended. An interruption leaves it ready to be resumed."""
    more, crawled, stopping = threading.Event(), threading.Event(), threading.Event()

    def read() -> bool:
        """An error in the spotter costs its images an attempt, as on a worker."""
        try:
            return reader.read(audit, should_stop=stopping.is_set)
        except Exception as error:
            if is_outage(error) or isinstance(error, SpotterUnavailable):
                raise
            if not audit.files.filter(state=State.RUNNING).settle(State.WAITING):
                raise
            log.warning("Reading failed: %s", first_line(error))
            give_up_on_images()
            return True

    def keep_reading() -> None:
        try:
            while not stopping.is_set():
                last_round = crawled.is_set()
                more.clear()
                if not read():
                    if last_round:
                        return
                    more.wait(POLL_SECONDS)
        finally:
            connection.close()

    give_up_on_images()
    try:
        with Lease(Audit.objects.all()) as lease, ThreadPoolExecutor(1, "reader") as thread:
            if not lease.claim([audit.pk]):
                raise LeaseLost
            reading = thread.submit(keep_reading)
            try:
                advance(audit, lease, wake_reader=more.set, should_yield=reading.done)
                crawled.set()
                more.set()
                while not reading.done():
                    wait([reading], POLL_SECONDS)  # in steps, so that Ctrl-C is heard
                reading.result()
                if lease.held().exists():
                    advance(audit, lease, wake_reader=more.set, should_yield=lambda: False)
            finally:
                stopping.set()
    except SpotterUnavailable as error:
        stop(audit, State.FAILED, str(error))
    except LeaseLost:
        pass  # cancelled from the dashboard, as the audit's row now says
    audit.refresh_from_db()
