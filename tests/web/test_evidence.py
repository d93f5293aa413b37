"""An image's evidence, its previews and corrections, the gallery and the search."""

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse
from hypothesis import assume, given
from hypothesis import strategies as st

from auditor import outlines, previews, search
from auditor.models import Correction, Image
from auditor.models.searchable import searchable
from crawler.events import ImageSkipped, Reason
from tests.profile.conftest import google, pauses  # noqa: F401
from tests.profile.support import audited, linked_site, old_number
from tests.rules.builders import IMAGE, SITE, page, reading, use
from tests.support.audits import make_site, stored_audit
from tests.support.people import person

pytestmark = pytest.mark.django_db

PHOTO, LOST = f"{SITE}/images/loaf.png", f"{SITE}/images/lost.png"


@pytest.fixture
def audit(client):
    client.force_login(person())
    pages = [
        page(use("Crème brûlée"), use("A loaf", url=PHOTO), copy="Order on (555) 0117"),
        page(use("Puddings"), use("A cake", url=LOST), path="/menu"),
    ]
    readings = {IMAGE: reading("Crème brûlée", "Order on (555) 0117"), PHOTO: reading()}
    events = [ImageSkipped(LOST, Reason.GONE, "It answered 404.")]
    return stored_audit(make_site(), pages, readings, events=events)


def file_at(audit, url=IMAGE):
    return audit.files.get(url=url)


def marks(response):
    return [word.mark for word in response.context["outlines"].words]


def found(audit, query):
    return [file.url for file in search.files_showing(audit.site.client, query)]


def correct(client, file, **fields):
    return client.post(reverse("correct-image", args=[file.pk]), fields, follow=True)


def test_each_word_is_marked_by_the_texts_that_carry_it():
    shown = reading("Fresh bread", "Gift cards", "Free delivery", "Closed Mondays")
    home = page(use("Fresh bread, gift cards"), copy="Fresh bread\nFree delivery")

    drawn = outlines.outline(shown, home.images[0], home)

    assert [word.mark for word in drawn.words[::2]] == ["both", "alt", "copy", "neither"]
    # A little outside the word, which runs from (20, 20) to (120, 60).
    assert drawn.words[0].path == "M18.0,13.6 122.0,13.6 122.0,66.4 18.0,66.4Z"


def test_an_image_is_compared_with_whichever_of_its_pages_is_chosen(client, audit):
    file = file_at(audit)
    home, menu = file.uses.order_by("pk")
    address, stranger = reverse("image", args=[file.pk]), file_at(audit, PHOTO).uses.get()

    assert marks(client.get(address)) == ["alt"] * 2 + ["copy"] * 4
    assert marks(client.get(address, {"use": menu.pk})) == ["neither"] * 6
    assert client.get(address, {"use": stranger.pk}).context["use"] == home


def test_a_finding_with_no_page_or_no_image_is_still_shown(client, audit):
    finding = audit.findings.filter(file=file_at(audit)).first()
    finding.places.all().delete()
    address = reverse("finding", args=[finding.pk])

    audit.findings.filter(pk=finding.pk).update(use=None)
    assert set(marks(client.get(address))) == {"plain"}

    audit.findings.filter(pk=finding.pk).update(file=None)
    assert "No image file" in client.get(address).text
    assert "No image file" in client.get(reverse("findings", args=[audit.pk])).text


def test_a_customers_profile_photo_is_credited_wherever_it_is_shown(client, google):  # noqa: F811
    google.add_photo(222, "snap", old_number(), author="Samira")
    audit = audited(linked_site(google))
    finding = audit.findings.get(rule="profile-fact-conflict")
    client.force_login(person())

    for address in (
        reverse("findings", args=[audit.pk]),
        reverse("finding", args=[finding.pk]),
        reverse("image", args=[finding.file_id]),
        reverse("search", args=[audit.site.client_id]) + "?q=555-0117",
    ):
        assert ">Samira</a>" in client.get(address).text, address


def test_an_unread_image_never_passes_for_one_without_text(client, audit):
    def shown(**filters):
        tiles = client.get(reverse("gallery", args=[audit.pk]), filters).context["tiles"]
        return [file.url for file, _, _ in tiles]

    assert (shown(show="text"), shown(show="no-text")) == ([IMAGE], [PHOTO])
    assert shown(show="unread") == [LOST]
    assert shown(role="none") == [PHOTO]
    assert set(shown(url=f"{SITE}/menu")) == {IMAGE, LOST}
    assert "may or may not" in client.get(reverse("image", args=[file_at(audit, LOST).pk])).text
    make_site("https://unaudited.example/", audit.site.client.name)
    searched = client.get(reverse("search", args=[audit.site.client_id]), {"q": "absent"})
    assert "1 image was not read" in searched.text
    assert searched.context["searched"]["in_part"] == 1 + (not audit.complete)


def test_an_svg_is_served_as_pixels_and_without_its_script(client, audit):
    drawing = b"""<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40">
        <script>planted()</script><rect width="50" height="20"/></svg>"""
    image, file = Image.written(drawing), file_at(audit)
    image.save()
    audit.files.filter(pk=file.pk).update(image=image)
    address = reverse("thumbnail", args=[file.pk])

    response = client.get(address)

    assert (response["Content-Type"], response.content[8:12]) == ("image/webp", b"WEBP")
    assert b"planted" not in response.content
    assert client.get(address, headers={"If-None-Match": response["ETag"]}).status_code == 304


def test_a_preview_is_kept_until_it_is_forgotten(client, audit):
    file = file_at(audit)
    made = previews.preview(file.image_id, previews.SMALL)
    default_storage.delete(file.image.path)

    assert previews.preview(file.image_id, previews.SMALL) == made
    previews.forget(file.image_id)
    assert client.get(reverse("thumbnail", args=[file.pk])).url == "/static/no-image.svg"


def test_a_corrected_role_ends_findings_and_taking_it_back_restores_them(client, audit):
    file = file_at(audit)
    finding = file.findings.filter(rule="text-not-in-alt").first()

    response = correct(client, file, text=file.text, role="scene", finding=finding.pk)
    assert "no longer raised" in response.text
    assert Correction.objects.values_list("text", "role").get() == (None, "scene")
    assert not file.findings.filter(rule="text-not-in-alt")

    correct(client, file, text=file.text, role="scene", withdraw="1")
    assert not Correction.objects.exists()
    assert file.findings.filter(rule="text-not-in-alt")


def test_corrected_words_are_shown_and_searched_in_place_of_those_read(client, audit):
    correct(client, file_at(audit), text="First try")
    response = correct(client, file_at(audit), text="Crème brûlée\r\nOrder on (555) 0142")

    assert response.context["outlines"].words[-1].text == "0142"
    assert (found(audit, "555-0142"), found(audit, "555-0117")) == ([IMAGE], [])


def test_a_correction_that_cannot_be_used_is_refused(client, audit):
    assert "1,000 lines" in correct(client, file_at(audit), text="a\n" * 1001).text
    assert "Only an image that" in correct(client, file_at(audit, LOST), text="Cake").text
    assert not Correction.objects.exists()


def test_a_search_overlooks_case_accents_spacing_and_line_ends(client, audit):
    other = make_site("https://other.example/")
    stored_audit(other, [page(use(""))], {IMAGE: reading("Ring 555-0117")})

    for query in ("555-0117", "CREME BRULEE", "crèmebrûlée", "brulee order"):
        assert found(audit, query) == [IMAGE], query
    for query in ("555-0118", "%", "_", ""):
        assert found(audit, query) == [], query

    response = client.get(reverse("search", args=[audit.site.client_id]), {"q": "555-0117"})
    [(_, excerpt, appearances)] = response.context["results"]
    assert excerpt.match == "555) 0117"
    assert [shown.url for shown in appearances.first_pages] == [f"{SITE}/", f"{SITE}/menu"]


@pytest.mark.parametrize("typed", ["+44 20 7946 0018", "020 7946 0018"])
@pytest.mark.parametrize("shown", ["+44 (0)20 7946 0018", "+44 20 7946 0018", "020-7946-0018"])
def test_a_phone_number_is_found_with_either_prefix(typed, shown):
    assert search.needle(typed) in searchable(shown)


@given(st.text(), st.text(st.characters(categories=["Lu", "Ll"]), min_size=1), st.text())
def test_the_marked_part_of_an_excerpt_holds_what_was_asked_for(before, word, after):
    assume(search.needle(word))

    excerpt = search.excerpt(f"{before} {word} {after}", word)

    assert search.needle(word) in searchable(excerpt.match)
