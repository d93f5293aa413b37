"""Readings, image uses, pages and sites for the rules' tests."""

import hashlib
from datetime import date

from auditor.rules.engine import RAISED, applies, judge
from auditor.rules.evidence import ImageFile, Role, SiteEvidence
from auditor.rules.frame import INAPPLICABLE, Verdict
from auditor.rules.subjects import PageView
from auditor.rules.survey import survey
from crawler.records import Delivery, ImageUse, Page, Placement
from spotting.results import Appearance, Bezier, Line, Paragraph, Spotting, Word

SITE = "https://bakery.example"
IMAGE = f"{SITE}/images/banner.png"
TODAY = date(2026, 6, 15)
BLACK_ON_WHITE = Appearance((0, 0, 0), (255, 255, 255), background_spread=0.0, prominence=1.0)


def rectangle(left, top, width, height):
    right, bottom = left + width, top + height
    return ((left, top), (right, top), (right, bottom), (left, bottom))


def line(text, *, confidence=0.99, left=20, top=20, height=40, appearance=BLACK_ON_WHITE):
    advance = height / 2
    words, x = [], left
    for word in text.split():
        words.append(Word(word, confidence, rectangle(x, top, advance * len(word), height), ()))
        x += advance * (len(word) + 1)
    box = (left, top, advance * len(text), height)
    steps = (0, 1 / 3, 2 / 3, 1)
    bezier = Bezier(box, tuple((s, 0) for s in steps), tuple((s, 1) for s in steps))
    return Line(text, confidence, rectangle(*box), bezier, height, tuple(words), appearance)


def reading(*lines, confidence=0.99, width=800, height=400, format="png", **rest):
    """Each line, a string or a `line(...)`, is a paragraph of its own."""
    built = [
        line(one, confidence=confidence, top=20 + 60 * row) if isinstance(one, str) else one
        for row, one in enumerate(lines)
    ]
    paragraphs = tuple(Paragraph(one.text, one.vertices, (one,)) for one in built)
    return Spotting(width, height, format, "test", paragraphs, **rest)


def file(*lines, role=Role.GRAPHIC, confidence=0.99, size=20_000, **rest):
    """An image showing these lines. With `role=None` the role is left to be decided."""
    fields = {
        "digest": hashlib.sha256(repr(lines).encode()).hexdigest(),
        "reading": reading(*lines, confidence=confidence),
        "delivery": Delivery(content_type="image/png", size=size),
        "chosen_role": role if lines else None,
    }
    return ImageFile(**fields | rest)


def use(alt=None, *, url=IMAGE, **rest):
    """An `img`, with the name and role that a browser gives this alt."""
    fields = {
        "placement": Placement.IMG,
        "asset": url,
        "name": (alt or "").strip(),
        "role": "presentation" if alt == "" else "img",
        "has_dimensions": True,
    }
    return ImageUse(url=url, alt=alt, **fields | rest)


def page(*uses, path="/", language="en", **rest):
    return Page(url=SITE + path, images=uses, language=language, **rest)


def site(*pages, files=None, today=TODAY, **rest):
    return SiteEvidence(lambda: pages, files or {}, today, **rest)


def verdict(rule, image_use, image_file=None, *, on=None, others=(), **site_fields):
    """One rule on one use. `on` holds the fields of its page, and `others` further pages."""
    home = page(image_use, **on or {})
    files = {image_use.url: image_file} if image_file else {}
    surveyed = survey(site(home, *others, files=files, **site_fields))
    subject = surveyed.situations[0].subject
    answer = rule.check(subject) if applies(rule, subject) else INAPPLICABLE
    return answer if isinstance(answer, Verdict) else answer(PageView(surveyed.site, home))


def is_raised(result):
    return result.outcome in RAISED


def findings(evidence, rule=None):
    return [found for found in judge(evidence).findings if rule in (None, found.rule)]
