"""Triage, evidence and trying an image, as a person does them."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from auditor import trials
from auditor.models import Track
from tests.support.audits import banner, make_site
from tests.support.browser import *  # noqa: F403
from tests.support.browser import PATIENCE_MILLISECONDS, check_page
from tests.support.people import person
from tests.support.trials import woken  # noqa: F401
from tests.web.agency import MARKUP, audit_with

expect.set_options(PATIENCE_MILLISECONDS)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def answer(page, text, send="Enter"):
    page.keyboard.insert_text(text)
    page.keyboard.press(send)


def test_a_list_is_triaged_without_the_mouse(visit):
    audit = audit_with(make_site(), 2, sound=1)
    page = visit(reverse("findings", args=[audit.pk]), person(name="Sam"))
    rows, total = page.locator("[data-finding]"), audit.findings.count()
    first, second, third = (
        page.locator(f"[data-finding='{rows.nth(n).get_attribute('data-finding')}']")
        for n in range(3)
    )

    press(page, "j", "a", "d")
    answer(page, "Decoration")
    expect(first).to_contain_text("Accepted")
    expect(second).to_have_count(0)
    expect(third.get_by_role("link")).to_be_focused()

    press(page, "s", "Enter", "n")
    answer(page, MARKUP, "Control+Enter")
    expect(third).to_contain_text("Assigned to Sam")
    expect(third).to_contain_text(f"Note: {MARKUP}")
    press(page, "k", "X")
    expect(page.locator("#ticked")).to_have_text(re.compile(r"[2-9] findings selected"))
    check_page(page, "findings")

    press(page, "Escape", "u", "u", "u")
    expect(rows).to_have_count(total)
    assert list(Track.objects.exclude(decision="").values_list("decision")) == [("accepted",)]
    assert not Track.objects.exclude(note="", assignee=None)

    press(page, "?")
    check_page(page, "shortcuts")
    page.get_by_label("Use shortcuts").uncheck()
    page.reload()
    press(page, "j", "?")
    expect(page.locator("[data-finding] :focus, dialog[open]")).to_have_count(0)


def test_everything_that_matches_a_filter_is_dismissed_across_pages(visit):
    audit = audit_with(make_site(), 27, sound=0)
    page = visit(reverse("findings", args=[audit.pk]), person())

    page.get_by_label("Rule", exact=True).select_option("image-of-text")
    expect(page).to_have_url(re.compile("rule=image-of-text"))
    expect(page.locator("[data-finding]")).to_have_count(25)
    page.get_by_label("Select every finding").check()
    page.get_by_label("All 27 that match").check()
    page.locator("#bulk").get_by_role("button", name="Dismiss").click()
    expect(page.locator("#dismiss")).to_contain_text("27 findings")
    answer(page, "The client will not change it")

    expect(page.get_by_text("No finding matches")).to_be_visible()
    dismissed = audit.findings.filter(dismissed=True)
    assert [finding.rule for finding in dismissed] == ["image-of-text"] * 27
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("[data-finding]")).to_have_count(25)


def test_a_misreading_is_corrected_from_its_evidence(visit):
    audit = audit_with(make_site(), 2, sound=1, words="Sunnier tale", alt="Summer sale")
    page = visit(reverse("findings", args=[audit.pk]) + "?rule=text-not-in-alt", person())
    press(page, "j", "o")
    expect(page.locator("#to-next")).to_be_visible()
    expect(page.locator(".words path.neither")).to_have_count(4)
    check_page(page, "finding")

    press(page, "v", "v")
    expect(page.locator("path.paragraphs")).to_be_visible()
    expect(page.locator(".words")).to_be_hidden()
    press(page, "a")
    expect(page.locator("#triage")).to_contain_text("Accepted by")
    press(page, "e")
    page.get_by_label("What the image says").fill("Summer sale")
    check_page(page, "correcting")
    page.get_by_role("button", name="Save and judge again").click()

    expect(page.get_by_text("no longer raised")).to_be_visible()
    expect(page.locator(".word.alt")).to_have_text(["Summer", "sale"])
    assert audit.findings.filter(rule="text-not-in-alt").count() == 1
    check_page(page, "image")

    page.get_by_role("button", name="Correct").click()
    page.get_by_role("button", name="Take it back").click()
    expect(page.locator(".word").first).to_have_text("Sunnier")


def test_markup_in_an_alt_or_an_image_stays_text(visit):
    audit = audit_with(make_site(), 1, sound=2, words=f"Sale {MARKUP}", alt=f"Tile {MARKUP}")
    finding = audit.findings.filter(file__text__contains="planted").first()
    page = visit(reverse("finding", args=[finding.pk]), person())
    expect(page.locator(".texts")).to_contain_text(MARKUP)
    expect(page.locator(".transcript")).to_contain_text(MARKUP)
    expect(page.locator("#planted")).to_have_count(0)

    page.goto(reverse("gallery", args=[audit.pk]))
    expect(page.locator(".tiles")).to_contain_text(MARKUP)
    check_page(page, "gallery")
    page.get_by_role("searchbox").fill("<script>planted")
    press(page, "Enter")
    expect(page.locator("mark")).to_have_text("script>planted")
    expect(page.locator("#planted")).to_have_count(0)
    check_page(page, "search")


@pytest.mark.usefixtures("woken")
def test_a_chosen_image_is_read_and_outlined(visit):
    page = visit(reverse("try-image"), person("staff"))
    check_page(page, "try")
    chosen = {"name": "offer.png", "mimeType": "image/png", "buffer": banner("Summer sale")}
    page.locator("#upload").set_input_files(chosen)
    expect(page.get_by_text("Waiting for a reader")).to_be_visible()

    trials.read_trial()

    expect(page.locator(".word")).to_have_text(["Summer", "sale"])
    page.get_by_label("Characters").check()
    expect(page.locator("path.characters")).to_be_visible()
    check_page(page, "trial")
