"""Audits to report on, and their files."""

import io

import lxml.html

from auditor.models import Audit
from auditor.reports.formats import FORMATS
from tests.rules.builders import SITE, page, reading, use
from tests.support.audits import make_site, stored_audit

BANNER = f"{SITE}/images/summer-sale.png"
OFFER = "Summer sale 40% off everything"


def banner_audit(words=OFFER, *, site=None, confidence=0.99, **options):
    """One banner whose words are in neither its alt nor its page."""
    image = use("", url=BANNER, selector="main > img", markup=f'<img src="{BANNER}" alt="">')
    readings = {BANNER: reading(words, confidence=confidence)}
    return stored_audit(site or make_site(), [page(image)], readings, **options)


def written(audit, name):
    file = io.BytesIO()
    FORMATS[name].write(Audit.objects.get(pk=audit.pk), file)
    return file.getvalue()


def report(audit):
    return lxml.html.fromstring(written(audit, "html").decode())


def text_of(element):
    return " ".join(element.text_content().split())


def report_text(audit):
    return text_of(report(audit).body)
