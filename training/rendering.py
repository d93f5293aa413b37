"""Lays graphics out in Chromium, whose DOM says exactly where every word and character is."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import msgspec
from playwright.sync_api import sync_playwright

from crawler.rendering.chromium import launch_options
from spotting.results import Colour
from training.layouts import Design, Family


class DrawnWord(msgspec.Struct, gc=False):
    text: str
    paragraph: int  # counted in reading order
    left: float
    right: float
    top: float  # of the ink
    bottom: float
    baseline: float
    size: float  # of the font, in pixels
    ink: Colour
    background: Colour
    characters: list[tuple[float, float]]  # left and right; only with a picture


class Graphic(msgspec.Struct):
    width: int
    height: int
    words: list[DrawnWord]
    family: str = ""
    png: bytes = b""


def render(
    families: Sequence[Family],
    fonts: tuple[str, ...],
    count: int,
    seed: int,
    pictures: bool = False,
) -> Iterator[Graphic]:
    script = Path(__file__).with_name("measure.js").read_text()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**launch_options())
        page = browser.new_page()
        for number in range(count):
            family = families[number % len(families)]
            html = family(Design(Random(f"{seed}/{number}"), fonts))
            graphic = msgspec.json.decode(page.evaluate(script, [html, pictures]), type=Graphic)
            graphic.family = family.__name__
            if pictures:
                graphic.png = page.locator("body > div").screenshot()
            yield graphic
