import re

from django.urls import reverse
from playwright.sync_api import expect

from auditor import accounts
from auditor.models import Audit, Client, User
from auditor.models.work import State
from auditor.pipeline.starting import queue_audit, stop
from crawler.events import PageSkipped, Reason
from tests.rules.builders import SITE
from tests.support.audits import make_site
from tests.support.browser import *  # noqa: F403
from tests.support.browser import check_page
from tests.support.people import person
from tests.web.agency import MARKUP, audit_with, marked_audit, site_with_history
from tests.web.routes import addresses


def check_each(page, pages):
    for name, address in pages.items():
        page.goto(address)
        check_page(page, name)


def test_the_pages_before_signing_in_are_accessible(visit):
    check_page(visit(accounts.set_up_path(), None), "set-up")
    pages = {
        "sign-in": reverse("sign-in"),
        "forgot-password": reverse("forgot-password"),
        "set-password": accounts.password_path(person()),
        "not-found": "/nowhere/",
    }
    check_each(visit("/", None), pages)


def test_the_empty_states_are_accessible(visit):
    page = visit("/", person())
    check_page(page, "portfolio-empty")
    page.goto(reverse("site", args=[make_site().pk]))
    check_page(page, "site-empty")


def test_a_working_portfolio_is_accessible(visit):
    site = site_with_history("Puddlewick Bakehouse", f"{SITE}/", (8, 6, 7, 3, 2))
    site_with_history("Harbour Dental", "https://harbour-dental.example/", (1, 4))
    stop(queue_audit(make_site("https://a.example/", "Ash Joinery")), State.FAILED, "No answer.")
    walls = [PageSkipped(f"{SITE}/x{n}", Reason.BLOCKED, "It answered 403.") for n in range(9)]
    blocked = audit_with(
        make_site("https://lumen.example/", "Lumen Yoga"), 0, sound=2, events=walls
    )
    make_site("https://oak.example/", "Oak Lane Vets")
    colleague = person("staff", site.client, name="Front desk")

    pages = {name: reverse(name) for name in ("portfolio", "add-site", "people", "account")}
    pages |= {
        name: reverse(name, args=[site.pk])
        for name in ("site", "history", "site-settings", "site-crawl", "site-access", "site-rules")
    }
    pages |= {name: reverse(name, args=[blocked.pk]) for name in ("audit", "pages")}
    pages["unread-images"] = reverse("unread-images", args=[blocked.pk])
    pages["site-blocked"] = reverse("site", args=[blocked.site_id])
    pages["person"] = reverse("person", args=[colleague.pk])
    pages["client"] = reverse("client", args=[site.client_id])
    check_each(visit("/", person()), pages)


def test_typing_in_the_portfolio_narrows_it_and_keeps_the_search_in_the_address(visit):
    make_site("https://ash.example/", "Ash Joinery")
    make_site("https://oak.example/", "Oak Lane Vets")
    page = visit("/", person())

    page.get_by_role("searchbox").fill("vets")

    expect(page.locator("tbody th")).to_have_text([re.compile("Oak Lane Vets")])
    expect(page).to_have_url(re.compile("q=vets"))


def test_an_audit_is_watched_and_cancelled(visit):
    audit = queue_audit(make_site())
    page = visit(reverse("audit", args=[audit.pk]), person())

    Audit.objects.update(pages_read=7, pages_waiting=13)
    expect(page.get_by_text("7 of 20 found so far")).to_be_visible()
    check_page(page, "progress")
    page.get_by_role("button", name="Cancel audit").click()

    expect(page.get_by_text("was cancelled")).to_be_visible()
    assert Audit.objects.get().state == State.CANCELLED


def test_a_page_that_is_being_watched_goes_to_sign_in_when_access_ends(visit):
    page = visit(reverse("audit", args=[queue_audit(make_site()).pk]), person())

    User.objects.update(is_active=False)

    expect(page).to_have_url(re.compile("/sign-in/"))


def test_a_client_is_deleted_only_after_its_name_is_typed(visit):
    client = site_with_history("Ash Joinery", f"{SITE}/", (2, 1)).client
    page = visit(reverse("client", args=[client.pk]), person())
    page.get_by_role("button", name="Delete", exact=True).click()

    page.get_by_label("to confirm").fill("Ash")
    page.keyboard.press("Enter")
    expect(page.get_by_text("nothing was deleted")).to_be_visible()
    check_page(page, "delete-client")
    page.get_by_label("to confirm").fill("Ash Joinery")
    page.keyboard.press("Enter")

    expect(page.get_by_text("Deleted Ash Joinery.")).to_be_visible()
    assert not Client.objects.exists()


def test_an_invitation_link_is_shown_when_there_is_no_mail_server(visit):
    page = visit(reverse("invite"), person())
    page.get_by_label("E-mail address").fill("new@agency.example")
    page.get_by_role("button", name="Create invitation link").click()
    link = page.get_by_label("Send this link").input_value()
    check_page(page, "invitation")

    visit(link, None)
    page.get_by_label("New password").fill("seven green loaves")
    page.get_by_label("Repeat the password").fill("seven green loaves")
    page.keyboard.press("Enter")

    expect(page.get_by_role("heading", name="No sites yet")).to_be_visible()


def test_markup_in_a_name_an_alt_or_an_images_text_stays_text_on_every_page(visit, client):
    audit = marked_audit(MARKUP)
    person("staff", audit.site.client, name=MARKUP)
    user = person(name=MARKUP)
    client.force_login(user)

    for name, address in addresses(audit).items():
        response = client.get(address)
        if response.get("Content-Type", "").startswith("text/html"):
            assert b"<script>planted" not in response.getvalue(), name

    page = visit(reverse("pages", args=[audit.pk]), user)
    expect(page.locator("tbody")).to_contain_text(MARKUP)
    expect(page.locator("#planted")).to_have_count(0)
