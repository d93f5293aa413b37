"""The crawler against Scrapy, on a generated site, with the rate limit lifted.

Both run the same extraction on every page, with no browser, and fetch every image once. Each run is
a process of its own, timed from start to exit; memory and CPU time include its children.

usage: python -m benchmarks.crawl [--pages 500 5000] [--latency 0.05] [--own-images 1]
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import Any

import psutil

SCRAPY_REQUESTS_AT_ONCE = 16


def with_altspot(start: str) -> Counter[str]:
    from crawler.addresses import host_and_port
    from crawler.crawl import Crawl
    from crawler.events import ImageFetched, PageRead
    from crawler.plan import Plan

    allowed = frozenset({host_and_port(start)})
    plan = Plan(start, 10**6, 10**6, rate=0, render="never", allowed_hosts=allowed)
    found: Counter[str] = Counter()
    with Crawl(plan) as crawl:
        for event in crawl.events():
            if isinstance(event, PageRead):
                found.update(pages=1, uses=len(event.page.images))
            elif isinstance(event, ImageFetched):
                found.update(images=1)
    return found


def with_scrapy(start: str) -> Counter[str]:
    from urllib.request import urlopen

    import scrapy
    from scrapy.crawler import CrawlerProcess

    from crawler.extraction import extract

    found: Counter[str] = Counter()
    seen = {start}  # far cheaper than leaving repeats to Scrapy's own filter

    @cache
    def load_stylesheet(url: str) -> bytes:
        with urlopen(url) as answer:
            return answer.read()

    class Spider(scrapy.Spider):
        name = "shop"
        start_urls = [start]

        def parse(self, response: Any) -> Iterator[scrapy.Request]:
            page = extract(response.body, response.url, load_stylesheet=load_stylesheet).page
            found.update(pages=1, uses=len(page.images))
            images = [use.url for use in page.images if use.url]
            for urls, callback in ((page.links, self.parse), (images, self.keep)):
                for url in urls:
                    if url not in seen:
                        seen.add(url)
                        yield scrapy.Request(url, callback, dont_filter=True)

        def keep(self, response: Any) -> None:
            sha256(response.body)
            found.update(images=1)

    process = CrawlerProcess(
        {
            "CONCURRENT_REQUESTS": SCRAPY_REQUESTS_AT_ONCE,
            "CONCURRENT_REQUESTS_PER_DOMAIN": SCRAPY_REQUESTS_AT_ONCE,
            "COOKIES_ENABLED": False,
            "DOWNLOAD_DELAY": 0,
            "LOG_LEVEL": "ERROR",
            "REMOTE_CONTROL_ENABLED": False,
            "ROBOTSTXT_OBEY": True,
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    process.crawl(Spider)
    process.start()
    return found


CRAWLERS = {"altspot": with_altspot, "Scrapy": with_scrapy}


def measure(crawler: str, start: str) -> tuple[dict[str, int], float, float, float]:
    """What was found, then seconds, CPU seconds and peak megabytes."""
    began, cpu_before, peak = time.perf_counter(), _children_cpu(), 0
    command = [sys.executable, "-m", "benchmarks.crawl", "--run", crawler, start]
    with psutil.Popen(command, stdout=subprocess.PIPE) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                family = [run, *run.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                run.wait(0.25)
        seconds = time.perf_counter() - began
        return json.load(run.stdout), seconds, _children_cpu() - cpu_before, peak / 2**20


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compare(pages: int, latency: float, own_images: int) -> None:
    site = [sys.executable, "-m", "benchmarks.crawl_site", *map(str, (pages, latency, own_images))]
    with subprocess.Popen(site, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            start = f"http://127.0.0.1:{int(server.stdout.readline())}/p/0"
            results = {crawler: measure(crawler, start) for crawler in CRAWLERS}
        finally:
            server.kill()
    ours, theirs = results.values()
    if ours[0] != theirs[0] or ours[0]["pages"] != pages:
        sys.exit(f"The crawls differ: {ours[0]} against {theirs[0]}, of {pages} pages.")
    for crawler, (found, seconds, cpu, megabytes) in results.items():
        print(
            f"| {crawler} | {pages} | {found['images']} | {seconds:.1f} | {pages / seconds:.0f} "
            f"| {theirs[1] / seconds:.2f} | {cpu:.1f} | {megabytes:.0f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--latency", type=float, default=0.05, help="seconds")
    parser.add_argument("--own-images", type=int, default=1, help="found on one page only")
    parser.add_argument("--run", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.run:
        crawler, start = options.run
        print(json.dumps(CRAWLERS[crawler](start)))
        return
    print("| Crawler | Pages | Images | Seconds | Pages a second | Against Scrapy | CPU s | MB |")
    print("|---" * 8 + "|")
    for pages in options.pages:
        compare(pages, options.latency, options.own_images)


if __name__ == "__main__":
    main()
