"""The routes of a small site with one gap of each first kind."""

from tests.support.audits import banner

OFFER = ("Summer sale 40% off", "all sourdough loaves")


def html(body, title="Bakery"):
    return f"<!doctype html><html lang=en><title>{title}</title><main>{body}</main></html>"


def routes(offer_alt="", extra_pages=0):
    links = "".join(f'<a href="/bread-{n}">Bread {n}</a> ' for n in range(extra_pages))
    size = "width=800 height=400"
    return {
        "/": html(
            f'<h1>Welcome</h1><img src="/summer-offer.png" alt="{offer_alt}" {size}>'
            f'<p><a href="/about">About us</a> {links}</p>'
        ),
        "/about": html(f'<h1>About</h1><img src="/cream-wall.png" {size}>', "About"),
        "/summer-offer.png": banner(*OFFER),
        "/cream-wall.png": banner(),
        **{f"/bread-{n}": html(f"<h1>Bread {n}</h1>") for n in range(extra_pages)},
    }
