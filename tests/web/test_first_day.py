"""The dashboard as it is really started."""

import re
import signal

import httpx
from playwright.sync_api import expect

from auditor.demo.server import serving_demo
from tests.support.browser import *  # noqa: F403
from tests.support.browser import watched_page
from tests.support.commands import PATIENCE_SECONDS, Installation, eventually, free_port


def test_from_the_printed_link_to_a_finding(chromium, tmp_path, models_folder):
    port = free_port()
    with serving_demo() as bakery:
        altspot = Installation(tmp_path, models_folder, ALTSPOT_ALLOW_HOSTS=bakery.split("/")[2])
        with altspot.running("serve", "--port", port) as server:
            link = next(line.strip() for line in server.stdout if "/set-up/" in line)
            with watched_page(chromium, f"http://127.0.0.1:{port}") as page:
                page.goto(link)
                page.get_by_label("E-mail address").fill("owner@agency.example")
                page.get_by_label("Password", exact=True).fill("seven green loaves")
                page.get_by_label("Repeat the password").fill("seven green loaves")
                page.get_by_role("button", name="Create account").click()

                page.get_by_role("link", name="Add your first site").click()
                page.get_by_label("Website address").fill(bakery)
                page.get_by_role("button", name="Check and add").click()
                expect(page.get_by_role("button", name="Cancel audit")).to_be_visible()
                page.wait_for_url(re.compile(r"/sites/\d+/$"), timeout=PATIENCE_SECONDS * 2000)

                page.get_by_role("link", name="Image contradicts the page").click()
                expect(page).to_have_url(re.compile(r"/findings/\d+/"))
                expect(page.locator("main")).to_contain_text("555-0117")
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate()[1]


def test_behind_https_the_cookies_are_secure_and_other_hosts_are_refused(tmp_path):
    altspot, port = Installation(tmp_path, None, ALTSPOT_URL="https://audits.example"), free_port()
    proxied = {"Host": "audits.example", "X-Forwarded-Proto": "https"}

    def sign_in_page(headers):
        try:
            return httpx.get(f"http://127.0.0.1:{port}/sign-in/", headers=headers, trust_env=False)
        except httpx.TransportError:
            return None

    with altspot.running("web", "--port", port):
        response = eventually(lambda: sign_in_page(proxied))
        misdirected = sign_in_page({"Host": "elsewhere.example"})

    assert "; Secure" in response.headers["Set-Cookie"]
    assert "Strict-Transport-Security" in response.headers
    assert (misdirected.status_code, "ALTSPOT_URL" in misdirected.text) == (400, True)
