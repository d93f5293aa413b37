"""A working day, on a running `altspot serve`: import, audit, triage, correct, then a script."""

import re
import signal

import httpx
from playwright.sync_api import expect

from auditor.demo import COUNTRY, NAME, PHONE
from auditor.demo.server import serving_demo
from tests.support.browser import *  # noqa: F403
from tests.support.browser import watched_page
from tests.support.commands import PATIENCE_SECONDS, Installation, free_port
from tests.support.workbooks import workbook


def test_a_working_day(chromium, tmp_path, models_folder):
    port, sheet = free_port(), tmp_path / "clients.xlsx"
    dashboard = f"http://127.0.0.1:{port}"
    with serving_demo() as bakery:
        rows = [[NAME, bakery, PHONE, COUNTRY], ["Oak Lane Vets", "coming soon"]]
        sheet.write_bytes(
            workbook([["Our clients"], [], ["Client", "Site", "Phone", "Country"], *rows])
        )
        altspot = Installation(
            tmp_path / "home", models_folder, ALTSPOT_ALLOW_HOSTS=bakery.split("/")[2]
        )
        with altspot.running("serve", "--port", port) as server:
            link = next(line.strip() for line in server.stdout if "/set-up/" in line)
            with watched_page(chromium, dashboard) as page:
                set_up(page, link)
                import_clients(page, sheet)
                audit(page)
                findings = triage_by_keyboard(page)
                correct_the_phone_number(page, findings)
                token = make_token(page)
            decided = ask_the_api(dashboard, token)
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate()[1]

    assert decided == [("accepted", ""), ("dismissed", "The client wants it so")]


def set_up(page, link):
    page.goto(link)
    page.get_by_label("E-mail address").fill("owner@agency.example")
    page.get_by_label("Password", exact=True).fill("seven green loaves")
    page.get_by_label("Repeat the password").fill("seven green loaves")
    page.get_by_role("button", name="Create account").click()


def import_clients(page, sheet):
    page.get_by_role("link", name="Import a sheet").click()
    page.get_by_label("Your sheet").set_input_files(sheet)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("row", name="Oak Lane Vets")).to_contain_text("not one web address")
    page.get_by_role("button", name="Import 1 row").click()
    expect(page.locator("tbody th")).to_have_text([re.compile(NAME)])


def audit(page):
    page.get_by_role("link", name=NAME).click()
    page.get_by_role("button", name=re.compile("audit", re.IGNORECASE)).first.click()
    expect(page.get_by_role("button", name="Cancel audit")).to_be_visible()
    page.wait_for_url(re.compile(r"/sites/\d+/$"), timeout=PATIENCE_SECONDS * 2000)


def triage_by_keyboard(page):
    """Returns the address of the findings."""
    page.get_by_role("link", name="Findings", exact=True).click()
    page.wait_for_url(re.compile(r"/findings/$"))
    findings = page.url
    page.goto(f"{findings}?q=offer-banner")
    rows = page.locator("[data-finding]")
    before = rows.count()
    for key in "jad":
        page.keyboard.press(key)
    page.keyboard.insert_text("The client wants it so")
    page.keyboard.press("Enter")
    expect(rows).to_have_count(before - 1)
    expect(rows.first).to_contain_text("Accepted")
    return findings


def correct_the_phone_number(page, findings):
    page.goto(f"{findings}?rule=fact-conflict")
    for key in "jo":
        page.keyboard.press(key)
    page.wait_for_url(re.compile(r"/findings/\d+/"))
    page.keyboard.press("e")
    reading = page.get_by_label("What the image says")
    assert "555-0117" in reading.input_value()
    reading.fill(reading.input_value().replace("555-0117", "555-0142"))
    page.get_by_role("button", name="Save and judge again").click()
    expect(page.get_by_text("no longer raised")).to_be_visible()


def make_token(page):
    page.get_by_label("Your account").click()
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("Name").fill("Monthly export")
    page.get_by_role("button", name="Create token").click()
    return page.get_by_label("Your new token").input_value()


def ask_the_api(dashboard, token):
    """The decisions that a script sees."""
    headers = {"Authorization": f"Bearer {token}"}
    with httpx.Client(base_url=f"{dashboard}/api/v1", headers=headers, trust_env=False) as api:
        (site,) = api.get("/sites").json()["items"]
        listed = api.get(f"/audits/{site['current_audit']['id']}/findings?decision=any").json()
    assert "fact-conflict" not in [finding["rule"] for finding in listed["items"]]
    standings = [finding["triage"] for finding in listed["items"]]
    return sorted((one["decision"], one["reason"]) for one in standings if one["decided_at"])
