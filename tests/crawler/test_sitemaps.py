import gzip
from contextlib import suppress
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.records import Placement
from crawler.sitemaps import entries
from tests.support.crawls import crawled, page
from tests.support.sites import site

BASE = "https://a.example/"
NAMESPACES = (
    'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" '
    'xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"'
)


def urlset(*urls, inside=""):
    items = "".join(f"<url><loc> {escape(url)} </loc>{inside}</url>" for url in urls)
    return f'\n<?xml version="1.0"?><urlset {NAMESPACES}>{items}</urlset>'.encode()


def index(*urls):
    items = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return f"<sitemapindex>{items}</sitemapindex>"


def test_all_sitemaps_that_can_be_read_are_read():
    with site({f"/{name}": page() for name in ("", *"abcde")}) as shop:
        url = shop.url
        shop.routes |= {
            "/robots.txt": f"Sitemap: {url}/index.xml\nSitemap: /list.txt",
            "/index.xml": index("/inner.xml", "/broken.xml", "/plain.xml.gz", "/index.xml"),
            "/inner.xml": index("/twice.xml.gz", "/missing.xml"),
            "/twice.xml.gz": gzip.compress(gzip.compress(urlset(f"{url}/a"))),
            "/plain.xml.gz": urlset(f"{url}/b", "https://elsewhere.example/"),
            "/broken.xml": urlset(f"{url}/c", f"{url}/d")[:-30],
            "/list.txt": f"{url}/e\r\n",
        }
        result = crawled(shop)

    assert result.read == ["/", "/a", "/b", "/c", "/e"]
    [gap] = result.gaps
    assert "broken.xml" in gap


def test_a_staging_site_that_names_the_live_sitemap_is_still_complete():
    with site({}) as live, site({"/": page(), "/a": page()}) as shop:
        shop.routes["/robots.txt"] = f"Sitemap: {live.url}/sitemap.xml"
        shop.routes["/sitemap.xml"] = urlset(f"{shop.url}/a")
        result = crawled(shop)

    assert (result.read, result.gaps) == (["/", "/a"], [])


def test_an_image_sitemap_adds_its_images_to_their_page():
    image = "<image:image><image:loc>/a.png</image:loc></image:image>"
    with site({"/": page(), "/a.png": b"a"}) as shop:
        shop.routes["/sitemap.xml"] = urlset(shop.url, inside=image)
        result = crawled(shop)

    [use] = result.records["/"].images
    assert (use.placement, use.url) == (Placement.SITEMAP, f"{shop.url}/a.png")
    assert list(result.fetched) == ["/a.png"]


@pytest.mark.parametrize(
    "feed",
    [
        b"<rss><channel><link>/</link><item><link>/a</link></item></channel></rss>",
        b'<feed><entry><link href="/a"/><link rel="edit" href="/b"/></entry></feed>',
        "<urlset><url><loc><![CDATA[/a]]></loc></url></urlset>".encode("utf-16"),
    ],
)
def test_feeds_and_other_encodings_serve_as_sitemaps(feed):
    assert [entry.url for entry in entries(feed, BASE)] == [f"{BASE}a"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_refused(tmp_path, encoding):
    (tmp_path / "note").write_text("private")
    doctype = f'<!DOCTYPE u [<!ENTITY a SYSTEM "{(tmp_path / "note").as_uri()}">]>'
    sitemap = f"{doctype}<urlset><url><loc>/&a;</loc></url></urlset>".encode(encoding)

    with pytest.raises(ValueError, match="entities"):
        next(entries(sitemap, BASE))


@given(st.lists(st.from_regex(r"[a-z]{1,9}(\?a=1&b=[0-9])?", fullmatch=True)), st.integers(0, 2))
def test_every_listed_address_comes_back(paths, layers):
    body = urlset(*(BASE + path for path in paths))
    for _ in range(layers):
        body = gzip.compress(body)

    assert [entry.url for entry in entries(body, BASE)] == [BASE + path for path in paths]


@given(st.integers(0, 260), st.binary(max_size=20), st.booleans())
def test_damage_gives_web_addresses_or_a_value_error(at, junk, zipped):
    body = urlset(f"{BASE}a", f"{BASE}b")
    body = gzip.compress(body) if zipped else body

    with suppress(ValueError):
        assert all(e.url.startswith("http") for e in entries(body[:at] + junk + body[at:], BASE))
