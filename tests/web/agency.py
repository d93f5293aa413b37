"""A small agency to look at."""

from datetime import timedelta

from django.utils import timezone

from crawler.events import ImageSkipped, Notice, PageSkipped, Reason
from tests.rules.builders import SITE, page, reading, use
from tests.support.audits import make_site, stored_audit

MARKUP = '<img src=x id="planted"><script>planted()</script>'


def audit_with(site, banners, *, sound=12, words="Summer sale 40% off", alt="", **options):
    """An audit with that many banners whose words are in no alt, beside sound photos."""
    readings, pages = {}, []
    for number in range(banners + sound):
        url, faulty = f"{SITE}/images/shop-window-{number}.png", number < banners
        readings[url] = reading(f"{words} aisle {number}") if faulty else reading()
        image = use(alt if faulty else "Bread on a table", url=url)
        pages.append(page(image, path=f"/{number}", title=f"{words}, part {number}"))
    return stored_audit(site, pages, readings, **options)


def site_with_history(name, url, banners=(6, 5, 5, 2), **fields):
    site = make_site(url, name, **fields)
    for weeks_ago, count in zip(range(len(banners) - 1, -1, -1), banners, strict=True):
        audit_with(site, count, at=timezone.now() - timedelta(weeks=weeks_ago, hours=3))
    return site


def marked_audit(mark):
    """An audit in which every text that a site or a person supplies holds `mark`."""
    site = make_site(client=f"Client {mark}", address=mark, keywords=[mark], exclude=[mark])
    events = [
        PageSkipped(f"{SITE}/gone", Reason.GONE, f"Gone {mark}"),
        ImageSkipped(f"{SITE}/images/shop-window-0.png?lost", Reason.GONE, f"Lost {mark}"),
        Notice(f"Notice {mark}", leaves_gap=False),
    ]
    words = f"Summer sale 40% off {mark}"
    return audit_with(site, 2, sound=1, words=words, alt=f"Banner {mark}", events=events)
