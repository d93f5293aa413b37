"""Serves a folder and gathers what the rules need, through the real crawler and spotter."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from urllib.parse import unquote, urlsplit

from auditor.rules.evidence import ImageFile, SiteEvidence
from benchmarks.readings import Readings
from crawler.crawl import Crawl
from crawler.events import ImageFetched, ImageSkipped, PageRead, Reason
from crawler.plan import Plan, RenderMode
from crawler.records import Page
from spotting.errors import CorruptImage, UnreadableImage
from tests.support.servers import serving_folder


@dataclass(frozen=True, slots=True)
class Gathered:
    evidence: SiteEvidence
    address: str  # where the folder was served, without a closing slash

    def path_of(self, url: str) -> str:
        """Within the folder."""
        return unquote(urlsplit(url).path).lstrip("/")


def gather(
    folder: Path,
    readings: Readings,
    *,
    start: str = "",
    only: Sequence[str] = (),
    render: RenderMode = "auto",
) -> Gathered:
    """`start` and `only` are paths within the folder; with `only`, no link is followed."""
    pages: list[Page] = []
    files: dict[str, ImageFile] = {}
    with serving_folder(folder) as address:
        plan = Plan(
            f"{address}/{only[0] if only else start}",
            rate=0,
            render=render,
            only=tuple(f"{address}/{path}" for path in only),
            allowed_hosts=frozenset({("127.0.0.1", urlsplit(address).port or 80)}),
        )
        with Crawl(plan) as crawl:
            for event in crawl.events():
                match event:
                    case PageRead(page=page):
                        pages.append(page)
                    case ImageFetched():
                        files[event.url] = _file(event, readings)
                    case ImageSkipped(reason=Reason.GONE):
                        files[event.url] = ImageFile(broken=event.detail)
                    case ImageSkipped(reason=Reason.SPACER):
                        files[event.url] = ImageFile(spacer=True)
    evidence = SiteEvidence(
        lambda: pages, files, date.today(), reduced_reading=readings.reduced, whole_site=not only
    )
    return Gathered(evidence, address)


def _file(event: ImageFetched, readings: Readings) -> ImageFile:
    content = event.content or b""
    digest = hashlib.sha256(content).hexdigest()
    try:
        return ImageFile(digest, readings.read(content), event.delivery)
    except UnreadableImage as error:
        broken = str(error) if isinstance(error, CorruptImage) else ""
        return ImageFile(digest, delivery=event.delivery, broken=broken)
