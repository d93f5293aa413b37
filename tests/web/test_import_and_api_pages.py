"""The pages for importing and for the API."""

from django.urls import reverse
from playwright.sync_api import expect

from tests.support.audits import make_site
from tests.support.browser import *  # noqa: F403
from tests.support.browser import check_page
from tests.support.people import person
from tests.web.agency import MARKUP


def test_the_reference_needs_no_sign_in_and_a_token_is_made_and_revoked(visit):
    page = visit(reverse("api-reference"), None)
    expect(page.locator("#list_findings")).to_contain_text("/api/v1/audits/{audit_id}/findings")
    check_page(page, "api-reference")

    visit(reverse("api-tokens"), person())
    page.get_by_label("Name").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("tbody")).to_contain_text(MARKUP)
    check_page(page, "api-tokens")
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("No tokens yet")).to_be_visible()


def test_an_import_says_why_a_file_is_refused_and_previews_markup_as_text(visit):
    make_site("https://ash.example/", "ash.example", phone="555 0100")
    page = visit("/", person())
    page.get_by_role("link", name="Import clients").click()

    def preview(*lines):
        file = {"name": "clients.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
        page.get_by_label("Your sheet").set_input_files(file)
        page.get_by_role("button", name="Preview").click()

    preview("Client,Phone")
    expect(page.get_by_text("no column “URL”")).to_be_visible()
    check_page(page, "import")

    preview(
        "Client;URL;Phone;Country;Owner",
        "Ash Joinery;ash.example;020 7946 0958;UK",
        f"{MARKUP};planted.example",
        "Oak Lane Vets;oak.example;;Narnia",
    )
    expect(page.locator("tbody .badge")).to_have_text(["Error", "Update", "Add"])
    expect(page.locator("tbody")).to_contain_text(MARKUP)
    check_page(page, "import-preview")
