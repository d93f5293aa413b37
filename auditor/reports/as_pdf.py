"""The client report as a tagged PDF, printed by Chromium with no network."""

import logging
from typing import BinaryIO

from playwright.sync_api import Error, Page, sync_playwright

from auditor.models import Audit, Branding
from auditor.reports.as_html import MARGIN_MILLIMETRES, render
from auditor.reports.formats import ExportError
from crawler.rendering.chromium import MissingChromium, launch_options

log = logging.getLogger(__name__)

PATIENCE_MILLISECONDS = 180_000
PAPER_MILLIMETRES: dict[str, tuple[float, float]] = {
    Branding.Paper.A4: (210, 297),
    Branding.Paper.LETTER: (215.9, 279.4),
}
PIXELS_A_MILLIMETRE = 96 / 25.4

# Sets each of the owner's pages in the largest type that keeps it to one sheet.
FIT_OWNERS_PAGES = """() => {
  for (const sheet of document.querySelectorAll(".summary, .priorities"))
    for (let percent = 115; percent >= 70; percent -= 3) {
      sheet.style.zoom = percent / 100;
      if (sheet.getBoundingClientRect().height < 0.98 * innerHeight) break;
    }
}"""
# Those that are drawn just as a code point that no font has.
CHARACTERS_WITH_NO_FONT = """() => {
  const pen = new OffscreenCanvas(24, 24).getContext("2d", {willReadFrequently: true});
  pen.font = `16px ${getComputedStyle(document.body).fontFamily}`;
  const drawn = character => {
    pen.clearRect(0, 0, 24, 24);
    pen.fillText(character, 2, 18);
    return pen.getImageData(0, 0, 24, 24).data.join();
  };
  const unknown = drawn("\\u0378"), letters = new Set(document.body.innerText.match(/\\p{L}/gu));
  return [...letters].filter(letter => drawn(letter) === unknown).join("");
}"""


def write(audit: Audit, file: BinaryIO) -> None:
    try:
        options = launch_options()
    except MissingChromium as error:
        raise ExportError(f"The PDF needs a browser. {error}") from None
    html, paper = render(audit, for_print=True).html, Branding.current().paper
    try:
        with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
            printed = _printed(browser.new_page(offline=True), html, paper)
    except Error as error:
        cause = error.message.partition("\n")[0]
        raise ExportError(f"Chromium could not print the PDF: {cause}") from None
    file.write(printed)


def _printed(page: Page, html: str, paper: str) -> bytes:
    width, height = (
        round((side - 2 * MARGIN_MILLIMETRES) * PIXELS_A_MILLIMETRE)
        for side in PAPER_MILLIMETRES[paper]
    )
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(media="print")
    page.set_content(html)
    page.evaluate(FIT_OWNERS_PAGES)
    if missing := page.evaluate(CHARACTERS_WITH_NO_FONT):
        log.warning("The PDF shows boxes for %s: install the Noto fonts, with CJK.", missing[:20])
    return page.pdf(tagged=True, outline=True, prefer_css_page_size=True, print_background=True)
