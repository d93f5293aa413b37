"""Choosing accounts and locations, and who may."""

import pytest
from django.urls import reverse

from auditor.models import GoogleConnection, Location
from tests.profile.support import audited, linked_site, old_number
from tests.support.audits import make_site
from tests.support.discovery import check_replies
from tests.support.google import ACCOUNT
from tests.support.people import person

pytestmark = pytest.mark.django_db


def sign_in(client, *sites):
    staff = person("staff", *(site.client for site in sites))
    connection = GoogleConnection.objects.get()
    connection.people.add(staff)
    client.force_login(staff)
    return reverse("google-locations", args=[connection.pk])


def test_every_page_of_accounts_and_locations_is_offered(google, client):
    google.accounts += [
        {"name": f"accounts/{n}", "accountName": f"Group {n}", "type": "LOCATION_GROUP"}
        for n in range(500, 545)
    ]
    for number in range(1000, 1230):
        google.add_location(number, "accounts/544", title=f"Branch {number}")
    site = linked_site(google, ())
    address = sign_in(client, site) + "?account=accounts/544"

    shown = client.get(address).context
    client.post(address, {"locations/1229": site.pk, "locations/1000": site.pk})

    assert (len(shown["accounts"]), shown["page"].paginator.count) == (46, 230)
    assert sorted(map(str, site.locations.all())) == ["Branch 1000", "Branch 1229"]
    check_replies(google.replies)


def test_moving_a_location_takes_its_content_from_the_first_site(google, client):
    google.add_photo(222, "flyer", old_number())
    first, second = linked_site(google), make_site("https://second.example/")
    audit = audited(first)

    client.post(sign_in(client, first, second), {"locations/222": second.pk})

    assert Location.objects.get().site == second
    assert not (audit.files.exists() or audit.findings.exists())


def test_staff_cannot_touch_another_clients_link_or_invent_a_location(google, client):
    google.add_location(333)
    theirs, ours = linked_site(google), make_site("https://ours.example/")
    address = sign_in(client, ours)
    wishes = {"locations/222": ours.pk, "locations/333": theirs.pk, "locations/999": ours.pk}

    client.post(address, wishes)
    refused = client.post(f"{address}disconnect/", follow=True)

    assert list(Location.objects.values_list("site", "google_account")) == [(theirs.pk, ACCOUNT)]
    assert "ask an administrator" in refused.text
    assert str(theirs) not in client.get(address).text
    assert not google.revoked


def test_without_an_oauth_client_the_page_gives_the_steps(client, settings):
    settings.GOOGLE_CLIENT_ID = ""
    client.force_login(person())

    page = client.get(reverse("google-connect"), follow=True).text

    assert "ALTSPOT_GOOGLE_CLIENT_ID" in page
    assert "http://testserver/google/callback/" in page
