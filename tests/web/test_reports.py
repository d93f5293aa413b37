import io
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from auditor.models import Branding, ReportNotes, ShareLink
from tests.reports.support import OFFER, banner_audit
from tests.support.audits import banner, make_site
from tests.support.people import person

pytestmark = pytest.mark.django_db

LOOK = {"name": "Northlight", "colour": "#312e81", "accent": "#f59e0b", "paper": "letter"}


def test_a_share_link_opens_one_report_and_leads_nowhere_else(client):
    audit = banner_audit()
    client.force_login(person("staff", audit.site.client))
    client.post(reverse("share-report", args=[audit.pk]), {"days": 7})
    link = ShareLink.objects.get()

    response = Client().get(link.path)

    assert OFFER in response.text and 'href="/' not in response.text
    assert len(link.token) >= 43 and not response.cookies
    assert (link.expires_at - timezone.now()).days == 6
    assert response["Referrer-Policy"] == "no-referrer" and "noindex" in response["X-Robots-Tag"]
    assert response["Content-Security-Policy"].startswith("default-src 'none'")
    assert "no-store" in response["Cache-Control"]


def test_expired_revoked_and_unknown_links_look_alike_and_name_no_product(client):
    audit = banner_audit()
    expired, revoked = ShareLink.objects.issue(audit), ShareLink.objects.issue(audit)
    ShareLink.objects.filter(pk=expired.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    client.force_login(person())
    client.post(reverse("revoke-link", args=[audit.pk, revoked.pk]))

    answers = [Client().get(path) for path in (expired.path, revoked.path, "/shared/unknown/")]

    assert {(answer.status_code, answer.text) for answer in answers} == {(404, answers[0].text)}
    assert "altspot" not in answers[0].text


def test_staff_cannot_revoke_another_clients_link_and_viewers_are_shown_none(client):
    audit, other = banner_audit(), banner_audit(site=make_site("https://other.example/"))
    link = ShareLink.objects.issue(audit)

    client.force_login(person("staff", other.site.client))
    client.post(reverse("revoke-link", args=[other.pk, link.pk]))
    client.force_login(person("viewer", audit.site.client))

    assert link.token not in client.get(reverse("reports", args=[audit.pk])).text
    assert Client().get(link.path).status_code == 200


def test_notes_too_long_for_the_first_page_are_refused_and_not_lost(client):
    audit = banner_audit()
    client.force_login(person())

    response = client.post(reverse("reports", args=[audit.pk]), {"text": "A line\n" * 13})

    assert "has room for 12 lines" in response.text and response.text.count("A line") == 13
    assert ReportNotes.of(audit) == ""


def test_an_audit_that_failed_has_no_report(client):
    audit = banner_audit()
    audit.site.audits.update(state="failed")
    client.force_login(person())

    assert client.get(reverse("export", args=[audit.pk, "csv"])).status_code == 404


def test_a_logo_stays_until_it_is_removed(client):
    client.force_login(person())
    client.post("/branding/", LOOK | {"new_logo": SimpleUploadedFile("a.png", banner("North"))})
    client.post("/branding/", LOOK | {"name": "Southlight"})
    assert Branding.current().name == "Southlight"
    assert bytes(Branding.current().logo).startswith(b"RIFF")

    client.post("/branding/", LOOK | {"remove_logo": "on"})
    assert Branding.current().logo is None


def test_a_pale_svg_logo_stands_on_white(client):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">'
    svg += b'<circle cx="4.5" cy="4.5" r="3" fill="#fe8"/></svg>'
    client.force_login(person())

    client.post("/branding/", LOOK | {"new_logo": SimpleUploadedFile("a.svg", svg)})

    logo = Image.open(io.BytesIO(Branding.current().logo))
    assert logo.getpixel((0, 0)) == (255, 255, 255)
    assert logo.getpixel((logo.width // 2, logo.height // 2)) == (255, 238, 136)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("new_logo", SimpleUploadedFile("a.png", b"not a picture"), "logo could not be read"),
        ("colour", "red;}", "Give a colour such as"),
    ],
)
def test_bad_branding_is_refused_with_its_cause(client, field, value, cause):
    client.force_login(person())

    assert cause in client.post("/branding/", LOOK | {field: value}).text
    assert not Branding.objects.exists()
