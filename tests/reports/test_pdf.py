import io
import os
import subprocess
import unicodedata
from pathlib import Path

import pytest
from pypdf import PdfReader

from auditor.models import Audit, Branding, Client, ReportNotes
from auditor.reports.formats import ExportError
from auditor.views.reports import LONGEST_NOTES, MOST_NOTE_LINES
from benchmarks import portfolio_data
from tests.reports.support import OFFER, banner_audit, written
from tests.rules.builders import SITE, page, reading, use
from tests.support.audits import banner, make_site, stored_audit
from tests.support.commands import Installation
from tests.support.servers import serving_folder

pytestmark = pytest.mark.django_db


def printed(audit, name):
    content = written(audit, "pdf")
    if folder := os.environ.get("ALTSPOT_SCREENSHOTS"):
        Path(folder, f"{name}.pdf").write_bytes(content)
    return PdfReader(io.BytesIO(content))


def text_on(*pages):
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def tags(node):
    node = node.get_object()
    if isinstance(node, list):
        for child in node:
            yield from tags(child)
    elif isinstance(node, dict):
        yield node
        if "/K" in node:
            yield from tags(node["/K"])


def test_the_pdf_is_tagged_with_real_text_alt_text_and_nothing_of_ours():
    Branding.objects.create(name="Northlight")

    pdf = printed(banner_audit(), "banner")

    structure = list(tags(pdf.root_object["/StructTreeRoot"]))
    assert {"/H1", "/H2", "/Table", "/TH", "/L", "/Link"} <= {tag.get("/S") for tag in structure}
    alts = {tag.get("/Alt") for tag in structure if tag.get("/S") == "/Figure"}
    assert alts == {f"Image that reads: {OFFER}"}
    assert pdf.root_object["/Lang"] == "en-GB"
    assert OFFER in text_on(pdf.pages[1]) and "Northlight" in text_on(pdf.pages[1])
    assert round(pdf.pages[0].mediabox.width) == 595
    assert pdf.metadata.title.startswith("Image audit of")
    assert "altspot" not in f"{pdf.metadata} {text_on(*pdf.pages)}".lower()


def test_japanese_and_hindi_are_printed_in_fonts_that_have_them(caplog):
    for language in ("ja", "hi"):
        if not subprocess.check_output(["fc-list", f":lang={language}"]):
            pytest.skip(f"needs a font for the language {language}")
    readings = {
        f"{SITE}/ja.png": reading("夏のセール 全品半額 今週末まで"),
        f"{SITE}/hi.png": reading("दिवाली सेल सभी मिठाइयों पर भारी छूट"),
    }
    site = make_site(client="さくらベーカリー")
    audit = stored_audit(site, [page(*(use("", url=url) for url in readings))], readings)

    ReportNotes.objects.create(audit=audit, text="\U00030000")  # too rare for Noto

    pdf = printed(audit, "scripts")

    text = unicodedata.normalize("NFKC", text_on(*pdf.pages))
    assert "さくらベーカリー" in text and "全品半額" in text and "सेल" in text
    assert caplog.messages == [
        "The PDF shows boxes for \U00030000: install the Noto fonts, with CJK."
    ]


def test_five_thousand_findings_leave_the_owner_two_letter_pages_and_a_short_document(monkeypatch):
    monkeypatch.setattr(portfolio_data, "LARGEST_SHARE", 1)
    audit = portfolio_data.fill(clients=2, uses=5300, findings=5000)
    prose = "Wholemeal bread and more, made at dawn. " * 30
    line = prose[: LONGEST_NOTES // MOST_NOTE_LINES - 1]
    ReportNotes.objects.create(audit=audit, text="\n".join([line] * MOST_NOTE_LINES))
    Branding.objects.create(name=prose[:80], contact=prose[:120], paper="letter", logo=banner("A"))
    Client.objects.filter(sites=audit.site).update(name=prose[:255])
    Audit.objects.filter(pk=audit.pk).update(extent=Audit.Extent.CUT_SHORT)
    audit.findings.filter(rank__lt=0.01).update(status="not-rechecked")
    assert audit.findings.update(message=prose, fix=prose) == 5000

    pdf = printed(audit, "crowded")

    assert round(pdf.pages[0].mediabox.width) == 612
    assert "The five things that matter most" in text_on(pdf.pages[1])
    assert "Findings by kind" in text_on(pdf.pages[2])
    assert text_on(pdf.pages[1]).count("What to do:") == 5
    assert len(pdf.pages) <= 30
    assert "left out here" in text_on(*pdf.pages[2:5])


def test_a_missing_browser_is_a_one_line_cause(monkeypatch):
    monkeypatch.setenv("ALTSPOT_CHROMIUM", "/no/such/browser")

    with pytest.raises(ExportError, match=r"^The PDF needs a browser\. .*not a program\.$"):
        written(banner_audit(), "pdf")


def test_the_command_finds_the_browser_missing_before_it_crawls(tmp_path):
    altspot = Installation(tmp_path / "home", None, ALTSPOT_CHROMIUM="/no/such/browser")

    with serving_folder(tmp_path) as address:
        done = altspot.run("audit", address, "--pdf", tmp_path / "report.pdf")

    assert done.returncode == 2 and "A PDF is printed by Chromium" in done.stderr.splitlines()[-1]
    assert altspot.rows("SELECT id FROM auditor_audit") == []
