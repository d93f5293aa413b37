"""The client report as one HTML file, which loads nothing and runs nothing."""

import base64
import hashlib
from dataclasses import dataclass
from typing import BinaryIO

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from auditor.models import Audit, Branding
from auditor.reports.document import contents
from auditor.reports.palette import palette
from auditor.reports.pictures import plain_picture

MARGIN_MILLIMETRES = 16


@dataclass(frozen=True, slots=True)
class Report:
    html: str
    policy: str  # the content security policy that it carries


def render(audit: Audit, *, for_print: bool = False) -> Report:
    brand = Branding.current()
    footer = " · ".join(filter(None, (brand.name, f"Image audit of {str(audit.site)[:60]}")))
    look = {
        "main": palette(brand.colour),
        "accent": palette(brand.accent),
        "paper": brand.paper,
        "margin": MARGIN_MILLIMETRES,
        # Escaped throughout, so that no name can end the CSS string.
        "footer": "".join(f"\\{ord(character):06x}" for character in footer),
    }
    style = render_to_string("reports/report.css", look)
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; img-src data:; style-src 'sha256-{digest}'; "
        "base-uri 'none'; form-action 'none'"
    )
    context = {
        "brand": brand,
        "logo": brand.logo and plain_picture(bytes(brand.logo), brand.name or "Logo"),
        "style": SafeString(style),
        "policy": policy,
        "for_print": for_print,
    }
    return Report(render_to_string("reports/report.html", contents(audit) | context), policy)


def write(audit: Audit, file: BinaryIO) -> None:
    file.write(render(audit).html.encode())
