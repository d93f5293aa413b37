"""A second crawl of a site, and a crawl that is interrupted."""

import multiprocessing
import threading
import time
from collections import Counter

import psutil
import pytest

from crawler.crawl import Crawl
from crawler.events import PageRead
from tests.support.crawls import Crawled, crawled, page, plan_for
from tests.support.sites import Answer, redirect, site

DRAWING = "<svg width=300 height=90><path d='M0 0h9v{}z M20 0h9v9z M40 0h9v9z'/></svg>".format


def bakery():
    sheet = '<link rel="stylesheet" href="/a.css"><div class="hero">Hello</div>'
    return {
        "/": page("/a", images=["/a.png"], extra=sheet),
        "/a": page(extra=DRAWING(90)),
        "/a.css": '@import "b.css";',
        "/b.css": ".hero { background: url(/summer.png) }",
        "/a.png": b"a",
        "/summer.png": b"summer",
        "/winter.png": b"winter",
    }


def test_an_unchanged_site_sends_no_page_or_image_again():
    with site(bakery()) as shop:
        first = crawled(shop)
        shop.requests.clear()
        second = crawled(shop, history=first)

    assert {r.path for r in shop.requests if r.status == 200} == {"/a.css", "/b.css"}
    assert second.records == first.records
    assert [image.content for image in second.fetched.values()] == [None] * 3
    assert second.fetched["/a.png"].delivery == first.fetched["/a.png"].delivery


def test_a_changed_style_sheet_or_image_shows_through_an_unchanged_page():
    with site(bakery()) as shop:
        first = crawled(shop)
        shop.routes |= {"/b.css": ".hero { background: url(/winter.png) }", "/a.png": b"new"}
        fetched = crawled(shop, history=first).fetched

    assert (fetched["/winter.png"].content, fetched["/a.png"].content) == (b"winter", b"new")
    assert "/summer.png" not in fetched


def test_a_changed_script_shows_through_an_unchanged_page():
    script = "document.body.insertAdjacentHTML('beforeend', '<img src=/{}.png alt=Sale>')".format
    home = page(extra='<script src="/a.js"></script>')
    with site(bakery() | {"/": home, "/a.js": script("summer")}) as shop:
        first = crawled(shop, render="auto")
        shop.routes["/a.js"] = script("winter")
        second = crawled(shop, render="auto", history=first)

    assert (list(first.fetched), list(second.fetched)) == (["/summer.png"], ["/winter.png"])
    assert shop.asked.count("/summer.png") == 1  # for the browser and the audit together


def test_a_lifted_noindex_header_is_noticed():
    barred = {"X-Robots-Tag": "noindex"}
    routes = {"/": page(images=["/a.png"]), "/a.png": b"a"}
    with site({path: Answer(body, headers=barred) for path, body in routes.items()}) as shop:
        first = crawled(shop)
        shop.routes = routes
        second = crawled(shop, history=first)

    assert (first.records["/"].robots, second.records["/"].robots) == (("noindex",), ())
    assert second.fetched["/a.png"].delivery.robots == ()


def identities(events):
    return Counter(
        (type(e), e.page.url if isinstance(e, PageRead) else getattr(e, "url", e)) for e in events
    )


@pytest.mark.parametrize("stride", [3, 10])
def test_an_interrupted_crawl_goes_on_and_neither_loses_nor_repeats_an_event(stride):
    routes = {
        f"/p{n}": page(f"/p{n + 1}", "/a.pdf", images=[f"/{n}.png"], extra=DRAWING(50 + n))
        for n in range(3)
    }
    routes |= {
        "/": redirect("/p0"),
        "/0.png": b"0",
        "/orphan": page("/old"),
        "/old": redirect("/p1"),
    }
    with site(routes) as shop:
        shop.routes["/sitemap.xml"] = f"{shop.url}/orphan"
        whole = crawled(shop)
        events, checkpoint, batch = [], None, [None] * stride
        while len(batch) == stride:
            with Crawl(plan_for(shop), checkpoint=checkpoint) as crawl:
                batch = [
                    e for _, e in zip(range(stride), filter(None, crawl.events()), strict=False)
                ]
                checkpoint = crawl.checkpoint()
            events += batch

    assert identities(events) == identities(whole.events)
    assert len(Crawled(shop.url, events).fetched) == 4


def test_a_slow_reader_holds_the_crawl_back(monkeypatch):
    monkeypatch.setattr("crawler.ledger.OUTBOX_BYTES", 2**18)
    with site({"/": page(*(f"/p{n}" for n in range(900))), "*": page()}) as shop:
        with Crawl(plan_for(shop)) as crawl:
            next(filter(None, crawl.events()))
            time.sleep(1.5)

            assert crawl.pages_waiting > 700
        assert len(shop.asked) < 200


@pytest.mark.parametrize("render", ["never", "always"])
def test_leaving_stops_every_thread_and_process_while_a_server_hangs(render):
    release = threading.Event()
    hang = lambda request: release.wait(60) and ""  # noqa: E731
    home = page(extra='<script src="/hang"></script>') if render == "always" else page("/hang")
    before = set(psutil.Process().children(recursive=True))
    with site({"/": home, "/hang": hang}) as shop:
        with Crawl(plan_for(shop, render=render)) as crawl:
            next(event for event in crawl.events() if event is None and "/hang" in shop.asked)
            started = set(psutil.Process().children(recursive=True)) - before

        threads = [thread.name for thread in threading.enumerate() if "crawl" in thread.name]
        release.set()

    _, alive = psutil.wait_procs(started, timeout=2)
    assert started
    assert (threads, [p for p in alive if p.status() != psutil.STATUS_ZOMBIE]) == ([], [])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_crawl_runs_in_a_daemonic_worker_process():
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    with site(bakery()) as shop:
        worker = context.Process(target=lambda: results.put(crawled(shop).read), daemon=True)
        worker.start()

        assert results.get(timeout=60) == ["/", "/a"]
        worker.join()
