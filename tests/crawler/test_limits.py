"""Answers that try to exhaust the crawler cost one address each."""

import gzip
import subprocess
import sys
import time
import zlib
from itertools import repeat
from pathlib import Path

import brotli
import msgspec
import pytest

from crawler.events import Reason
from tests.support.crawls import crawled, page
from tests.support.sites import Answer, redirect, site

MB = 2**20
CAPPED_CRAWL = """
import resource, sys, types, msgspec
resource.setrlimit(resource.RLIMIT_DATA, (768 * 2**20, 768 * 2**20))
from tests.support.crawls import crawled
result = crawled(types.SimpleNamespace(url=sys.argv[1]))
status = open("/proc/self/status").read()
peak = int(status.partition("VmHWM:")[2].split()[0]) // 1024
sys.stdout.buffer.write(msgspec.json.encode([result.read, result.skipped, result.gaps, peak]))
"""


def gzip_bomb(megabytes):
    packer = zlib.compressobj(wbits=31)
    first, later = (packer.compress(bytes(MB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    return first + later * megabytes


def brotli_bomb(megabytes):
    packer = brotli.Compressor(quality=1)
    return (
        b"".join(packer.process(bytes(16 * MB)) for _ in range(megabytes // 16)) + packer.finish()
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_a_hostile_site_is_crawled_under_a_memory_cap():
    bomb = gzip_bomb(2000)
    endless = lambda request: Answer(repeat(b"<p>more" * 9000))  # noqa: E731
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    too_large = {
        "/endless": endless,
        "/gzip": Answer(bomb, headers={"Content-Encoding": "gzip"}),
        "/brotli": Answer(brotli_bomb(1024), headers={"Content-Encoding": "br"}),
        "/huge": b"<p>" + b"word " * (4 * MB),
    }
    images = {f"/{n}.png": endless for n in range(12)}
    routes = {
        "/": page(*too_large, "/nested", "/crowded", "/hop", "/fine", images=images),
        "/nested": "<title>Deep</title>" + "<div>" * 200_000,
        "/crowded": "<title>Many</title>" + "<i></i>" * (2 * MB),
        "/fine": page("file:///page.html", extra='<link rel="stylesheet" href="/endless.css">'),
        "/endless.css": endless,
        "/robots.txt": "Sitemap: /bomb.xml.gz\nSitemap: /laughs.xml",
        "/bomb.xml.gz": gzip.compress(bomb),
        "/laughs.xml": f'<!DOCTYPE u [<!ENTITY e0 "ha">{laughs}]><urlset>&e12;</urlset>',
        "*": lambda request: redirect(request.path + "p"),
    }
    with site(routes | too_large | images) as shop:
        command = [sys.executable, "-c", CAPPED_CRAWL, shop.url]
        output = subprocess.check_output(command, cwd=Path(__file__).parents[2], timeout=200)

    read, skipped, gaps, peak_megabytes = msgspec.json.decode(output)
    assert {"/", "/fine"} <= set(read)
    assert {skipped[path] for path in too_large | images} == {Reason.TOO_LARGE}
    assert {skipped.get(path) for path in ("/nested", "/crowded")} <= {None, Reason.TOO_LARGE}
    assert skipped["/hop"] == Reason.REDIRECT_LOOP
    assert len(gaps) == 2
    assert peak_megabytes < 400


def test_a_dripping_or_cut_answer_costs_one_address(monkeypatch):
    monkeypatch.setattr("crawler.fetch.BODY_SECONDS", 1.5)
    monkeypatch.setattr("crawler.fetch.FIRST_RETRY_SECONDS", 0.01)
    routes = {
        "/": page("/drip", "/fine", images=["/cut.png"]),
        "/drip": Answer(time.sleep(0.1) or b"<p>" for _ in repeat(None)),
        "/cut.png": lambda request: Answer(iter([b"half"]), headers={"Content-Length": "99"}),
        "/fine": page(),
    }
    with site(routes) as shop:
        result = crawled(shop)

    assert result.read == ["/", "/fine"]
    assert result.skipped == {"/drip": Reason.UNREACHABLE, "/cut.png": Reason.UNREACHABLE}


def test_an_endless_robots_txt_is_obeyed_as_far_as_its_limit():
    def lines():
        yield b"User-agent: *\nDisallow: /private\n"
        yield from repeat(b"# more\n" * 1000)

    with site({"/robots.txt": Answer(lines()), "/": page("/private")}) as shop:
        assert crawled(shop).skipped == {"/private": Reason.ROBOTS}


def test_a_page_that_stalls_its_parser_costs_that_page(monkeypatch):
    def slow(request):
        monkeypatch.setattr("crawler.parsers.PARSE_SECONDS", 0)
        return page()

    def afterwards(request):
        time.sleep(1)
        monkeypatch.undo()
        return page()

    with site({"/": page("/slow", "/next"), "/slow": slow, "/next": afterwards}) as shop:
        result = crawled(shop)

    assert (result.read, result.skipped) == (["/", "/next"], {"/slow": Reason.TOO_LARGE})
