"""The client report as a tagged PDF, printed by Chromium with no network and no script."""

from typing import BinaryIO

from playwright.sync_api import Error, sync_playwright

from auditor.models import Audit
from auditor.reports.as_html import render
from auditor.reports.formats import ExportError
from crawler.rendering.chromium import MissingChromium, launch_options

PATIENCE_MILLISECONDS = 180_000


def write(audit: Audit, file: BinaryIO) -> None:
    try:
        options = launch_options()
    except MissingChromium as error:
        raise ExportError(f"The PDF needs a browser. {error}") from None
    html = render(audit, for_print=True).html
    try:
        with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
            page = browser.new_page(offline=True, java_script_enabled=False)
            page.set_default_timeout(PATIENCE_MILLISECONDS)
            page.set_content(html)
            printed = page.pdf(
                tagged=True, outline=True, prefer_css_page_size=True, print_background=True
            )
    except Error as error:
        cause = error.message.partition("\n")[0]
        raise ExportError(f"Chromium could not print the PDF: {cause}") from None
    file.write(printed)
