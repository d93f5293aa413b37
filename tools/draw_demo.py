"""Draws the demo site's images as SVG and shoots them in Chromium: python -m tools.draw_demo"""

import base64
import io
import math

from PIL import Image
from playwright.sync_api import sync_playwright

from auditor.demo.server import SITE
from crawler.rendering.chromium import find_chromium

PINE, SAGE, MIST, SKY = "#1f3d33", "#7d9b76", "#dbe5d0", "#cfe3e0"
CREAM, OAT, BUTTER, BLUSH = "#fffaf0", "#f6e3bd", "#f4bf58", "#f5d5c4"
GOLD, CRUST, COCOA, BRICK = "#e09c42", "#b9692c", "#5d3320", "#a83a22"

OLD_PHONE = "(503) 555-0117"
MENU = {
    "From the oven": {
        "Country sourdough": "$8.50",
        "Seeded rye": "$9.00",
        "Butter croissant": "$4.25",
        "Cinnamon knot": "$4.75",
        "Cherry almond tart": "$5.50",
    },
    "From the counter": {
        "Filter coffee": "$3.25",
        "Flat white": "$4.50",
        "Hot chocolate": "$4.00",
        "Tomato soup": "$7.50",
        "Cheddar toastie": "$9.75",
    },
}


def rect(x: float, y: float, width: float, height: float, fill: str, radius: float = 0) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{fill}"/>'


def oval(x: float, y: float, across: float, down: float, fill: str) -> str:
    return f'<ellipse cx="{x}" cy="{y}" rx="{across}" ry="{down}" fill="{fill}"/>'


def disc(x: float, y: float, radius: float, fill: str) -> str:
    return oval(x, y, radius, radius, fill)


def shape(path: str, fill: str) -> str:
    return f'<path d="{path}" fill="{fill}"/>'


def stroke(path: str, colour: str, width: float) -> str:
    style = f'stroke="{colour}" stroke-width="{width}" stroke-linecap="round"'
    return f'<path d="{path}" fill="none" {style}/>'


def put(x: float, y: float, *parts: str, scale: float = 1, turn: float = 0) -> str:
    return f'<g transform="translate({x} {y}) rotate({turn}) scale({scale})">{"".join(parts)}</g>'


def words(
    x: float, y: float, text: str, size: int, fill: str, anchor: str = "start", weight: int = 700
) -> str:
    style = f'font-size="{size}" font-weight="{weight}" text-anchor="{anchor}" fill="{fill}"'
    return f'<text x="{x}" y="{y}" {style}>{text}</text>'


def backdrop(fill: str) -> str:
    return f'<rect width="100%" height="100%" fill="{fill}"/>'


# Each motif stands on its origin.


def wheat(colour: str) -> str:
    grain = shape("M0 0Q-13-16 0-36Q13-16 0 0", colour)
    pairs = [put(0, y, grain, turn=turn) for y in range(-110, -30, 22) for turn in (-42, 42)]
    return stroke("M0 0V-120", colour, 4) + put(0, -120, grain) + "".join(pairs)


def loaf() -> str:
    score = shape("M0-40Q20 0 0 40Q-14 0 0-40", OAT)
    return (
        shape("M-150-30C-150-180 150-180 150-30Q150 0 110 0H-110Q-150 0-150-30", CRUST)
        + shape("M-142-58C-115-172 115-172 142-58Q0-8-142-58", GOLD)
        + put(-66, -85, score, turn=28, scale=0.9)
        + put(0, -91, score, turn=28, scale=1.15)
        + put(64, -82, score, turn=28, scale=0.9)
    )


def croissant() -> str:
    folds = [(136, -26, 66, 0.42, CRUST), (102, -52, 42, 0.68, GOLD), (57, -74, 20, 0.9, CRUST)]
    outline = "M-42-52Q0-82 42-52Q50-10 22 56Q0 68-22 56Q-50-10-42-52"
    sides = [
        put(side * x, y, shape(outline, fill), turn=side * turn, scale=scale)
        for x, y, turn, scale, fill in folds
        for side in (-1, 1)
    ]
    middle = put(0, -82, shape(outline, GOLD), stroke("M-22-44Q0-56 22-44", OAT, 6), scale=1.05)
    return "".join(sides) + middle


def cake() -> str:
    def tier(top: int, scallops: int) -> str:
        left, width = -20 * scallops, 40 * scallops
        icing = f"M{left} {top + 26}v-14q0-14 14-14h{width - 28}q14 0 14 14v14"
        return (
            rect(left, top, width, 84, COCOA, 12)
            + rect(left, top + 58, width, 8, BLUSH)
            + shape(icing + "a20 18 0 0 1-40 0" * scallops, CREAM)
        )

    cherries = [
        put(x, -238, stroke("M0-8q2-20 12-26", PINE, 3), disc(0, 0, 14, BRICK))
        for x in (-42, 0, 42)
    ]
    stand = shape("M-55 0Q-12-12-14-50H14Q12-12 55 0", PINE) + rect(-150, -60, 300, 13, PINE, 6)
    return tier(-226, 4) + tier(-142, 6) + stand + "".join(cherries)


def cloud() -> str:
    return rect(-70, -30, 140, 30, CREAM, 15) + disc(-18, -32, 28, CREAM) + disc(24, -28, 20, CREAM)


def bay_tree() -> str:
    crown = [disc(22 * math.cos(step), -150 + 22 * math.sin(step), 28, SAGE) for step in range(6)]
    return rect(-4, -130, 8, 90, COCOA) + "".join(crown) + shape("M-30-52H30L21 0H-21", BRICK)


def shopfront() -> list[str]:
    stripes = [
        shape(f"M{150 + 50 * n} 205h50l{(n - 4) * 6} 78a28 26 0 0 1-56 0z", (BRICK, CREAM)[n % 2])
        for n in range(10)
    ]
    upstairs = [
        shape(f"M{x} 160V112a36 36 0 0 1 72 0V160", PINE)
        + shape(f"M{x + 8} 160V112a28 28 0 0 1 56 0V160", SKY)
        + "".join(disc(x + step, 154, 13, SAGE) for step in (8, 27, 46, 65))
        + rect(x - 8, 156, 88, 16, BRICK, 4)
        for x in (220, 364, 508)
    ]
    return [
        backdrop(SKY),
        disc(715, 110, 62, BUTTER),
        put(735, 180, cloud()),
        put(60, 130, cloud(), scale=0.8),
        shape("M0 470Q120 380 400 470T800 430V640H0", MIST),
        rect(160, 46, 480, 520, OAT),
        rect(144, 30, 512, 22, COCOA, 6),
        *upstairs,
        rect(150, 192, 500, 378, PINE, 4),
        rect(176, 260, 300, 244, CREAM, 6),
        rect(176, 402, 300, 7, COCOA),
        *[put(x, 402, croissant(), scale=0.27) for x in (230, 326, 422)],
        *[put(x, 498, loaf(), scale=0.44) for x in (253, 399)],
        rect(166, 498, 320, 14, GOLD, 4),
        rect(506, 280, 116, 290, BRICK, 4),
        shape("M524 446V372a40 40 0 0 1 80 0V446", BUTTER),
        put(564, 446, wheat(CREAM), scale=0.6),
        disc(524, 476, 7, BUTTER),
        *stripes,
        rect(0, 566, 800, 74, BLUSH),
        rect(490, 562, 148, 14, CREAM, 4),
        *[put(x, 584, bay_tree()) for x in (86, 714)],
    ]


def on_table(wall: str, *things: str) -> list[str]:
    table = rect(0, 350, 600, 100, "#d9b382") + oval(300, 374, 200, 14, "#c49a66")
    return [backdrop(wall), disc(300, 250, 190, "#ffffff66"), table, *things]


def sourdough() -> list[str]:
    ears = [put(400, 340, wheat(SAGE), scale=1.6, turn=turn) for turn in (4, 32)]
    return on_table(MIST, *ears, put(300, 372, loaf(), scale=1.25))


def pastry() -> list[str]:
    plate = shape("M80 346H520Q490 376 430 376H170Q110 376 80 346", PINE)
    return on_table(BLUSH, put(300, 352, croissant(), scale=1.3), plate)


def celebration_cake(wall: str) -> list[str]:
    return on_table(wall, put(300, 374, cake(), scale=1.15))


def mixing_bowl() -> list[str]:
    return on_table(
        SKY,
        put(350, 250, rect(-7, -130, 14, 140, CRUST), oval(0, -150, 26, 40, CRUST), turn=28),
        oval(285, 232, 118, 68, OAT),
        shape("M145 236H425Q420 340 345 374H225Q150 340 145 236", BRICK),
        rect(135, 224, 300, 20, PINE, 10),
        stroke("M166 288Q285 312 404 288", CREAM, 8),
        oval(452, 346, 23, 30, GOLD),
        put(498, 354, oval(0, 0, 23, 30, BLUSH), turn=70),
    )


def windmill() -> list[str]:
    sail = stroke("M0 0V-165", COCOA, 7) + rect(4, -165, 40, 122, CREAM, 4)
    ears = [put(x, 650 + x % 35, wheat(OAT), turn=x % 17 - 8) for x in range(15, 800, 59)]
    return [
        backdrop(SKY),
        disc(170, 250, 96, BUTTER),
        put(230, 130, cloud(), scale=1.2),
        shape("M0 340Q170 270 400 370T800 330V600H0", SAGE),
        shape("M465 430L492 215H568L595 430", BRICK),
        shape("M484 218a46 46 0 0 1 92 0", PINE),
        shape("M512 420V372a18 18 0 0 1 36 0V420", PINE),
        *[put(530, 205, sail, turn=turn) for turn in range(35, 360, 90)],
        disc(530, 205, 12, COCOA),
        shape("M0 440Q420 370 800 425V600H0", BUTTER),
        shape("M0 470Q300 450 800 500V600H0", GOLD),
        *ears,
    ]


def logo() -> list[str]:
    def along(name: str, arc: str, text: str) -> str:
        curved = f'<textPath href="#{name}" startOffset="50%" letter-spacing="2">{text}</textPath>'
        return f'<path id="{name}" d="{arc}" fill="none"/>' + words(
            0, 0, curved, 31, CREAM, "middle"
        )

    return [
        disc(120, 120, 119, PINE),
        along("over", "M37 120a83 83 0 0 1 166 0", "PUDDLEWICK"),
        along("under", "M16 120a104 104 0 0 0 208 0", "BAKEHOUSE"),
        disc(120, 120, 64, BUTTER),
        put(120, 169, wheat(PINE), scale=0.63),
    ]


def offer() -> list[str]:
    return [
        backdrop(BRICK),
        disc(1030, 220, 270, BUTTER),
        oval(995, 338, 165, 14, GOLD),
        put(995, 336, croissant(), scale=0.98),
        put(915, 165, croissant(), scale=0.48, turn=-16),
        put(1080, 160, croissant(), scale=0.48, turn=16),
        words(64, 104, "WEEKEND TREAT", 44, OAT),
        words(62, 208, "20% off any dozen", 76, CREAM),
        rect(64, 262, 590, 80, PINE, 40),
        words(359, 316, "Use code CRUMB20 online", 43, CREAM, "middle"),
    ]


def menu() -> list[str]:
    parts = [
        backdrop(PINE),
        words(600, 130, "Daily Menu", 84, CREAM, "middle"),
        put(350, 108, wheat(BUTTER), turn=-90),
        put(850, 108, wheat(BUTTER), turn=90),
        stroke("M600 200V620", SAGE, 2),
        put(430, 765, loaf(), scale=0.55),
        put(770, 768, croissant(), scale=0.55),
        put(600, 765, wheat(SAGE), scale=0.7),
    ]
    for left, (heading, prices) in zip((60, 650), MENU.items(), strict=True):
        parts.append(words(left, 245, heading, 50, BUTTER))
        for row, (dish, price) in enumerate(prices.items()):
            parts.append(words(left, 322 + 70 * row, dish, 40, CREAM, weight=400))
            parts.append(words(left + 490, 322 + 70 * row, price, 40, CREAM, "end"))
    return parts


def phone_card() -> list[str]:
    return [
        backdrop(BUTTER),
        rect(28, 28, 744, 464, CREAM, 18),
        put(400, 170, loaf(), scale=0.62),
        words(400, 270, "Call to order", 66, PINE, "middle"),
        words(400, 392, OLD_PHONE, 92, BRICK, "middle"),
    ]


DRAWINGS = {
    "puddlewick-bakehouse-logo.png": (240, 240, logo()),
    "bakery-shopfront.webp": (800, 640, shopfront()),
    "offer-banner.webp": (1200, 400, offer()),
    "daily-menu.webp": (1200, 820, menu()),
    "call-to-order.webp": (800, 520, phone_card()),
    "sourdough-loaf.webp": (600, 450, sourdough()),
    "croissant-on-a-plate.webp": (600, 450, pastry()),
    "cherry-layer-cake.webp": (600, 450, celebration_cake(BUTTER)),
    "celebration-cake.webp": (600, 450, celebration_cake(BLUSH)),
    "dough-in-a-mixing-bowl.webp": (600, 450, mixing_bowl()),
    "windmill-and-wheat-field.webp": (800, 600, windmill()),
}


def stylesheet() -> str:
    rules = ["body{margin:0;font-family:Drawn;font-variant-numeric:lining-nums}svg{display:block}"]
    for weight, name in ((400, "regular"), (700, "bold")):
        font = base64.b64encode((SITE / "fonts" / f"vollkorn-{name}.woff2").read_bytes()).decode()
        source = f"url(data:font/woff2;base64,{font})"
        rules.append(f"@font-face{{font-family:Drawn;font-weight:{weight};src:{source}}}")
    return f"<style>{''.join(rules)}</style>"


def main() -> None:
    style = stylesheet()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        for name, (width, height, parts) in DRAWINGS.items():
            page.set_viewport_size({"width": width, "height": height})
            page.set_content(
                f'{style}<svg width="{width}" height="{height}">{"".join(parts)}</svg>'
            )
            page.evaluate("document.fonts.ready")
            shot = Image.open(io.BytesIO(page.screenshot(omit_background=True)))
            shot.save(SITE / "images" / name, quality=92, optimize=True)


if __name__ == "__main__":
    main()
