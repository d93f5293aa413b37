"""Where a crawl's requests and the site's secrets may go."""

import datetime
import ssl
import zlib

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from crawler.crawl import Crawl
from crawler.credentials import Credentials
from crawler.events import Reason
from crawler.plan import Plan
from tests.support.crawls import crawled, page, plan_for, run
from tests.support.sites import redirect, site

SECRETS = {"headers": {"Signature": "hunter2"}, "basic_auth": ("ann", "pw")}


def secrets_seen(server):
    return {(r.headers["Signature"], r.headers["Authorization"]) for r in server.requests}


@pytest.mark.parametrize("render", ["never", "always"])
def test_secrets_reach_the_site_and_no_other_host(render):
    with site({"/a.png": b"a"}) as cdn, site({}) as shop:
        extra = '<link rel="stylesheet" href="/a.css"><script src="/a.js"></script>'
        shop.routes |= {
            "/": page(images=["/moved.png", f"{cdn.url}/b.png"], extra=extra),
            "/moved.png": redirect(f"{cdn.url}/a.png"),
            "/a.css": redirect(f"{cdn.url}/a.css"),
            "/a.js": redirect(f"{cdn.url}/a.js"),
        }
        result = crawled(shop, cdn, render=render, **SECRETS)

    assert result.fetched["/moved.png"].content == b"a"
    assert ("/a.js" in cdn.asked) == (render == "always")
    assert secrets_seen(shop) == {("hunter2", "Basic YW5uOnB3")}
    assert secrets_seen(cdn) == {(None, None)}


def test_secrets_do_not_follow_the_site_to_another_domain_or_into_a_checkpoint():
    with site({"/": page()}) as new, site({"/": redirect(new.url)}) as old:
        with Crawl(plan_for(old, new, **SECRETS)) as crawl:
            events = repr(list(crawl.events()))
            checkpoint = zlib.decompress(crawl.checkpoint())

        assert secrets_seen(new) == {(None, None)}
    assert "was not sent its headers" in events
    assert "hunter2" not in events + repr(checkpoint)


@pytest.mark.parametrize(
    ("origin", "is_sent"),
    [
        ("https://shop.example", True),
        ("https://www.shop.example", True),
        ("http://shop.example", False),
        ("https://shop.example:8443", False),
        ("https://cdn.shop.example", False),
        ("https://shop.example.other.example", False),
    ],
)
def test_secrets_are_for_one_host_and_never_drop_to_http(origin, is_sent):
    credentials = Credentials(Plan("", **SECRETS), "https://shop.example/")

    assert bool(credentials.headers_for(origin)) == is_sent


def test_a_header_cannot_smuggle_another():
    with pytest.raises(ValueError, match="line break"):
        run(Plan("https://shop.example", headers={"A": "b\r\nC: d"}))


@pytest.mark.parametrize("render", ["never", "always"])
def test_nothing_on_a_page_reaches_a_local_port_that_was_not_allowed(render):
    with site({"*": "private"}) as other, site({}) as shop:
        extra = f"""<link rel="stylesheet" href="{other.url}/a.css">
            <script src="{other.url}/a.js"></script><iframe src="{other.url}/frame"></iframe>
            <script>fetch("{other.url}/data"); fetch("/moved.png");
            new WebSocket("ws://127.0.0.1:{other.port}/")</script>"""
        shop.routes |= {
            "/robots.txt": f"Sitemap: {other.url}/sitemap.xml",
            "/": page("/moved", images=[f"{other.url}/a.png", "/moved.png"], extra=extra),
            "*": redirect(f"{other.url}/moved"),
        }
        result = crawled(shop, render=render)

    assert other.asked == []
    assert result.skipped == {
        f"{other.url}/a.png": Reason.REFUSED,
        "/moved.png": Reason.REFUSED,
        "/moved": Reason.OFF_SITE,
    }


def test_the_start_redirect_is_guarded_too():
    with site({"/": page()}) as other, site({"*": redirect(other.url)}) as shop:
        result = crawled(shop)

    assert (other.asked, result.skipped["/"]) == ([], Reason.REFUSED)
    assert f"add 127.0.0.1:{other.port} to ALTSPOT_ALLOW_HOSTS" in result.details["/"]


@pytest.fixture
def certificate(tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=shop.example")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("shop.example")]), False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    (tmp_path / "shop.pem").write_bytes(signed.public_bytes(pem) + private)
    return tmp_path / "shop.pem"


def test_https_is_checked_against_the_name_although_the_guard_picks_the_address(
    certificate, monkeypatch
):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    lookups = []

    def crawl_as(host):
        origin = f"https://{host}:{shop.port}"
        plan = Plan(origin, rate=0, render="never", allowed_hosts=frozenset({(host, shop.port)}))
        return run(plan, origin, resolver=lambda host, port: lookups.append(host) or ["127.0.0.1"])

    with site({"/": page("/a"), "/a": page()}, tls) as shop:
        assert "certificate of shop.example is not valid" in crawl_as("shop.example").details["/"]
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert crawl_as("shop.example").read == ["/", "/a"]
        assert "Hostname mismatch" in crawl_as("other.example").details["/"]

    assert len(lookups) == 3  # one a crawl, so a second answer could change nothing
