import subprocess
import sys
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from auditor.models import Audit
from auditor.models.work import MAX_ATTEMPTS, Lease, LeaseLost, State
from auditor.pipeline import queues
from auditor.pipeline.lending import SharedPacer, open_desk
from auditor.pipeline.starting import foreground_audit, queue_audit, stop
from tests.support.audits import make_site

pytestmark = pytest.mark.django_db


def later():
    return timezone.now() + timedelta(minutes=5)


def claimed(audit):
    """A lease that nothing renews, as after a kill."""
    lease = Lease(Audit.objects.all())
    assert lease.claim([audit.pk])
    return lease


def test_work_that_is_delivered_twice_is_claimed_once():
    audit = queue_audit(make_site())
    claimed(audit)

    assert Lease(Audit.objects.all()).claim([audit.pk]) == 0


def test_starting_an_audit_twice_queues_one():
    site = make_site()

    assert queue_audit(site) == queue_audit(site)


def test_a_dead_workers_audit_waits_again_and_its_late_write_is_refused():
    audit = queue_audit(make_site())
    dead = claimed(audit)

    queues.recover(timezone.now())
    assert not queues.audits_to_advance()
    queues.recover(later())

    assert list(queues.audits_to_advance()) == [audit]
    with pytest.raises(LeaseLost), dead.writing(pages_read=7):
        pass


def test_an_audit_that_keeps_killing_its_worker_fails_with_a_cause():
    audit = queue_audit(make_site())

    for _ in range(MAX_ATTEMPTS):
        claimed(audit)
        queues.recover(later())

    audit.refresh_from_db()
    assert audit.state == State.FAILED
    assert audit.error.startswith("Given up after 4 attempts while crawling.")


def test_a_worker_that_is_stopped_hands_its_work_back_at_no_cost():
    audit = queue_audit(make_site())

    with pytest.raises(KeyboardInterrupt), Lease(Audit.objects.all()) as lease:
        lease.claim([audit.pk])
        raise KeyboardInterrupt

    audit.refresh_from_db()
    assert (audit.state, audit.attempts) == (State.WAITING, 0)


def test_cancelling_takes_the_audit_from_its_worker():
    audit = queue_audit(make_site())
    lease = claimed(audit)

    stop(audit, State.CANCELLED)

    with pytest.raises(LeaseLost), lease.writing():
        pass


@pytest.mark.django_db(transaction=True)
def test_a_living_worker_keeps_its_lease_through_slow_work(settings):
    settings.LEASE_SECONDS = 0.4
    audit = queue_audit(make_site())

    with Lease(Audit.objects.all()) as lease:
        lease.claim([audit.pk])
        first = lease.held().get().lease_until
        deadline = time.monotonic() + 20
        while lease.held().get().lease_until == first and time.monotonic() < deadline:
            time.sleep(0.05)

        assert lease.held().get().lease_until > first


def test_a_killed_commands_audit_is_resumed_at_once_and_a_running_ones_is_left_alone():
    site = make_site()
    first = foreground_audit(site)
    lease = claimed(first)
    site.refresh_from_db()
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        host, _, secret = lease.token.rsplit(":", 2)
    Audit.objects.update(lease=f"{host}:{ended.pid}:{secret}")

    assert foreground_audit(site) == first
    claimed(first)
    assert foreground_audit(site) != first


def test_an_interrupted_audit_is_not_resumed_under_other_options_nor_by_a_worker():
    site = make_site()
    first = foreground_audit(site)
    site.refresh_from_db()

    assert not queues.audits_to_advance()
    assert foreground_audit(site, max_pages=3) != first


@pytest.mark.django_db(transaction=True)
def test_two_workers_share_one_rate_limit_for_a_host():
    with open_desk() as one, open_desk() as other:
        pacers = [SharedPacer(one), SharedPacer(other)]
        waits = [pacers[turn % 2].reserve("shop.example", 100) for turn in range(4)]
        pacers[0].hold("busy.example", 1000)

        assert [round(wait, -2) for wait in waits] == [0, 100, 200, 300]
        assert round(pacers[1].reserve("busy.example", 1), -2) == 1000
