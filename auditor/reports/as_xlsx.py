"""The edits as an Excel workbook, written row by row."""

import io
import tempfile
from functools import cache
from typing import Any, BinaryIO

from PIL import Image as Pillow
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from auditor import previews
from auditor.models import Audit, Branding
from auditor.reports.caveats import caveats, notices
from auditor.reports.edits import COLUMNS, edits
from auditor.reports.palette import palette

MOST_THUMBNAILS = 2000  # rows; Excel grows slow with more floating pictures, and so with links
ROWS_A_SHEET = 1_000_000
THUMBNAIL = (132, 84)  # pixels
MARGIN = 4
SHARPNESS = 2  # pixels stored for each one shown
LONGEST_LINK = 1000
LINKED = ("Page", "Image")
MOVE_AND_SIZE_WITH_CELL = 1  # so that a filter hides a row's picture with it


def write(audit: Audit, file: BinaryIO) -> None:
    brand = Branding.current()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as workbook,
    ):
        workbook.set_properties({"title": f"Image audit of {audit.site}", "author": brand.name})
        cell = {"valign": "top", "text_wrap": True}
        heading = {"bold": True, "font_color": "white", "bg_color": palette(brand.colour).ink}
        styles = {
            "cell": workbook.add_format(cell),
            "link": workbook.add_format(cell | {"font_color": "#0b57d0", "underline": 1}),
            "heading": workbook.add_format(heading | {"valign": "vcenter"}),
        }
        count = _write_edits(workbook, audit, styles)
        _write_about(workbook.add_worksheet("About"), audit, count, styles)


def _write_edits(workbook: Any, audit: Audit, styles: dict[str, Any]) -> int:
    thumbnail = cache(_thumbnail)
    sheet, row, count = _new_sheet(workbook, styles), 0, 0
    for count, (edit, digest) in enumerate(edits(audit), 1):
        if row == ROWS_A_SHEET:
            sheet.autofilter(0, 0, row, len(COLUMNS))
            sheet, row = _new_sheet(workbook, styles), 0
        row += 1
        is_illustrated = count <= MOST_THUMBNAILS
        for column, (name, text) in enumerate(zip(COLUMNS, edit.cells(), strict=True), 1):
            if is_illustrated and name in LINKED and _is_linkable(text):
                sheet.write_url(row, column, text, styles["link"])
            elif text:
                _write_text(sheet, row, column, text, styles["cell"])
        if is_illustrated and digest and (picture := thumbnail(digest)):
            options = {
                "image_data": io.BytesIO(picture),
                "x_offset": MARGIN,
                "y_offset": MARGIN,
                "object_position": MOVE_AND_SIZE_WITH_CELL,
                "description": f"The image of row {row + 1}",
            }
            sheet.insert_image(row, 0, "thumbnail.jpg", options)
    sheet.autofilter(0, 0, row, len(COLUMNS))
    return count


def _new_sheet(workbook: Any, styles: dict[str, Any]) -> Worksheet:
    number = len(workbook.worksheets()) + 1
    sheet = workbook.add_worksheet("Edits" if number == 1 else f"Edits {number}")
    sheet.set_default_row((THUMBNAIL[1] + 2 * MARGIN) * 0.75)  # in points
    sheet.set_row(0, 24)
    sheet.set_column_pixels(0, 0, THUMBNAIL[0] + 2 * MARGIN)
    for column, width in enumerate(COLUMNS.values(), 1):
        sheet.set_column(column, column, width)
    sheet.write_row(0, 0, ["Thumbnail", *COLUMNS], styles["heading"])
    sheet.freeze_panes(1, 1)
    return sheet


def _write_about(sheet: Worksheet, audit: Audit, count: int, styles: dict[str, Any]) -> None:
    scores = f"Accessibility {audit.accessibility}, crawlability {audit.crawlability}, out of 100"
    facts = [
        ("Site", audit.site.url),
        ("Audited", f"{audit.created_at:%Y-%m-%d %H:%M %Z}"),
        ("Read", f"Pages: {audit.pages_read:,}. Images: {audit.images_read:,}."),
        ("Not read", f"Pages: {audit.pages_skipped:,}. Images: {audit.images_unread:,}."),
        ("Scores", f"None. {audit.unscored_because}" if audit.accessibility is None else scores),
        *(("Take note", f"{one.headline} {one.text}") for one in caveats(audit)),
        *(("Take note", text) for text in notices(audit)),
        ("Edits", f"{count:,}, the most pressing first"),
        ("Outcome", "“failed” is a fault. “review” is uncertain: look before changing anything."),
        (
            "Proposed wording",
            "A draft, made from the words read in the image. Check it before use.",
        ),
    ]
    if count > MOST_THUMBNAILS:
        facts.append(("Thumbnails", f"Only the first {MOST_THUMBNAILS:,} rows have them."))
    sheet.set_column(0, 0, 20)
    sheet.set_column(1, 1, 100)
    for row, (name, text) in enumerate(facts):
        _write_text(sheet, row, 0, name, styles["heading"])
        _write_text(sheet, row, 1, text, styles["cell"])


def _write_text(sheet: Worksheet, row: int, column: int, text: str, style: Any) -> None:
    # XlsxWriter takes a string within <r> and </r> for its own rich text, and does not escape it.
    sheet.write_string(row, column, f" {text}" if text.startswith("<r>") else text, style)


def _is_linkable(text: str) -> bool:
    return text.startswith(("http://", "https://")) and len(text) <= LONGEST_LINK


def _thumbnail(digest: str) -> bytes | None:
    if (content := previews.preview(digest, previews.SMALL)) is None:
        return None
    picture, file = Pillow.open(io.BytesIO(content)), io.BytesIO()
    picture.thumbnail((THUMBNAIL[0] * SHARPNESS, THUMBNAIL[1] * SHARPNESS))
    density = max(1, picture.width / THUMBNAIL[0], picture.height / THUMBNAIL[1])
    picture.save(file, "JPEG", quality=80, dpi=(round(96 * density),) * 2)
    return file.getvalue()
