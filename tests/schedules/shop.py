"""A small live site whose two banners can be mended and broken."""

from contextlib import contextmanager

from tests.support import sites
from tests.support.audits import banner, make_site
from tests.support.receivers import allow

OFFER, HOURS = "Summer sale 40% off all loaves", "Open every Sunday until noon"
RULE = "text-not-in-alt"


def html(title, image=None, alt="", links=("/offers", "/visit", "/about", "/jobs")):
    picture = f'<img src="{image}" alt="{alt}" width="800" height="120">' if image else ""
    anchors = "".join(f'<li><a href="{link}">{link}</a></li>' for link in links)
    return (
        f'<!doctype html><html lang="en"><title>{title}</title><nav><ul>{anchors}</ul></nav>'
        f"<main><h1>{title}</h1>{picture}</main></html>"
    )


def offers(alt=""):
    return html("Offers", "/offer-banner.png", alt)


def visit(alt=""):
    return html("Visit", "/opening-banner.png", alt)


def routes():
    return {
        "/": html("Home"),
        "/offers": offers(),
        "/visit": visit(),
        "/about": html("About"),
        "/jobs": html("Jobs"),
        "/offer-banner.png": banner(OFFER, size=(800, 120)),
        "/opening-banner.png": banner(HOURS, size=(800, 120)),
    }


@contextmanager
def open_shop(settings, answers=None, **fields):
    with sites.site(answers or routes()) as server:
        allow(settings, server.url)
        yield server, make_site(f"{server.url}/", rate=0, render="never", **fields)


def statuses(audit):
    """Of the two banners, by the first word of their file names."""
    rows = audit.findings.filter(rule=RULE).values_list("file__url", "status")
    return {url.rpartition("/")[2].partition("-")[0]: status for url, status in rows}
