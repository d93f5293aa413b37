"""Real Chromium on the live server, with axe-core.

A test module asks for the fixtures with `from tests.support.browser import *  # noqa: F403`.
"""

import os
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from crawler.rendering.chromium import launch_options

__all__ = ["chromium", "visit"]

DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 375, "height": 740}
PATIENCE_MILLISECONDS = 30_000
# Chromium logs the status of a refused form or a missing page, which tests ask for on purpose.
_REFUSAL = re.compile(r"Failed to load resource: .* status of 4\d\d")


@pytest.fixture(scope="module")
def chromium():
    """For one module only: Playwright keeps an event loop running in this thread until it stops."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        expect.set_options(timeout=PATIENCE_MILLISECONDS)
        browser = playwright.chromium.launch(**launch_options())
        yield browser
        browser.close()


@contextmanager
def watched_page(chromium, address):
    """A page whose script errors, policy violations and failed requests fail the test."""
    problems = []

    def note(message):
        is_asset = "/static/" in message.location["url"].partition("?")[0]
        if message.type == "error" and (is_asset or not _REFUSAL.match(message.text)):
            problems.append(f"{message.text} ({message.location['url']})")

    with chromium.new_context(base_url=address, viewport=DESKTOP) as context:
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: problems.append(str(error)))
        yield page
    assert not problems


@pytest.fixture
def visit(chromium, live_server, transactional_db):
    """`visit(path, user)` opens the path as that person, or with None as nobody."""
    with watched_page(chromium, live_server.url) as page:

        def open_as(path, user):
            page.context.clear_cookies()
            if user:
                client, name = Client(), settings.SESSION_COOKIE_NAME
                client.force_login(user)
                cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
                page.context.add_cookies([cookie])
            page.goto(path)
            return page

        yield open_as


def check_page(page, name):
    """Fails on an axe-core violation or a sideways scroll, on a light desktop and a dark phone.

    With ALTSPOT_SCREENSHOTS set to a folder, it leaves a picture of each there.
    """
    for scheme, size in (("dark", PHONE), ("light", DESKTOP)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(size)
        if folder := os.environ.get("ALTSPOT_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{scheme}.png", full_page=True)
        if not page.evaluate("'axe' in window"):
            page.evaluate(Axe().axe_script)
        violations = page.evaluate(
            """async () => (await axe.run({resultTypes: ["violations"], preload: false}))
                .violations
                .flatMap(({id, nodes}) => nodes.map(at => [id, at.html, at.failureSummary]))"""
        )
        assert not violations, f"{name}, {scheme}: {violations}"
        overflow = page.evaluate("document.documentElement.scrollWidth - innerWidth")
        assert overflow <= 0, f"{name} scrolls sideways at {size['width']} pixels"
