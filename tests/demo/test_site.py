import io
import json
from urllib.parse import urljoin

import httpx
import lxml.html
import pytest
from PIL import Image

from auditor import demo
from auditor.demo.server import SITE, serving_demo


@pytest.fixture(scope="module")
def client():
    with serving_demo() as address, httpx.Client(base_url=address, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def pages(client):
    return {
        file.name: lxml.html.fromstring(client.get(file.name).content)
        for file in SITE.glob("*.html")
    }


def test_every_link_stays_on_the_site_and_works_quietly(client, pages, capfd):
    home = str(client.base_url)
    links = {urljoin(home, link) for page in pages.values() for *_, link, _ in page.iterlinks()}

    for link in links - {"tel:+15035550142", "mailto:hello@puddlewick.example"}:
        assert link.startswith(home)
        assert client.get(link).status_code == 200
    assert capfd.readouterr() == ("", "")


def test_images_are_small_and_declare_their_true_size_and_type(client, pages):
    for tag in (tag for page in pages.values() for tag in page.iter("img")):
        response = client.get(tag.get("src"))
        image = Image.open(io.BytesIO(response.content))

        assert len(response.content) < 100_000
        assert response.headers["content-type"] == image.get_format_mimetype()
        assert image.width / image.height == int(tag.get("width")) / int(tag.get("height"))


def test_every_page_says_it_is_fictional_and_none_states_what_the_images_hide(pages):
    assert len(pages) == 6
    for page in pages.values():
        markup = lxml.html.tostring(page, encoding="unicode").lower()

        assert "fictional" in markup
        for hidden in ("weekend", "20%", "dozen", "crumb20", "555-0117", "$"):
            assert hidden not in markup


def test_the_clients_record_agrees_with_the_site(pages):
    business = json.loads(pages["index.html"].findtext(".//script"))

    assert business["name"] == demo.NAME
    assert business["address"]["addressCountry"] == demo.COUNTRY
    assert ", ".join(pages["visit.html"].find(".//address").itertext()) == demo.ADDRESS
    assert demo.PHONE in pages["visit.html"].find(".//main").text_content()
