"""Bad and oversized files get a one-line cause, and only broken ones are called broken."""

import struct
import subprocess
import sys
import zlib
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image
from playwright.sync_api import sync_playwright

from crawler.rendering.chromium import launch_options
from spotting.decoding import decode, limits
from spotting.errors import CorruptImage, ImageTooLarge, UnreadableImage
from tests.support.banners import encoded

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90">{}</svg>'
SAMPLES = {
    kind: encoded(Image.effect_mandelbrot((96, 64), (-2, -1, 1, 1), 30).convert("RGB"), kind)
    for kind in ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "ICO")
}
UNDER_A_CAP = """
import resource, sys
from concurrent.futures import ThreadPoolExecutor
from spotting.decoding import decode
from spotting.errors import UnreadableImage
import cv2
cv2.setNumThreads(0)
resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[1]) << 20,) * 2)

def attempt(path):
    try:
        picture = decode(open(path, "rb").read())
        return picture.frames[0].pixels(), f"{picture.width} x {picture.height}"
    except UnreadableImage as error:
        return None, f"{type(error).__name__}: {error}"

for _, outcome in list(ThreadPoolExecutor(2).map(attempt, sys.argv[2:])):
    print(outcome)
"""


def failure(content):
    try:
        for frame in decode(content).frames:
            frame.pixels()
    except UnreadableImage as error:
        return error
    return None


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png_claiming(width, height):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(10**6)))


def under_a_cap(megabytes, contents, folder):
    paths = [folder / str(number) for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    command = [sys.executable, "-c", UNDER_A_CAP, str(megabytes), *paths]
    done = subprocess.run(
        command, capture_output=True, text=True, check=True, env={"OPENBLAS_NUM_THREADS": "1"}
    )
    return done.stdout.splitlines()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"Not found", "the file is not an image"),
        (b"<!doctype html><html><svg></svg></html>", "the file is a web page, not an image"),
        (b"\xff\xd8\xff\xe0" + b"noise" * 50, "the JPEG file is damaged"),
        (SAMPLES["PNG"][:20], "the PNG file is damaged"),
        (SVG.format("<g>").encode(), "the SVG cannot be parsed"),
    ],
    ids=["empty", "text", "page", "jpeg", "png", "svg"],
)
def test_a_broken_file_is_corrupt(content, cause):
    with pytest.raises(CorruptImage, match=cause):
        decode(content)


@pytest.mark.parametrize(
    "content",
    [b"\xff\x0a" + bytes(40), b"%PDF-1.7", b"\0\0\0\x18ftypmp42", SAMPLES["JPEG"][:-300]],
    ids=["jpeg xl", "pdf", "video", "cut short"],
)
def test_what_only_we_cannot_read_is_not_called_corrupt(content):
    assert type(failure(content)) is UnreadableImage


def test_chromium_shows_nothing_that_is_called_corrupt():
    png = SAMPLES["PNG"]
    damaged = [png[:33] + chunk(b"tEXt", b"a\0b")[:-4] + b"oops" + png[33:]]
    for sound in SAMPLES.values():
        damaged += [sound[:end] for end in (12, 40, 200, len(sound) // 2, -20, -1)]
        damaged += [sound[:at] + b"\xff" + sound[at + 1 :] for at in range(4, 64, 3)]
    accused = [content for content in damaged if isinstance(failure(content), CorruptImage)]

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(**launch_options()).new_page()
        loads = page.evaluate(
            """files => Promise.all(files.map(file => new Promise(answer => Object.assign(
                new Image(),
                {onload: () => answer(true), onerror: () => answer(false),
                 src: "data:image/png;base64," + file}))))""",
            [b64encode(content).decode() for content in (png, *accused)],
        )

    assert len(accused) > 30
    assert loads[0]
    assert [content[:64] for content, ok in zip(accused, loads[1:], strict=True) if ok] == []


@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 400), st.binary(max_size=6), st.integers(0))
def test_any_damage_gives_pixels_or_a_one_line_cause(kind, place, junk, cut):
    sound = SAMPLES[kind]
    content = (sound[:place] + junk + sound[place + len(junk) :])[: len(sound) - cut % len(sound)]

    assert "\n" not in str(failure(content))


def test_a_file_over_the_byte_limit_is_refused():
    with pytest.raises(ImageTooLarge, match="64 MB"):
        decode(SAMPLES["PNG"] + bytes(limits.MAX_BYTES))


def test_small_files_that_ask_for_huge_memory_are_refused_within_little(tmp_path):
    jpeg, gif, huge = SAMPLES["JPEG"], SAMPLES["GIF"], png_claiming(13_000, 13_000)
    size_at = jpeg.index(b"\xff\xc0") + 5
    dots = [Image.new("L", (2, 2), 255 * (number % 2)) for number in range(limits.MAX_FRAMES + 1)]
    bombs = [
        huge,
        png_claiming(100_000, 1),
        struct.pack("<3H4B2H2I", 0, 1, 1, 0, 0, 0, 0, 1, 32, len(huge), 22) + huge,
        jpeg[:size_at] + struct.pack(">HH", 60_000, 60_000) + jpeg[size_at + 4 :],
        gif[:6] + struct.pack("<HH", 12_000, 12_000) + gif[10:],
        encoded(dots[0], "GIF", save_all=True, append_images=dots[1:], duration=20),
        encoded(dots[0], "PNG", save_all=True, append_images=dots[1:]),
    ]

    for outcome in under_a_cap(300, bombs, tmp_path):
        assert outcome.startswith("ImageTooLarge")
        assert "over the limit" in outcome


def test_two_50_megapixel_photos_at_once_fit_in_half_a_gigabyte(tmp_path):
    photo = Image.new("RGB", (8160, 6144), "teal")
    photo.getexif()[ExifTags.Base.Orientation] = 6
    content = encoded(photo, "JPEG", exif=photo.getexif())

    assert under_a_cap(500, [content, content], tmp_path) == ["6144 x 8160"] * 2


def test_an_svg_cannot_read_a_file_through_an_entity(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    entity = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'

    error = failure((entity + SVG.format('<text y="20">&e;</text>')).encode())

    assert type(error) is UnreadableImage


def test_an_svg_whose_entities_multiply_is_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    content = f'<!DOCTYPE svg [<!ENTITY e0 "ha">{entities}]>' + SVG.format("<text>&e9;</text>")

    assert type(failure(content.encode())) is UnreadableImage


def test_an_svg_that_takes_too_long_to_draw_is_given_up(monkeypatch):
    monkeypatch.setattr("spotting.decoding.svg.MAX_SECONDS", 0.5)
    noise = '<filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="20"/></filter>'
    content = SVG.format(noise + '<rect width="90" height="90" filter="url(#f)"/>' * 500)

    assert isinstance(failure(content.encode()), ImageTooLarge)
