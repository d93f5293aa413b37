"""Draws a sign, reads it, and saves the overlay that docs/spotting.md shows.

python -m benchmarks.spotting_picture docs/spotting-levels.png
"""

import io
import sys

from PIL import Image, ImageDraw, ImageFont

from benchmarks.spotting_arcs import draw_arc, encoded
from spotting.engines import Options, open_spotter
from spotting.overlay import draw_overlay

INK = "#33261d"
MENU = (("Sourdough loaf", "£4.50"), ("Cinnamon bun", "£2.80"), ("Apple tart", "£3.20"))


def main():
    bold, plain = (ImageFont.truetype(f"DejaVuSerif{style}.ttf", 36) for style in ("-Bold", ""))
    sign = Image.new("RGB", (1200, 500), "#fbf6ec")
    pen = ImageDraw.Draw(sign)
    pen.circle((250, 250), 220, outline=INK, width=4)
    draw_arc(sign, "RIVERSIDE BAKERY", bold, (250, 250), 165, ink=INK)
    draw_arc(sign, "SINCE 1987", bold, (250, 250), 165, under=True, ink=INK)
    pen.text((250, 260), "FRESH", INK, bold.font_variant(size=50), anchor="mm")
    pen.multiline_text(
        (560, 50), "Baked before dawn,\nevery day of the week", INK, bold, spacing=16
    )
    for row, (dish, price) in enumerate(MENU):
        pen.text((560, 230 + 80 * row), dish, INK, plain)
        pen.text((1020, 230 + 80 * row), price, INK, plain)
    content = encoded(sign)
    overlay = draw_overlay(content, open_spotter(Options.from_environment()).spot(content))
    Image.open(io.BytesIO(overlay)).quantize(128).save(sys.argv[1], optimize=True)


if __name__ == "__main__":
    main()
