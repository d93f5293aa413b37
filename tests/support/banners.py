"""Small pictures of words, for tests of formats, engines and scripts."""

import subprocess
from functools import cache
from io import BytesIO

import pytest
from PIL import Image, ImageDraw, ImageFont

from spotting.tesseract.packs import installed_packs


@cache
def font_file(family):
    command = ["fc-match", "--format=%{family[0]}\n%{file}", family]
    found, file = subprocess.run(command, capture_output=True, text=True).stdout.split("\n")
    return file if found == family else pytest.skip(f"needs the font {family}")


def banner(*lines, ink="black", paper="white", mode="RGB", width=420):
    """A line is its text, or its text and its font's family."""
    image = Image.new(mode, (width, 24 + 64 * len(lines)), paper)
    for row, line in enumerate(lines):
        text, family = (line, "DejaVu Sans") if isinstance(line, str) else line
        font = ImageFont.truetype(font_file(family), 36)
        ImageDraw.Draw(image).text((20, 56 + 64 * row), text, ink, font, anchor="ls")
    return image


def encoded(image, kind="PNG", **options):
    content = BytesIO()
    image.save(content, kind, **options)
    return content.getvalue()


def needs_packs(*packs):
    if missing := set(packs) - installed_packs():
        pytest.skip(f"needs Tesseract with {', '.join(sorted(missing))}")
