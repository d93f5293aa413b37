"""Times the judging of a generated shop beside the crawl of its pages.

    python -m benchmarks.judging [--pages 500 5000] [--calls]

Each page has twenty images: eight from the template, a banner or a menu, and eleven product
tiles. The crawl is the quickest there is: on loopback, with no rate limit, no browser and no image
fetched. Readings are made up, and pages are decoded from their stored form at each pass.
"""

import argparse
import cProfile
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from pydoc_data.topics import topics
from urllib.parse import urlsplit

import msgspec

from auditor.rules.engine import judge
from auditor.rules.evidence import Business, ImageFile, Role, SiteEvidence
from auditor.rules.facts.finder import find_facts
from benchmarks.spotting_arcs import WORDS
from crawler.crawl import Crawl
from crawler.events import PageRead
from crawler.plan import Plan
from crawler.records import Page
from tests.rules.builders import file

TILES = 11
PROSE = re.findall("[A-Za-z]{2,}", " ".join(topics.values()))
BUSINESS = Business("Mill Shop", "+1 555 010 0142", "12 Mill Lane", "US", ("en",), ("local honey",))
SERVER = """
import sys
from tests.support.servers import serving_folder
with serving_folder(sys.argv[1]) as address:
    print(address, flush=True)
    sys.stdin.read()
"""


def phrase(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(WORDS, k=words)).capitalize()


def paragraph(chance: random.Random) -> str:
    """Fifty words of real English, and five of the kind that the images show."""
    start = chance.randrange(len(PROSE) - 50)
    words = PROSE[start : start + 50]
    for word in chance.choices(WORDS, k=5):
        words.insert(chance.randrange(50), word)
    return " ".join(words)


def write_shop(folder: Path, pages: int) -> dict[str, ImageFile]:
    """Returns what each image holds, by its path."""
    chance = random.Random(1)
    files = {f"/icon-{number}.png": file() for number in range(6)}
    files["/logo.png"] = file("Mill Shop", role=Role.LOGO)
    files["/call.png"] = file("Call 555-010-0117")
    icons = "".join(
        f'<a href="/"><img src="/icon-{n}.png" alt="Partner {n}"></a>' for n in range(6)
    )
    products = [(phrase(chance, 3), chance.randrange(5, 90)) for _ in range(pages // 2)]
    tiles = []
    for number, (name, price) in enumerate(products):
        printed = [name] if number % 4 == 0 else []  # words on the packaging
        files[f"/product-{number}.jpg"] = file(*printed, role=Role.SCENE, size=number % 150 * 1000)
        alt = "" if number % 10 == 0 else f' alt="{name} on a shelf"'
        tiles.append(
            f'<li><a href="/{number}.html"><img src="/product-{number}.jpg"{alt} width="400" '
            f'height="200"></a><h3>{name}</h3><p>${price}.00</p></li>'
        )
    banners = max(1, pages // 10)
    for number in range(banners):
        offer = file(phrase(chance, 4), f"{chance.randrange(10, 60)}% off", "Ends 3 May 2026")
        dishes = (f"{phrase(chance, 2)} ${chance.randrange(5, 30)}" for _ in range(15))
        files[f"/banner-{number}.png"] = offer if number % 10 else file(*dishes, role=Role.DOCUMENT)
    for number in range(pages):
        name, price = products[number % len(products)]
        offer = {"@type": "Offer", "price": price, "priceCurrency": "USD"}
        data = json.dumps({"@type": "Product", "name": name, "sku": number, "offers": offer})
        copy = "".join(f"<p>{paragraph(chance)}.</p>" for _ in range(6))
        onward = (page for page in (2 * number + 1, 2 * number + 2) if page < pages)
        (folder / f"{number}.html").write_text(
            f'<!doctype html><html lang="en"><title>{name}</title>'
            f'<script type="application/ld+json">{data}</script>'
            '<header><a href="/"><img src="/logo.png" alt="Mill Shop"></a></header>'
            f'<main><h1>{name}</h1><div><img src="/banner-{number % banners}.png" alt=""></div>'
            f"{copy}<ul>{''.join(chance.choices(tiles, k=TILES))}</ul>"
            + "".join(f'<a href="/{page}.html">More</a>' for page in onward)
            + f'</main><footer><div>{icons}</div><div><img src="/call.png" alt="Call us"></div>'
            "<p>12 Mill Lane. Tel 555-010-0142</p></footer>"
        )
    # Roles are left to be decided, since that is part of judging, except where made-up readings
    # lack the pixels that would tell.
    return {
        path: one if one.chosen_role is Role.SCENE else replace(one, chosen_role=None)
        for path, one in files.items()
    }


@contextmanager
def serving_apart(folder: Path) -> Iterator[str]:
    """In a process of its own, so that serving does not slow the crawl down."""
    command = [sys.executable, "-c", SERVER, str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout is not None
        yield server.stdout.readline().decode().strip()


def crawl_pages(address: str, pages: int) -> list[Page]:
    allowed = frozenset({("127.0.0.1", urlsplit(address).port or 80)})
    plan = Plan(f"{address}/0.html", pages + 1, 0, rate=0, render="never", allowed_hosts=allowed)
    with Crawl(plan) as crawl:
        return [event.page for event in crawl.events() if isinstance(event, PageRead)]


def measure(pages: int, count_calls: bool) -> str:
    with tempfile.TemporaryDirectory() as name:
        files = write_shop(Path(name), pages)
        with serving_apart(Path(name)) as address:
            began = time.perf_counter()
            read = crawl_pages(address, pages)
            crawling = time.perf_counter() - began
    uses = sum(len(page.images) for page in read)
    stored = [msgspec.msgpack.encode(msgspec.structs.replace(page, links=())) for page in read]
    del read
    evidence = SiteEvidence(
        lambda: map(msgspec.msgpack.Decoder(Page).decode, stored),
        {address + path: one for path, one in files.items()},
        date(2026, 6, 15),
        BUSINESS,
    )
    size = f"{len(stored):,} pages, {uses:,} uses, {len(files):,} images"
    find_facts.cache_clear()
    if count_calls:
        with cProfile.Profile() as profile:
            judge(evidence)
        calls = sum(entry.callcount for entry in profile.getstats())
        return f"{size}: {calls:,} function calls, {calls / uses:.0f} a use"
    began = time.perf_counter()
    findings = judge(evidence).findings
    judging = time.perf_counter() - began
    return (
        f"{size}, {len(findings):,} findings: crawl {crawling:.2f} s, judging {judging:.2f} s "
        f"({judging / crawling:.1%} of the crawl, {judging / uses * 1e6:.1f} µs a use)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--calls", action="store_true", help="count function calls, not seconds")
    options = parser.parse_args()
    for pages in options.pages:
        print(measure(pages, options.calls), flush=True)


if __name__ == "__main__":
    main()
