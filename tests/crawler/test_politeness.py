"""robots.txt, pacing and backing off. A test may demand a wait, but never haste."""

import asyncio
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from crawler.events import Reason
from crawler.pacing import MAX_WINDOW, MIN_WINDOW, Host, MemoryPacer, Window, retry_after
from crawler.replies import Skip
from crawler.threads import Threads
from tests.support.crawls import crawled, page
from tests.support.sites import Answer, in_turn, site


@pytest.fixture(autouse=True)
def short_retries(monkeypatch):
    monkeypatch.setattr("crawler.fetch.FIRST_RETRY_SECONDS", 0.01)


class NotingPacer:
    def __init__(self):
        self.turns, self.holds = [], []

    def reserve(self, host, interval):
        self.turns.append((host, interval))
        return 0

    def hold(self, host, seconds):
        self.holds.append(seconds)


def test_robots_txt_is_read_with_its_bom_wildcards_and_longest_match():
    rules = "\ufeffUser-agent: *\nDisallow: /*.php$\nDisallow: /private\nAllow: /private/menu"
    links = ["/a.php", "/a.php?x", "/private/staff", "/private/menu"]
    home = page(*links, images=["/private/a.png"])
    html = Answer(page(), headers={"Content-Type": "text/html"})
    with site({"/robots.txt": rules, "/": home, "*": html}) as shop:
        result = crawled(shop)

    assert result.read == ["/", "/a.php?x", "/private/menu"]
    barred = ["/a.php", "/private/staff", "/private/a.png"]
    assert result.skipped == dict.fromkeys(barred, Reason.ROBOTS)
    assert not set(barred) & set(shop.asked)


@pytest.mark.parametrize(("status", "read"), [(404, ["/"]), (403, ["/"]), (503, []), (500, [])])
def test_a_missing_robots_txt_allows_all_and_a_failing_one_nothing(status, read):
    with site({"/robots.txt": Answer("", status), "/": page()}) as shop:
        result = crawled(shop)

    assert result.read == read
    assert read or ("/" not in shop.asked and "robots.txt" in result.details["/"])


@pytest.mark.parametrize("agent", ["Googlebot", "Googlebot-Image"])
def test_an_image_barred_to_google_is_fetched_and_marked(agent):
    routes = {
        "/robots.txt": f"User-agent: {agent}\nDisallow: /a.png",
        "/": page(images=["/a.png", "/b.png"]),
        "/a.png": b"a",
        "/b.png": Answer(b"b", headers={"X-Robots-Tag": "noindex"}),
    }
    with site(routes) as shop:
        fetched = crawled(shop).fetched

    a, b = fetched["/a.png"].delivery, fetched["/b.png"].delivery
    assert (a.barred_to_google, a.robots, a.content_type, a.size) == (True, (), "image/png", 1)
    assert (b.barred_to_google, b.robots) == (False, ("noindex",))


def test_every_request_takes_a_turn_at_the_slower_of_rate_and_crawl_delay():
    pacer = NotingPacer()
    routes = {"/robots.txt": "User-agent: *\nCrawl-delay: 3", "/a": page(), "/a.png": b"a"}
    with site(routes | {"/": page("/a", images=["/a.png"])}) as shop:
        crawled(shop, rate=5, pacer=pacer)

    host = f"127.0.0.1:{shop.port}"
    assert pacer.turns == [(host, 0.2)] + [(host, 3)] * (len(shop.asked) - 1)


def test_the_rate_is_kept():
    with site({"/": page(*(f"/p{n}" for n in range(20))), "*": page()}) as shop:
        began = datetime.now()
        crawled(shop, rate=25)

    assert (datetime.now() - began).total_seconds() >= (len(shop.asked) - 1) / 25


def test_crawls_that_share_a_pacer_take_turns():
    pacer = MemoryPacer()
    pacer.hold("b", 500)

    waits = [pacer.reserve(host, 100) for host in "aaab"]

    assert waits == pytest.approx([0, 100, 200, 500], abs=20)


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_waited_out_and_passed_to_other_workers(status):
    pacer = NotingPacer()
    with site({"/": in_turn(Answer("", status, {"Retry-After": "1"}), page())}) as shop:
        result = crawled(shop, pacer=pacer)

    first, second = (request.time for request in shop.requests if request.path == "/")
    assert (result.read, pacer.holds) == (["/"], [1])
    assert second - first >= 1


def test_a_passing_error_is_retried_and_a_lasting_one_reported():
    routes = {"/a.png": in_turn(Answer("", 502), b"a"), "/busy": Answer("", 429)}
    with site(
        routes | {"/": page("/busy", "/bad", images=["/a.png"]), "/bad": Answer("", 500)}
    ) as s:
        result = crawled(s)

    assert result.fetched["/a.png"].content == b"a"
    assert result.skipped == {"/busy": Reason.BLOCKED, "/bad": Reason.SERVER_ERROR}


def test_a_site_that_asks_for_an_hour_is_left_alone():
    busy = Answer("", 429, {"Retry-After": "3600"})
    routes = {"/": page(*(f"/p{n}" for n in range(100))), "/robots.txt": "", "/sitemap.xml": ""}
    with site(routes | {"*": busy}) as shop:
        result = crawled(shop, rate=20)

    assert list(result.skipped.values()) == [Reason.BLOCKED] * 100
    assert len(shop.asked) < 25


def test_a_firewall_that_challenges_every_page_is_not_kept_at():
    challenge = Answer("", 403, {"cf-mitigated": "challenge"})
    with site({"/": page(*(f"/p{n}" for n in range(200))), "*": challenge}) as shop:
        result = crawled(shop)

    assert list(result.skipped.values()) == [Reason.BLOCKED] * 200
    assert len(shop.asked) < 100


def test_requests_that_fail_together_do_not_end_the_crawl():
    async def after_a_burst():
        thread = Threads("test", 1)
        host, sent_at = Host("shop", 0, MemoryPacer(), thread), time.monotonic()
        for _ in range(MAX_WINDOW):
            await host.failed(Skip(Reason.UNREACHABLE, "Reset."), sent_at)
        await host.turn(urgent=False)
        for _ in range(4):
            await host.failed(Skip(Reason.UNREACHABLE, "Reset."), time.monotonic())
        with pytest.raises(Skip, match="Not tried"):
            await host.turn(urgent=False)

    asyncio.run(after_a_burst())


def test_retry_after_may_be_a_date():
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=600), usegmt=True)

    assert retry_after(later) == pytest.approx(600, abs=30)
    assert [retry_after(text) for text in ("7", "soon", "", "-1")] == [7, None, None, None]


@pytest.mark.parametrize(
    ("rate", "latency", "open_at_once"), [(5, 0.1, MIN_WINDOW), (5, 2, 10), (0, 0.5, MAX_WINDOW)]
)
def test_no_more_connections_are_opened_than_the_rate_needs(rate, latency, open_at_once):
    async def places():
        window = Window(rate)
        for load in range(100):
            async with window:
                window.observe(latency + load)
        entering = [asyncio.create_task(window.__aenter__()) for _ in range(100)]
        await asyncio.sleep(0)
        return sum(task.done() for task in entering)

    assert asyncio.run(places()) == open_at_once
