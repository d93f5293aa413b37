from playwright.sync_api import expect

from auditor import tasks
from auditor.alerts.events import announce
from auditor.models import Audit, Delivery, Schedule
from tests.schedules import shop
from tests.support.browser import *  # noqa: F403
from tests.support.browser import check_page
from tests.support.people import person
from tests.support.receivers import channel, run_audits, run_deliveries
from tests.web.agency import site_with_history


def test_a_schedule_is_set_and_its_report_approved(visit, inbox):
    site = site_with_history("Alder", "https://alder.example/", (2, 1), country="GB")
    page = visit(f"/sites/{site.pk}/settings/schedule/", person())
    page.get_by_label("Audit this site").select_option("weekly")
    expect(page.get_by_label("Cron line")).to_be_hidden()
    page.get_by_label("Day of the week").select_option("Tuesday")
    page.get_by_label("Time", exact=True).fill("07:30")
    page.get_by_label("Mail the report to").fill("owner@alder.example")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Europe/London time: Tue")).to_be_visible()
    assert Schedule.objects.get().timetable == "weekly on Tuesday at 07:30"

    Audit.objects.update(scheduled=True)
    announce(Audit.objects.latest("pk"))
    page.goto("/")
    check_page(page, "portfolio-next")
    page.get_by_role("link", name="Report to approve").click()
    page.wait_for_url("**/schedule/")
    check_page(page, "schedule")
    page.get_by_role("button", name="Approve and send").click()
    expect(page.get_by_text("on its way")).to_be_visible()
    assert Delivery.objects.get().state == "waiting"


def test_a_webhook_is_added_and_tested(visit, hook):
    channel("email", "team@agency.example").deliveries.create(event="test")
    page = visit("/alerts/", person())
    page.get_by_label("Send by").select_option("webhook")
    page.get_by_label("Address").fill(hook.url)
    page.get_by_role("button", name="Add").click()
    assert page.get_by_label("signing secret").input_value().startswith("whsec_")
    page.get_by_role("button", name="Send a test").last.click()
    expect(page.get_by_text("is queued")).to_be_visible()

    run_deliveries()

    expect(page.get_by_text("Sent", exact=True)).to_be_visible()
    assert [post.json["type"] for post in hook.posts] == ["test"]
    check_page(page, "alerts")
    page.goto("/retention/")
    check_page(page, "retention")


def test_a_mended_finding_is_rechecked_at_once(visit, workers, settings):
    with shop.open_shop(settings) as (server, site):
        audit = tasks.start_audit(site)
        run_audits()
        finding = audit.findings.get(rule=shop.RULE, file__url__contains="offer")
        server.routes["/offers"] = shop.offers(shop.OFFER)
        page = visit(f"/findings/{finding.pk}/", person())
        page.get_by_role("button", name="Recheck").click()
        page.wait_for_url("**/audits/*/")
        run_audits()

    expect(page.get_by_text("This is a recheck of 1 page.")).to_be_visible()
    expect(page.locator(".list .badge.good").first).to_have_text("Fixed")
    check_page(page, "changes")
    page.get_by_role("link", name="Pages", exact=True).click()
    expect(page.get_by_role("button", name="Recheck")).to_have_count(5)
    check_page(page, "pages-recheck")
