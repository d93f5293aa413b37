"""Sitemaps: XML, text and feeds, nested and compressed, with their images."""

import asyncio
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from lxml import etree

from crawler.addresses import resolve
from crawler.causes import refusal
from crawler.events import Notice, Reason
from crawler.fetch import MB, SITEMAP
from crawler.replies import Skip
from crawler.scope import Scope
from crawler.web import Web

MAX_SITEMAPS = 500
MAX_ENTRIES = 200_000  # pages and images, over all sitemaps
MAX_GZIP_LAYERS = 3
AT_ONCE = 3
_LOOKS_LIKE_HTML = (b"<!doctype html", b"<html")


@dataclass(frozen=True, slots=True)
class Entry:
    url: str
    images: tuple[str, ...] = ()
    is_sitemap: bool = False


def entries(body: bytes, base: str) -> Iterator[Entry]:
    """All that can be read. After the good entries, raises ValueError for damage."""
    content = _unpacked(body).removeprefix(b"\xef\xbb\xbf").lstrip()
    if content[:20].lower().startswith(_LOOKS_LIKE_HTML):
        raise Skip(Reason.GONE, "The server sends a web page in its place.")
    if content.startswith((b"<", b"\xff\xfe", b"\xfe\xff")):
        yield from _xml_entries(content, base)
    elif content.startswith(b"http"):
        lines = (line.decode(errors="replace").strip() for line in BytesIO(content))
        yield from (Entry(url) for line in lines if line and (url := resolve(line, base)))
    elif content:
        raise ValueError("It is neither XML nor a list of addresses.")


def _unpacked(body: bytes) -> bytes:
    """By content: names and headers are wrong in both directions."""
    for _ in range(MAX_GZIP_LAYERS):
        if not body.startswith(b"\x1f\x8b"):
            break
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, SITEMAP.max_bytes + 1)
        except zlib.error:
            raise ValueError("Its compression is damaged.") from None
        if len(body) > SITEMAP.max_bytes:
            raise ValueError(f"It unpacks to over {SITEMAP.max_bytes // MB} MB.")
    return body


class _Collector:
    """A parser target, so that no tree is built however large the file."""

    def __init__(self, base: str) -> None:
        self.found: list[Entry] = []
        self._base = base
        self._path: list[str] = []
        self._text: list[str] = []
        self._url: str | None = None
        self._images: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._path.append(tag.rpartition("}")[2].rpartition(":")[2])
        self._text.clear()
        is_atom_link = self._path[-2:] == ["entry", "link"] and "href" in attributes
        if is_atom_link and attributes.get("rel", "alternate") == "alternate":
            self._url = resolve(attributes["href"], self._base)

    def data(self, text: str) -> None:
        if len(self._text) < 1000:
            self._text.append(text)

    def end(self, tag: str) -> None:
        match self._path[-2:]:
            case ["url" | "sitemap", "loc"] | ["item", "link"]:
                self._url = self._address() or self._url
            case ["image", "loc"] if len(self._images) < 1000 and (image := self._address()):
                self._images.append(image)
            case [_, "url" | "sitemap" | "item" | "entry" as name]:
                if self._url:
                    self.found.append(Entry(self._url, tuple(self._images), name == "sitemap"))
                self._url, self._images = None, []
        self._path.pop()

    def close(self) -> None:
        pass

    def _address(self) -> str | None:
        text = "".join(self._text).strip()
        return resolve(text, self._base) if text else None


def _xml_entries(content: bytes, base: str) -> Iterator[Entry]:
    if b"<!ENTITY" in content.replace(b"\0", b""):
        raise ValueError("It declares XML entities, which no sitemap needs.")
    collector = _Collector(base)
    options: dict[str, Any] = {
        "target": collector,
        "resolve_entities": "internal",
    }  # lxml-stubs lags
    parser = etree.XMLParser(recover=True, no_network=True, **options)
    try:
        for start in range(0, len(content), 2**16):
            parser.feed(content[start : start + 2**16])
            yield from collector.found
            collector.found.clear()
        parser.close()
    except etree.XMLSyntaxError:
        raise ValueError("Its XML is damaged.") from None
    yield from collector.found
    if any(error.level_name == "FATAL" for error in parser.feed_error_log):
        raise ValueError("Its XML is damaged.")


@dataclass(slots=True)
class Sitemaps:
    """What a site's sitemaps list."""

    web: Web
    scope: Scope
    tell: Callable[[Notice], None]
    enough: int  # pages, after which no further file is fetched
    pages: dict[str, tuple[str, ...]] = field(default_factory=dict)  # with their images
    _known: set[str] = field(default_factory=set)
    _waiting: list[str] = field(default_factory=list)
    _entries: int = 0
    _guess: str = ""  # an address that nothing promised

    async def read(self) -> None:
        origin = self.scope.origin
        for named in (await self.web.robots(origin)).sitemaps:
            if url := resolve(named, origin):
                self._add(url)
        await self._read_waiting()
        if not self.pages:
            self._guess = f"{origin}/sitemap.xml"
            self._add(self._guess)
            await self._read_waiting()
        if self._waiting or self._entries > MAX_ENTRIES or len(self._known) > MAX_SITEMAPS:
            text = f"The sitemaps list more than the {len(self.pages):,} pages taken from them."
            self.tell(Notice(text, leaves_gap=True))

    async def _read_waiting(self) -> None:
        while self._waiting and self._entries <= MAX_ENTRIES and len(self.pages) < self.enough:
            batch, self._waiting = self._waiting[:AT_ONCE], self._waiting[AT_ONCE:]
            await asyncio.gather(*map(self._read_one, batch))

    def _add(self, url: str) -> None:
        if url not in self._known and len(self._known) <= MAX_SITEMAPS:
            self._known.add(url)
            if len(self._known) <= MAX_SITEMAPS:
                self._waiting.append(url)

    async def _read_one(self, url: str) -> None:
        before = self._entries
        try:
            reply = await self.web.get(url, SITEMAP)
            if skip := refusal(reply):
                raise skip
            for count, entry in enumerate(entries(reply.body, reply.url)):
                if self._entries > MAX_ENTRIES:
                    break
                self._take(entry)
                if count % 1000 == 999:
                    await asyncio.sleep(0)
        except (Skip, ValueError) as error:
            if url != self._guess or self._entries > before:
                text = f"The sitemap {url} could not be read in full. {error}"
                self.tell(Notice(text, leaves_gap=self._may_list_pages(url, error)))

    def _may_list_pages(self, url: str, error: Exception) -> bool:
        """Not if it does not exist, or is another site's, as when staging names the live one."""
        is_gone = isinstance(error, Skip) and error.reason is Reason.GONE
        is_ours = self.scope.holds(url) or isinstance(error, ValueError)
        return is_ours and not is_gone

    def _take(self, entry: Entry) -> None:
        self._entries += 1 + len(entry.images)
        if entry.is_sitemap:
            self._add(entry.url)
        elif page := self.scope.page_for(entry.url):
            self.pages[page] = tuple(dict.fromkeys(self.pages.get(page, ()) + entry.images))
