import dataclasses

from django.urls import reverse
from playwright.sync_api import expect

from auditor import exporting
from auditor.models import Audit
from auditor.reports.formats import FORMATS
from tests.reports.support import banner_audit
from tests.support.audits import banner
from tests.support.browser import *  # noqa: F403
from tests.support.browser import check_page
from tests.support.people import person
from tests.web.agency import site_with_history


def test_an_agency_brands_annotates_and_shares_a_report(visit):
    audit = site_with_history("Alder Bakery", "https://alder.example/", (4, 3, 2)).current_audit
    audit.findings.filter(rule="text-not-on-page").update(outcome="review")
    Audit.objects.filter(pk=audit.pk).update(extent=Audit.Extent.WITH_GAPS)

    page = visit("/branding/", person())
    page.get_by_label("Agency name").fill("Northlight")
    page.get_by_label("Main colour").fill("#ffe600")  # too pale for text
    logo = {"name": "a.png", "mimeType": "image/png", "buffer": banner("North", size=(160, 90))}
    page.get_by_label("Logo").set_input_files(logo)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_alt_text("The present logo")).to_be_visible()
    check_page(page, "branding")

    page.goto(reverse("reports", args=[audit.pk]))
    page.get_by_label("Notes for the client").fill("Banners are next.")
    page.get_by_role("button", name="Save notes").click()
    expect(page.get_by_text("now carry these notes")).to_be_visible()
    page.get_by_role("button", name="Create link").click()
    link = page.get_by_label("This audit").input_value()
    check_page(page, "reports")

    page = visit(link, None)
    expect(page.get_by_text("Banners are next.")).to_be_visible()
    expect(page.locator(".title")).to_have_css(
        "background-color", "rgb(255, 230, 0)"
    )  # the policy lets it style
    check_page(page, "shared-report")


def test_the_page_waits_for_the_worker_and_then_offers_the_file(visit, monkeypatch):
    monkeypatch.setitem(FORMATS, "csv", dataclasses.replace(FORMATS["csv"], worker_from=0))
    monkeypatch.setattr(exporting, "wake", lambda task: None)
    audit = banner_audit()

    page = visit(reverse("reports", args=[audit.pk]), person("viewer", audit.site.client))
    page.get_by_role("link", name="CSV").click()
    expect(page.get_by_text("Making the file")).to_be_visible()
    exporting.make_export()
    expect(page.get_by_text("The file is ready")).to_be_visible()
    check_page(page, "export")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert b"text-not-in-alt" in download.value.path().read_bytes()
