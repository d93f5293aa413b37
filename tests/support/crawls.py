"""Runs a crawl against a scripted site and sorts what it yields."""

from dataclasses import dataclass

from crawler.addresses import host_and_port
from crawler.crawl import Crawl
from crawler.events import ImageFetched, ImageSkipped, Notice, PageRead, PageSkipped
from crawler.plan import Plan


def page(*links, images=(), extra=""):
    anchors = "".join(f'<a href="{link}">More</a>' for link in links)
    pictures = "".join(f'<img src="{image}" alt="Bread">' for image in images)
    return f"<!doctype html><title>Bakery</title><p>Fresh bread</p>{anchors}{pictures}{extra}"


def plan_for(shop, *others, start="/", **changes):
    """Only these servers are allowed through the guard."""
    settings = {
        "start_url": shop.url + start,
        "allowed_hosts": frozenset(host_and_port(each.url) for each in (shop, *others)),
        "rate": 0,
        "render": "never",
    }
    return Plan(**settings | changes)


@dataclass
class Crawled:
    """Also serves as the History of the next crawl."""

    origin: str
    events: list

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def short(self, url):
        return url.removeprefix(self.origin)

    @property
    def read(self):
        return sorted(self.short(event.page.url) for event in self.of(PageRead))

    @property
    def records(self):
        return {self.short(event.page.url): event.page for event in self.of(PageRead)}

    @property
    def fetched(self):
        return {self.short(event.url): event for event in self.of(ImageFetched)}

    @property
    def skipped(self):
        return {self.short(e.url): e.reason for e in self.of(PageSkipped | ImageSkipped)}

    @property
    def details(self):
        return {self.short(e.url): e.detail for e in self.of(PageSkipped | ImageSkipped)}

    @property
    def gaps(self):
        return [notice.text for notice in self.of(Notice) if notice.leaves_gap]

    def page_validators(self, url):
        return next((e.validators for e in self.of(PageRead) if e.page.url == url), None)

    def image_validators(self, url):
        return next((e.validators for e in self.of(ImageFetched) if e.url == url), None)

    def page(self, url):
        return self.records[self.short(url)]


def run(plan, origin="", **lent):
    with Crawl(plan, **lent) as crawl:
        return Crawled(origin, [event for event in crawl.events() if event])


def crawled(shop, *others, history=None, pacer=None, **changes):
    return run(plan_for(shop, *others, **changes), shop.url, history=history, pacer=pacer)
