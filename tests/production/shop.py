"""A tiny site whose crawl and reading can be held at a known point, for a fault to strike there."""

import secrets
import threading
from contextlib import contextmanager
from pathlib import Path

from tests.support import bakery, sites
from tests.support.audits import banner
from tests.support.commands import eventually

INJECTED = str(Path(__file__).with_name("injected"))
SIZE = "width=400 height=100"
PICTURES = {
    "/summer-offer.png": banner("Sale 40% off", size=(400, 100)),
    "/free-delivery.png": banner("Free delivery", size=(400, 100)),
    **{f"/wall-{n}.png": banner(size=(400 + n, 100)) for n in range(4)},
}
FATAL = "/wall-1.png"  # it has no finding, so the findings are the same if it goes unread


def _walls(*numbers):
    return "".join(
        f'<img src="/wall-{n}.png" alt="A cream wall, view {n}" {SIZE}>' for n in numbers
    )


PAGES = {
    "/": f'<h1>Welcome</h1><img src="/summer-offer.png" alt="" {SIZE}>{_walls(0, 1, 2)}'
    '<a href="/about">About us</a><script src="/menu.js"></script>',
    "/about": f'<h1>About</h1>{_walls(3)}<a href="/delivery">Delivery</a>',
    "/delivery": f'<h1>To your door</h1><img src="/free-delivery.png" {SIZE}>',
}


class Shop:
    def __init__(self, live, signals):
        self.live, self.signals = live, signals
        self.url = f"{live.url}/"
        self.variables = {"PYTHONPATH": INJECTED, "TEST_SIGNALS": str(signals)}
        live.routes |= {path: bakery.html(body, path) for path, body in PAGES.items()}
        live.routes["/menu.js"] = "void 0"
        self.restock()

    def restock(self):
        """The same pictures in new bytes, so that no cached reading answers for them."""
        for path, picture in PICTURES.items():
            mark = b"fatal" if path == FATAL else b""
            self.live.routes[path] = picture + mark + secrets.token_hex(8).encode()

    @contextmanager
    def holding(self, path):
        """Withholds one answer. Yields a function that waits for it to be asked for (again)."""
        answer, asked, released = self.live.routes[path], threading.Event(), threading.Event()

        def hold(request):
            asked.set()
            released.wait()
            return answer

        def wait():
            eventually(asked.is_set)
            asked.clear()

        self.live.routes[path] = hold
        try:
            yield wait
        finally:
            self.live.routes[path] = answer
            released.set()

    @contextmanager
    def fatal_image(self, effect):
        """It will "stall", "crash" or "raise". Yields a function that waits for a reader."""
        reached = self.signals / "reached"

        def wait():
            eventually(reached.exists)
            reached.unlink()

        reached.unlink(missing_ok=True)
        (self.signals / effect).touch()
        try:
            yield wait
        finally:
            (self.signals / effect).unlink()


@contextmanager
def open_shop(signals):
    with sites.site({}) as live:
        yield Shop(live, signals)
