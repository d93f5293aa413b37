"""Filters for the pages that show findings and images."""

from pathlib import PurePosixPath
from urllib.parse import unquote

from django import template

from auditor import previews
from auditor.models import Finding, ImageFile
from auditor.outlines import Outlines
from auditor.rules.catalogue import RULES

register = template.Library()

SMALLEST_SHOWN, MOST_ENLARGED = 480, 4  # pixels along the longer side; times
PLACEMENTS = {
    "img": "Image element",
    "background": "CSS background",
    "inline-svg": "Inline SVG",
    "role-img": "Element with role=img",
    "image-button": "Image button",
    "area": "Area of an image map",
    "object": "Object element",
    "poster": "Video poster",
    "link": "Linked file",
    "open-graph": "Sharing preview",
    "json-ld": "Structured data",
    "sitemap": "Sitemap entry",
}

register.filter("can_show", previews.can_show)


@register.filter
def rule_title(finding: Finding) -> str:
    return RULES[finding.rule].title if finding.rule in RULES else finding.rule


@register.filter
def file_name(file: ImageFile | None) -> str:
    if not file:
        return "No image file"
    if file.on_profile:
        return "Business Profile photo"
    if file.url.startswith("inline:"):
        return "Image embedded in the page"
    return unquote(PurePosixPath(file.url.partition("?")[0]).name) or file.url


@register.filter
def is_web_address(url: str) -> bool:
    return url.startswith(("http://", "https://"))


@register.filter
def placement(value: str) -> str:
    return PLACEMENTS.get(value, value)


@register.filter
def shown_size(outlines: Outlines) -> tuple[int, int]:
    """A small button is enlarged, so that its outlines can be told apart."""
    scale = min(MOST_ENLARGED, max(1, SMALLEST_SHOWN / max(outlines.width, outlines.height)))
    return round(outlines.width * scale), round(outlines.height * scale)
