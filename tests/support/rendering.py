"""A Renderer whose pages come from a dictionary, behind a proxy that lets nothing through."""

import mimetypes
from concurrent.futures import Future
from contextlib import contextmanager
from io import BytesIO

from PIL import Image

from crawler.extraction import extract
from crawler.rendering import Renderer
from crawler.replies import Reply
from tests.support.servers import QuietFiles, serving

ORIGIN = "http://shop.test"
NEVER = object()  # a file that is never answered


def png(width=200, height=100):
    content = BytesIO()
    Image.linear_gradient("L").resize((width, height)).save(content, "PNG")
    return content.getvalue()


def read(html, path="/", sheets=None, **options):
    """A page's static record. `sheets` maps paths to CSS."""
    files = {ORIGIN + name: css.encode() for name, css in (sheets or {}).items()}
    return extract(html.encode(), ORIGIN + path, load_stylesheet=files.get, **options)


def paths(page):
    return [use.url and use.url.removeprefix(ORIGIN) for use in page.images]


class Studio:
    def __init__(self, mode, proxy, escaped):
        self.files = {}  # by path or address; any other .png is 200 x 100
        self.asked = []
        self.escaped = escaped
        self.renderer = Renderer(mode, proxy=lambda: proxy, user_agent="altspot", fetch=self._fetch)

    def show(self, html, path="/"):
        html = f"<!doctype html>{html}"
        sheets = {name: css for name, css in self.files.items() if name.endswith(".css")}
        return self.renderer.complete(read(html, path, sheets), html.encode())

    def _fetch(self, url, kind, headers):
        path = url.removeprefix(ORIGIN)
        self.asked.append(path)
        name = path.partition("?")[0]
        body = self.files.get(name, png() if name.endswith(".png") else None)
        coming = Future()
        if body is not NEVER:
            fields = {"content-type": mimetypes.guess_type(name)[0] or "text/html"}
            content = body.encode() if isinstance(body, str) else body
            coming.set_result(Reply(url, 404 if body is None else 200, fields, content or b""))
        return coming


@contextmanager
def studio(mode="always"):
    escaped = []

    class DeadEnd(QuietFiles):
        def parse_request(self):
            escaped.append(self.raw_requestline.decode().strip())
            self.close_connection = True
            return False

    with serving(DeadEnd) as proxy:
        opened = Studio(mode, proxy, escaped)
        try:
            yield opened
        finally:
            opened.renderer.close()
