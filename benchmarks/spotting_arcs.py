"""Draws lines of text along circles, with the words that they hold."""

import io
import math
import random
import subprocess

from PIL import Image, ImageDraw, ImageFont

WORDS = """
    fresh bread daily family bakery since 1987 organic coffee roasters best town award winner
    quality service garden centre harbour grill craft brewery licensed insured plumbing open
    every sunday summer sale free delivery handmade pizza dental care barber shop local honey
    trusted experts guarantee premium vintage market riverside kitchen yoga studio 2024 club
""".split()  # noqa: SIM905
FAMILIES = (
    "DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono", "Noto Sans", "Noto Serif",
    "Noto Serif Display", "Liberation Sans", "Liberation Serif", "Lato", "Open Sans", "Roboto",
)  # fmt: skip


def installed_fonts():
    listings = (
        subprocess.run(
            ["fc-list", "-f", "%{file}\n", f"{family}:lang=en"], capture_output=True, text=True
        ).stdout.splitlines()
        for family in FAMILIES
    )
    return [sorted(files) for files in listings if files]


def draw_arc(image, text, font, centre, radius, *, under=False, middle=0.0, ink="black"):
    """Letters centred on the circle. `middle` turns the whole line clockwise, in degrees."""
    side = 3 * font.size
    for index, letter in enumerate(text):
        along = font.getlength(text[:index]) + (font.getlength(letter) - font.getlength(text)) / 2
        turn = (-along if under else along) / radius + math.radians(middle)
        stamp = Image.new("L", (side, side))
        ImageDraw.Draw(stamp).text((side / 2, side / 2), letter, 255, font, anchor="mm")
        reach = -radius if under else radius
        x = centre[0] + reach * math.sin(turn) - side / 2
        y = centre[1] - reach * math.cos(turn) - side / 2
        stamp = stamp.rotate(-math.degrees(turn), Image.BICUBIC, translate=(x % 1, y % 1))
        image.paste(ink, (math.floor(x), math.floor(y)), stamp)


def encoded(image):
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


def arcs(count, seed, degrees=(60, 180)):
    """Yields (PNG, text). Half bend over and half under; a third sit in a ring, as on a badge."""
    chance, families = random.Random(seed), installed_fonts()
    for index in range(count):
        font = ImageFont.truetype(chance.choice(chance.choice(families)), chance.randint(20, 60))
        text = " ".join(chance.sample(WORDS, chance.randint(2, 4)))
        text = chance.choice([str.upper, str.upper, str.title, str.lower])(text)
        radius = font.getlength(text) / math.radians(chance.uniform(*degrees))
        dark = tuple(chance.randint(0, 90) for _ in range(3))
        light = tuple(chance.randint(200, 255) for _ in range(3))
        ink, paper = chance.sample([dark, light], 2)
        side = round(2 * radius + 4 * font.size)
        image = Image.new("RGB", (side, side), paper)
        centre = (side / 2, side / 2)
        if index % 3 == 0:
            for ring in (radius - font.size, radius + font.size):
                ImageDraw.Draw(image).circle(centre, max(ring, 1), outline=ink, width=3)
        draw_arc(image, text, font, centre, radius, under=bool(index % 2), ink=ink)
        if index % 3:
            left, top, right, bottom = image.point(
                [255 * (level != value) for value in paper for level in range(256)]
            ).getbbox()
            margin = font.size
            image = image.crop(
                (max(0, left - margin), max(0, top - margin), right + margin, bottom + margin)
            )
        yield encoded(image), text
