"""Outages that strike at a point which a running system cannot be held at."""

import errno

import pytest
from django.db import OperationalError, connection

from auditor import tasks
from auditor.models import Audit, Rejudging
from auditor.models.work import Lease
from auditor.outages import is_outage
from auditor.pipeline import lending
from auditor.pipeline.crawling import crawl
from auditor.pipeline.starting import foreground_audit, queue_audit
from tests.support.audits import make_site


@pytest.mark.django_db(transaction=True)
def test_a_failure_of_our_database_is_never_recorded_against_a_clients_page(shop, monkeypatch):
    audit = foreground_audit(make_site(shop.url), render="never", rate=200)
    push_back = lending._push_back

    def fail_after_the_first_page(*turn):
        if "/" in shop.live.asked:
            raise OperationalError("server closed the connection unexpectedly")
        return push_back(*turn)

    shop.live.requests.clear()
    monkeypatch.setattr(lending, "_push_back", fail_after_the_first_page)
    with pytest.raises(OperationalError), Lease(Audit.objects.all()) as lease:
        lease.claim([audit.pk])
        crawl(audit, lease, wake_reader=lambda: None, should_yield=lambda: False)

    audit.refresh_from_db()
    assert not audit.pages.exclude(reason="") and not audit.files.exclude(reason="")
    assert audit.attempts == 0


@pytest.mark.django_db
def test_a_fault_in_the_work_is_no_outage_and_so_is_given_up_in_the_end():
    with pytest.raises(Exception, match="no_such_table") as bad_query:
        connection.cursor().execute("SELECT 1 FROM no_such_table")

    assert not is_outage(bad_query.value)
    assert not is_outage(FileNotFoundError(errno.ENOENT, "No such file"))
    assert is_outage(OSError(errno.ENOSPC, "No space left on device"))


@pytest.mark.django_db
def test_work_that_a_person_awaits_goes_before_a_night_of_audits():
    audit = queue_audit(make_site("http://127.0.0.1:1/"))
    Rejudging.objects.create(site=audit.site)

    tasks.advance_audit()

    audit.refresh_from_db()
    assert (audit.state, audit.pages.count()) == ("waiting", 0)
