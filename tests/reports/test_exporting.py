import dataclasses
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from auditor import exporting
from auditor.exporting import download, make_export, tend_exports
from auditor.models import Export
from auditor.models.profiles import content_purged
from auditor.models.work import MAX_ATTEMPTS, State
from auditor.pipeline import triage
from auditor.pipeline.deleting import delete_site
from auditor.reports.formats import FORMATS
from tests.reports.support import banner_audit, written
from tests.support.people import person

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def messages(monkeypatch):
    sent = []
    monkeypatch.setattr(exporting, "wake", sent.append)
    return sent


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setitem(FORMATS, "csv", dataclasses.replace(FORMATS["csv"], worker_from=0))
    return banner_audit()


def made(audit):
    download(audit, "csv")
    make_export()
    with download(audit, "csv").file as file:
        return file.read()


def test_a_small_file_comes_at_once_and_is_not_stored():
    audit = banner_audit()

    with download(audit, "csv").file as file:
        assert file.read() == written(audit, "csv")
    assert not Export.objects.exists()


def test_a_large_file_is_made_once_by_a_worker(large, messages):
    assert download(large, "csv").file is None and download(large, "csv").file is None
    assert messages == [make_export]

    assert made(large) == written(large, "csv")
    assert Export.objects.count() == 1


def test_a_file_made_before_a_dismissal_is_never_handed_out_after_it(large):
    assert b"text-not-on-page" in made(large)
    stale = Export.objects.get().path

    triage.dismiss(large, large.findings.filter(rule="text-not-on-page"), person(), "Agreed")

    assert b"text-not-on-page" not in made(large)
    assert not default_storage.exists(stale)


def test_a_dead_workers_export_is_made_again_and_in_the_end_given_up(large):
    download(large, "csv")
    now = timezone.now()
    lapsed = {"state": State.RUNNING, "lease_until": now - timedelta(seconds=1)}

    Export.objects.update(**lapsed, attempts=1)
    tend_exports(now)
    assert Export.objects.get().state == State.WAITING

    Export.objects.update(**lapsed, attempts=MAX_ATTEMPTS)
    tend_exports(now)
    assert download(large, "csv").error.startswith("Given up")
    assert made(large)


def test_a_worker_with_no_browser_says_so(monkeypatch):
    monkeypatch.setenv("ALTSPOT_CHROMIUM", "/no/such/browser")
    audit = banner_audit()
    download(audit, "pdf")

    make_export()

    assert download(audit, "pdf").error.startswith("The PDF needs a browser.")


def test_a_file_lost_from_the_disk_is_made_again(large):
    content = made(large)
    default_storage.delete(Export.objects.get().path)

    assert made(large) == content


@pytest.mark.parametrize(
    "event",
    [
        lambda audit: tend_exports(timezone.now() + timedelta(days=2)),
        lambda audit: delete_site(audit.site),
        lambda audit: content_purged.send(None, audit_ids={audit.pk}),
    ],
    ids=["a day passes", "the site is deleted", "Google's content is purged"],
)
def test_the_stored_file_goes_when(large, event):
    made(large)
    path = Export.objects.get().path

    event(large)

    assert not Export.objects.exists() and not default_storage.exists(path)
