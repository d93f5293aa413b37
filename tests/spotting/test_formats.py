"""Every kind of file that a site serves is read as a browser displays it."""

import gzip
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from spotting.decoding import decode, preview
from tests.support.banners import banner, encoded
from tests.support.servers import QuietFiles, serving

CLEAR = (0, 0, 0, 0)


def shown(content):
    return decode(content).frames[0].pixels()[..., ::-1].astype(int)


def animation(frames, kind, duration):
    return encoded(frames[0], kind, save_all=True, append_images=frames[1:], duration=duration)


def svg(body, attributes='width="300" height="60"'):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {namespaces} {attributes}>{body}</svg>".encode()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF"])
def test_the_format_is_told_by_content(kind):
    image = banner("Fresh bread", ink="navy", paper="gold")

    content = encoded(image, kind)

    picture = decode(content)
    assert (picture.format, picture.width, picture.height) == (kind.lower(), *image.size)
    assert abs(shown(content) - np.asarray(image)).mean() < 4


def test_a_phone_heic_is_read_the_right_way_up(spotter):
    reading = spotter.spot((Path(__file__).parent / "files" / "turned.heic").read_bytes())

    assert (reading.format, reading.width, reading.height) == ("heic", 320, 96)
    assert reading.text == "Fresh bread"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied(kind, orientation):
    image = Image.new("RGB", (64, 32), "white")
    image.paste("black", (0, 0, 24, 16))
    exif = image.getexif()
    exif[ExifTags.Base.Orientation] = orientation

    content = encoded(image, kind, exif=exif.tobytes())

    expected = ImageOps.exif_transpose(image)
    assert (decode(content).width, decode(content).height) == expected.size
    assert abs(shown(content) - np.asarray(expected)).mean() < 4


def test_a_cmyk_jpeg_keeps_its_colours():
    image = banner("Sale", ink="white", paper="crimson")

    assert abs(shown(encoded(image.convert("CMYK"), "JPEG")) - np.asarray(image)).mean() < 4


def test_a_sixteen_bit_png_keeps_its_greys():
    grey = np.asarray(banner("Sale", ink=60, paper=200, mode="L"))

    content = encoded(Image.fromarray(grey.astype(np.uint16) * 257))

    assert (shown(content)[..., 0] == grey).all()


@pytest.mark.parametrize("ink", ["white", "black"])
@pytest.mark.parametrize("form", ["RGBA", "LA", "P", "GIF", "WEBP"])
def test_lettering_on_transparency_is_read(spotter, ink, form):
    image = banner("Open daily", ink=ink, paper=CLEAR, mode="RGBA")
    content = encoded(image, form) if form in ("GIF", "WEBP") else encoded(image.convert(form))

    assert decode(content).frames[0].alpha[0, 0] == 0
    assert spotter.spot(content).text == "Open daily"


def test_white_and_black_lettering_on_one_transparent_image_are_both_read(spotter):
    image = banner("Open daily", "", ink="white", paper=CLEAR, mode="RGBA")
    image.alpha_composite(banner("", "Free parking", paper=CLEAR, mode="RGBA"))

    assert spotter.spot(encoded(image)).text.split("\n") == ["Open daily", "Free parking"]


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG"])
def test_an_animation_that_opens_blank_gives_each_offer_once(spotter, kind):
    frames = [banner(text) for text in ("", "20% off", "30% off", "", "20% off")]

    content = animation(frames, kind, 100)

    assert len(decode(content).frames) == 2
    assert sorted(line.text for line in spotter.spot(content).lines()) == ["20% off", "30% off"]


def test_words_typed_letter_by_letter_are_read_only_when_whole(spotter):
    text = "Summer sale today"
    frames = [banner(text[:length]) for length in range(1, len(text) + 1)]

    content = animation(frames, "GIF", [80] * (len(frames) - 1) + [2000])

    assert spotter.spot(content).text == text


def test_a_video_like_animation_is_sampled():
    noise = np.random.default_rng(1).integers(0, 255, (200, 16, 16), np.uint8)

    assert len(decode(animation([*map(Image.fromarray, noise)], "GIF", 100)).frames) == 12


def test_a_jpeg_is_decoded_no_larger_than_is_needed(monkeypatch):
    frame = decode(encoded(Image.new("RGB", (4000, 3000), "teal"), "JPEG")).frames[0]
    decoded, allocate = [], Image.core.new
    monkeypatch.setattr(
        Image.core, "new", lambda m, size: decoded.append(size) or allocate(m, size)
    )

    assert frame.pixels(960).shape == (720, 960, 3)
    assert frame.pixels(320).shape == (240, 320, 3)
    assert decoded == [(1000, 750)]


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_svg_text_is_read_even_when_its_font_is_missing(spotter, packed):
    text = '<text x="10" y="40" font-size="28" font-family="No Such" fill="#fff">Book now</text>'

    reading = spotter.spot(packed(svg(text)))

    assert (reading.format, reading.width, reading.height) == ("svg", 300, 60)
    assert reading.text == "Book now"
    assert max(x for word in reading.words() for x, _ in word.vertices) < 200


@pytest.mark.parametrize(
    ("attributes", "size"),
    [
        ('viewBox="0 0 600 200"', (600, 200)),
        ('viewBox="0,0,60,20" width="100%" height="100%"', (300, 100)),
        ('viewBox="0 0 60 20" height="1in"', (288, 96)),
        ("", (300, 150)),
    ],
)
def test_an_svg_has_the_size_that_it_states(attributes, size):
    picture = decode(svg("", attributes))

    assert (picture.width, picture.height) == size


def test_an_svg_draws_embedded_images_but_no_file_or_address(tmp_path):
    red = encoded(Image.new("RGB", (8, 8), "red"))
    (tmp_path / "private.png").write_bytes(red)
    requests = []

    class Recording(QuietFiles):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    def image(link, attribute="href"):
        return svg(f'<image {attribute}="{link}" width="60" height="60"/>')

    def data(kind, content):
        return f"data:image/{kind};base64,{b64encode(content).decode()}"

    private = image(tmp_path / "private.png")
    with serving(Recording) as address:
        for outside in (
            private,
            image(tmp_path / "private.png", "xlink:href"),
            image(data("svg+xml", private)),
            image(f"{address}/a.png"),
            svg(f"<script>fetch('{address}/b')</script><style>@import '{address}/c';</style>"),
        ):
            assert shown(outside).min() == 255
    assert requests == []
    assert shown(image(data("png", red)))[20, 20].tolist() == [255, 0, 0]


def test_a_preview_is_a_small_webp_on_which_white_lettering_shows():
    logo = encoded(banner("Salon", ink="white", paper=CLEAR, mode="RGBA", width=880))

    small = Image.open(BytesIO(preview(logo, 440)))

    assert (small.format, small.size) == ("WEBP", (440, 44))
    assert np.ptp(np.asarray(small)) > 200
