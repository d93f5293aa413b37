import threading

from crawler.plan import Plan
from crawler.preflight import Preflight, check
from tests.support.crawls import page, plan_for
from tests.support.sites import Answer, redirect, site


def test_a_healthy_site_needs_no_advice_whatever_its_crawl_delay():
    with site({"/robots.txt": "User-agent: *\nCrawl-delay: 30", "/": page("/a")}) as shop:
        assert check(plan_for(shop, rate=5)) == Preflight()

    assert shop.asked == ["/robots.txt", "/"]


def test_a_redirect_to_a_page_made_by_scripts_is_reported():
    shell = '<div id="root"></div><script src="/app.js"></script>'
    with site({"/": redirect("/app"), "/app": shell}) as shop:
        found = check(plan_for(shop))

    assert (found.ok, found.redirected_to, found.needs_rendering) == (True, f"{shop.url}/app", True)
    assert "set rendering to auto" in found.advice


def test_a_blocked_site_is_reachable_and_comes_with_advice():
    with site({"*": Answer("", 403)}) as shop:
        found = check(plan_for(shop))

    assert (found.ok, found.reachable, found.blocked) == (False, True, True)
    assert "allow the user agent" in found.advice


def test_a_silent_server_is_not_waited_for(monkeypatch):
    monkeypatch.setattr("crawler.preflight.SECONDS", 0.3)
    release = threading.Event()
    with site({"*": lambda request: release.wait(60) and ""}) as shop:
        found = check(plan_for(shop))
        release.set()

    assert (found.reachable, found.blocked) == (False, False)


def test_a_mistyped_address_is_advice_and_no_exception():
    assert "must start with http" in check(Plan("htp://shop.example")).advice
