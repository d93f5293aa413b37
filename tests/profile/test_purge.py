"""Google's content goes within 30 days, or on disconnecting. People's decisions stay."""

import hashlib
from datetime import timedelta
from unittest import mock

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone

from auditor import previews
from auditor.models import Export, Finding, GoogleConnection, Image, Reading, Track
from auditor.pipeline import triage
from auditor.pipeline.deleting import delete_site
from auditor.pipeline.judging import judge_again
from auditor.pipeline.profile import connections
from auditor.tick import tick
from tests.profile.support import audited, linked_site, old_number, photo, statuses, upload
from tests.rules.builders import IMAGE, page, reading, use
from tests.support.audits import banner
from tests.support.google import api_error
from tests.support.people import person

pytestmark = pytest.mark.django_db

# What only Google said: a photo's number, a customer, a post and the listing's own facts.
FROM_GOOGLE = ("555-0117", "Samira", "Wassail", "Springfield", "Zanzibar")


def digest(content):
    return hashlib.sha256(content).hexdigest()


def traces():
    stored = " ".join(
        str(list(model.objects.values_list()))
        for model in apps.get_app_config("auditor").get_models()
    )
    return [text for text in FROM_GOOGLE if text in stored]


def tick_after(days):
    tick(timezone.now() + timedelta(days=days))


@pytest.fixture
def site(google):
    google.locations["accounts/111"][0]["title"] = "Alder Bakery Zanzibar"
    google.add_photo(222, "flyer", old_number())
    google.add_photo(222, "snap", photo("Alder Bakery", "Call (212) 555-0166"), author="Samira")
    google.add_post(222, "news", "Wassail night: ring (212) 555-0188")
    return linked_site(google)


def test_everything_from_google_is_gone_after_30_days(google, site):
    first = audited(site)
    google.remove_photo("flyer")
    google.fail("/localPosts", *api_error(403, "PERMISSION_DENIED"))
    assert statuses(audited(site)) == ["not-rechecked", "not-rechecked", "open"]
    image = Image.objects.get(pk=digest(old_number()))
    assert previews.preview(image.digest, previews.SMALL)
    Export.objects.create(audit=first, format="json", state="done")
    tracks = set(Track.objects.values_list("key"))
    tick_after(28)
    assert traces() == list(FROM_GOOGLE)

    tick_after(30)

    assert traces() == []
    assert not (Image.objects.exists() or Reading.objects.exists() or Export.objects.exists())
    assert not default_storage.exists(image.path)
    assert previews.preview(image.digest, previews.SMALL) is None
    assert set(Track.objects.values_list("key")) == tracks


def test_every_page_still_opens_after_the_purge(site, client):
    audit = audited(site)
    tick_after(30)
    client.force_login(person())
    addresses = [
        reverse("finding", args=[pk]) for pk in audit.findings.values_list("pk", flat=True)
    ]
    addresses += [reverse(name, args=[site.pk]) for name in ("site", "profile")]
    addresses += [reverse(name, args=[audit.pk]) for name in ("findings", "gallery", "audit")]

    assert {client.get(address).status_code for address in addresses} == {200}
    judge_again(site)
    assert traces() == []


def test_what_was_fetched_again_stays_and_its_findings_stay_open(site):
    old = audited(site)
    later = timezone.now() + timedelta(days=20)
    with mock.patch("django.utils.timezone.now", return_value=later):
        recent = audited(site)

    tick_after(30)

    assert not old.files.exists()
    assert "555-0117" in recent.findings.ranked().filter(file__text__contains="0117")[0].message
    assert Image.objects.get(pk=digest(old_number())).content() == old_number()
    assert statuses(recent) == ["open"] * 3


def test_a_dismissal_and_a_correction_outlast_the_purge(site):
    audit = audited(site)
    by_post = audit.findings.filter(profile_item__origin="post")
    triage.dismiss(audit, by_post, person(), "That is the events line.")
    typed = "Alder Bakery Wassail\nCall us on (212) 555-0142"
    site.corrections.create(digest=digest(old_number()), text=typed, role="graphic")

    tick_after(30)
    assert traces() == []
    assert site.corrections.get().role == "graphic"
    again = audited(site)

    assert site.corrections.get().text == typed
    assert again.findings.get(profile_item__origin="post").dismissed
    standing = again.findings.standing().filter(rule="profile-fact-conflict")
    assert [one.profile_item.origin for one in standing] == ["customer"]
    assert [one.status for one in standing] == ["open"]


def test_bytes_that_the_site_or_an_upload_also_gave_stay(google, site):
    on_site, uploaded = banner("Fresh bread"), photo("Alder Bakery", "Call (212) 555-0155")
    google.add_photo(222, "same-as-site", on_site)
    google.add_photo(222, "same-as-upload", uploaded)
    upload(site, {"card.png": uploaded})
    audit = audited(site, [page(use("Fresh bread"))], {IMAGE: reading("Fresh bread")})

    tick_after(30)

    assert {image.content() for image in Image.objects.all()} == {on_site, uploaded}
    assert audit.files.filter(reading__isnull=False).count() == 2
    assert traces() == []


def test_the_bytes_of_a_deleted_site_go_too(site):
    audited(site)
    delete_site(site)

    tick_after(30)

    assert not Image.objects.exists()


def test_disconnecting_revokes_the_token_and_removes_the_content_at_once(google, site):
    audit = audited(site)
    [token] = google.refresh_tokens

    assert connections.disconnect(GoogleConnection.objects.get()) == ""

    audit.refresh_from_db()
    assert google.revoked == [token]
    assert traces() == []
    assert not (Image.objects.exists() or GoogleConnection.objects.exists())
    assert (Finding.objects.count(), audit.high_count) == (0, 0)
    assert Track.objects.exists()
    assert audited(site).fixed_count == 0


def test_the_content_goes_even_if_google_cannot_revoke(google, site):
    audited(site)
    google.fail("/revoke", *api_error(503, "UNAVAILABLE"))

    assert "503" in connections.disconnect(GoogleConnection.objects.get())
    assert traces() == []
