from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from spotting.appearance import describe
from spotting.decoding import decode
from spotting.decoding.picture import Frame
from spotting.results import Line
from spotting.ribbons import Ribbon

TEXT = "Summer sale ends Friday"
WHITE, BLACK, NAVY, GREY = (255, 255, 255), (0, 0, 0), (16, 42, 94), (118, 118, 118)
ORANGE, SKY = (226, 120, 30), (110, 170, 220)


def font(size, name="DejaVuSans.ttf"):
    try:
        return ImageFont.truetype(name, size)
    except OSError:
        pytest.skip(f"needs the font {name}")


def line_on(ribbon, text=TEXT):
    outline = tuple(map(tuple, ribbon.outline.tolist()))
    return Line(text, 0.99, outline, ribbon.bezier(), ribbon.height, ())


def write(image, face, ink, at=(20, 20), text=TEXT, margin=0.2, **style):
    """Draws the text, and gives its line with a box as loose as the detector's."""
    pen = ImageDraw.Draw(image)
    pen.text(at, text, ink, face, **style)
    left, top, right, bottom = pen.textbbox(at, text, face)
    pad, middle = margin * face.size, (top + bottom) / 2
    spine = np.array([[left - pad, middle], [right + pad, middle]])
    return line_on(Ribbon.around(spine, bottom - top + 2 * pad), text)


def canvas(colour, size=40):
    return Image.new("RGBA" if len(colour) == 4 else "RGB", (14 * size + 40, 2 * size + 40), colour)


def appearances(image, lines, kind="png", **options):
    saved = BytesIO()
    image.save(saved, kind, **options)
    picture = decode(saved.getvalue())
    return [line.appearance for line in describe(lines, picture.frames[0], picture.width)]


def near(colour, levels):
    return pytest.approx(colour, abs=levels)


@pytest.mark.parametrize("size", [11, 13, 16, 24, 60, 160])
@pytest.mark.parametrize("name", ["DejaVuSans.ttf", "DejaVuSerif.ttf", "DejaVuSans-Bold.ttf"])
@pytest.mark.parametrize(("ink", "paper"), [(GREY, WHITE), (WHITE, NAVY), (SKY, ORANGE)])
def test_anti_aliasing_does_not_wash_out_the_ink(size, name, ink, paper):
    image = canvas(paper, size)

    [seen] = appearances(image, [write(image, font(size, name), ink)])

    assert seen.ink == near(ink, 8 if size < 16 else 1)
    assert seen.background == paper
    assert seen.background_spread < 0.03
    assert size < 60 or not seen.hairline


def test_strokes_thinner_than_a_pixel_are_not_measured_as_exact():
    large = canvas(WHITE, 80)
    line = write(large, font(80), BLACK)
    thinned = large.filter(ImageFilter.MaxFilter(5)).reduce(4)

    [seen] = describe([line], Frame(np.asarray(thinned)), large.width)

    assert min(seen.appearance.ink) > 40  # no pixel of the file is black
    assert seen.appearance.hairline


def test_faint_text_is_reported_as_faint():
    image = canvas(WHITE)

    [seen] = appearances(image, [write(image, font(40), (225, 225, 225))])

    assert (seen.ink, seen.background) == ((225, 225, 225), WHITE)


def test_heavy_capitals_in_a_tight_box_are_not_taken_for_the_background():
    image = canvas(WHITE)
    line = write(image, font(40, "DejaVuSans-Bold.ttf"), NAVY, text="BOMBER", margin=0.06)

    [seen] = appearances(image, [line])

    assert (seen.ink, seen.background) == (NAVY, WHITE)


def test_the_lines_above_and_below_a_tight_headline_are_not_its_background():
    image, face = Image.new("RGB", (300, 160), WHITE), font(40, "DejaVuSans-Bold.ttf")
    lines = [write(image, face, NAVY, (20, top), "BEEZER", margin=0.25) for top in (20, 54, 88)]

    seen = appearances(image, lines)

    assert {(each.ink, each.background) for each in seen} == {(NAVY, WHITE)}


def test_text_on_a_narrow_button_has_the_button_behind_it():
    image = canvas(BLACK)
    ImageDraw.Draw(image).rectangle((5, 23, 560, 69), ORANGE)

    [seen] = appearances(image, [write(image, font(40), WHITE, margin=0.3)])

    assert (seen.ink, seen.background) == (WHITE, ORANGE)
    assert seen.background_spread < 0.03


def test_an_underline_is_not_the_background():
    image = canvas(WHITE)
    ImageDraw.Draw(image).rectangle((10, 61, 560, 65), NAVY)

    [seen] = appearances(image, [write(image, font(40), NAVY)])

    assert (seen.ink, seen.background) == (NAVY, WHITE)


@pytest.mark.parametrize("size", [14, 40])
def test_jpeg_noise_moves_the_colours_little(size):
    image = canvas(WHITE, size)

    [seen] = appearances(image, [write(image, font(size), GREY)], "jpeg", quality=75)

    assert seen.ink == near(GREY, 16)
    assert seen.background == near(WHITE, 3)
    assert seen.background_spread < 0.12


def test_an_outlined_letter_keeps_its_fill_and_is_not_called_flat():
    image = canvas(SKY)
    line = write(image, font(40, "DejaVuSans-Bold.ttf"), WHITE, stroke_width=2, stroke_fill=BLACK)

    [seen] = appearances(image, [line])

    assert seen.ink == WHITE
    assert seen.background_spread > 0.5


def test_a_hollow_letter_has_the_colour_of_its_outline():
    image = canvas(WHITE)
    line = write(image, font(40, "DejaVuSans-Bold.ttf"), WHITE, stroke_width=2, stroke_fill=NAVY)

    [seen] = appearances(image, [line])

    assert (seen.ink, seen.background) == (NAVY, WHITE)


@pytest.mark.parametrize("blur", [0, 3])
def test_a_drop_shadow_is_not_the_ink(blur):
    image, face = canvas(SKY), font(40, "DejaVuSans-Bold.ttf")
    write(image, face, BLACK, at=(23, 23))
    image = image.filter(ImageFilter.GaussianBlur(blur))

    [seen] = appearances(image, [write(image, face, WHITE)])

    assert seen.ink == WHITE
    assert seen.background_spread > 0.2


def test_a_gradient_wider_than_the_contrast_is_not_the_ink():
    image = Image.fromarray(np.tile(np.linspace(20, 190, 600), (120, 1)).astype(np.uint8))
    image = image.convert("RGB")

    [seen] = appearances(image, [write(image, font(40), (215, 215, 215))])

    assert seen.ink == (215, 215, 215)
    assert seen.background == near((100, 100, 100), 15)
    assert seen.background_spread > 0.3


def test_a_busy_photo_behind_the_text_shows_in_the_spread():
    blotches = np.random.default_rng(0).integers(0, 200, (12, 60, 3), np.uint8)
    image = Image.fromarray(blotches).resize((600, 120))

    [seen] = appearances(image, [write(image, font(40, "DejaVuSans-Bold.ttf"), WHITE)])

    assert seen.ink == WHITE
    assert seen.background_spread > 0.4


@pytest.mark.parametrize("ink", [WHITE, BLACK, ORANGE])
@pytest.mark.parametrize("size", [9, 40])
def test_lettering_on_nothing_has_no_background(ink, size):
    image = canvas((*ink, 0), size)

    [seen] = appearances(image, [write(image, font(size), ink)])

    assert seen.ink == near(ink, 3)
    assert seen.background is None


def test_a_solid_label_in_a_transparent_image_has_its_background():
    image = canvas((0, 0, 0, 0))
    ImageDraw.Draw(image).rectangle((8, 12, 560, 80), NAVY)

    [seen] = appearances(image, [write(image, font(40), WHITE)])

    assert (seen.ink, seen.background) == (WHITE, NAVY)


def test_an_arched_line_is_sampled_along_its_curve():
    image = Image.new("RGB", (400, 240), ORANGE)
    pen = ImageDraw.Draw(image)
    pen.arc((20, 20, 380, 380), 180, 360, NAVY, width=60)
    angles = np.linspace(-2.9, -0.24, 21)
    spine = 200 + 150 * np.column_stack([np.cos(angles), np.sin(angles)])
    for point, letter in zip(spine.tolist(), TEXT, strict=False):
        pen.text(point, letter, WHITE, font(24), anchor="mm")

    [seen] = appearances(image, [line_on(Ribbon.around(spine, 34))])

    assert (seen.ink, seen.background) == (WHITE, NAVY)


def test_lines_are_found_in_a_frame_that_was_drawn_larger():
    image = canvas(NAVY)
    line = write(image, font(40), ORANGE)
    doubled = np.asarray(image)[..., ::-1].repeat(2, 0).repeat(2, 1)

    [seen] = describe([line], Frame(doubled), image.width)

    assert (seen.appearance.ink, seen.appearance.background) == (ORANGE, NAVY)


def test_the_headline_outranks_a_watermark_and_the_small_print():
    image = Image.new("RGB", (800, 400), WHITE)
    lines = [
        write(image, font(56), (238, 238, 238), at=(20, 10), text="Stock photo"),
        write(image, font(56), NAVY, at=(200, 150), text="Summer sale"),
        write(image, font(11), NAVY, at=(660, 375), text="Terms apply"),
    ]

    watermark, headline, small_print = (seen.prominence for seen in appearances(image, lines))

    assert headline == 1
    assert watermark < 0.6
    assert small_print < 0.25


points = st.tuples(st.floats(-50, 150), st.floats(-50, 150))


@given(
    st.lists(st.tuples(points, points, st.floats(0, 90)), max_size=3),
    st.tuples(st.integers(1, 100), st.integers(1, 100)),
    st.sampled_from([1, 256]),
    st.booleans(),
)
def test_any_line_on_any_picture_gets_values_in_range(strips, shape, levels, transparent):
    noise = np.random.default_rng(0).integers(0, levels, (*shape, 4), np.uint8)
    frame = Frame(noise[..., :3].copy(), noise[..., 3] if transparent else None)
    lines = [line_on(Ribbon.around(np.array(ends), height)) for *ends, height in strips]

    seen = [line.appearance for line in describe(lines, frame)]

    assert len(seen) == len(lines)
    assert max((each.prominence for each in seen), default=1) == 1
    for each in seen:
        assert 0 <= each.background_spread <= 1
        assert each.prominence >= 0
        assert all(0 <= part <= 255 for part in each.ink + (each.background or ()))
