"""Draws images whose role is known, of the kinds that are hard to tell apart."""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont

from auditor.rules.evidence import Role

FONTS = [
    "DejaVuSans-Bold.ttf",
    "DejaVuSerif.ttf",
    "NotoSans-Regular.ttf",
    "NotoSans-Bold.ttf",
    "NotoSerif-Bold.ttf",
    "NotoSerif-Italic.ttf",
]
HEADLINES = """Spring Sale|20% off all cuts|Fresh every morning|We are hiring|Book your table
|Now taking patients|Family run for years|Live music Friday|Gift cards|Boiler repairs|Open late
|Wedding flowers|Made by hand|Meet the team|Yoga for beginners""".replace("\n", "").split("|")
DETAILS = """Call 555 0142 to reserve|Ends 30 June|From $19.99 a month|Quality you can trust
|Serving the whole county|Every weekday until noon|Ask in store""".replace("\n", "").split("|")
NAMES = [
    "Norvik",
    "Halden",
    "Ostrava Oak",
    "Pellico",
    "Brightwell",
    "Kestrel",
    "Marlow Bay",
    "Tandoa",
    "Verity",
]
GOODS = [
    "Olive Oil",
    "Shampoo",
    "Dark Roast",
    "Honey",
    "Pale Ale",
    "Hand Cream",
    "Bakery",
    "Hardware",
    "Dental",
]
SCREEN = [
    "File",
    "Edit",
    "View",
    "Settings",
    "Search",
    "Dashboard",
    "Orders",
    "Customers",
    "Export",
    "Status",
    "Help",
]

Colour = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Case:
    kind: str
    role: Role
    content: bytes


class Studio:
    def __init__(self, photos: Sequence[Path], seed: int) -> None:
        self.random = Random(seed)
        self._noise = np.random.default_rng(seed)
        self._photos = photos

    def photo(self, size: tuple[int, int]) -> Image.Image:
        with Image.open(self.random.choice(self._photos)) as source:
            scale = min(source.width / size[0], source.height / size[1]) * self.between(0.6, 1)
            width, height = size[0] * scale, size[1] * scale
            left = self.between(0, source.width - width)
            top = self.between(0, source.height - height)
            photo = source.convert("RGB").resize(size, box=(left, top, left + width, top + height))
        return photo.filter(ImageFilter.UnsharpMask(percent=self.random.randint(0, 150)))

    def between(self, low: float, high: float) -> float:
        return self.random.uniform(low, high)

    def colours(self) -> tuple[Colour, Colour]:
        """Ink and ground."""
        dark = tuple(self.random.randint(0, 130) for _ in range(3))
        light = tuple(self.random.randint(180, 255) for _ in range(3))
        light = self.random.choice([light, (255, 255, 255)])
        return (dark, light) if self.random.random() < 0.5 else (light, dark)

    def write(
        self, image: Image.Image, text: str, at: tuple[float, float], size: float, ink: Colour
    ) -> None:
        """Centred at shares of the image, and made smaller if it would not fit."""
        font = ImageFont.truetype(self.random.choice(FONTS), max(9, round(size)))
        text = text.upper() if self.random.random() < 0.4 else text
        room = 1.85 * min(at[0], 1 - at[0]) * image.width
        if (length := font.getlength(text)) > room:
            font = font.font_variant(size=max(8, int(font.size * room / length)))
        centre = at[0] * image.width, at[1] * image.height
        ImageDraw.Draw(image).text(centre, text, ink, font, "mm")

    def message(self, image: Image.Image, ink: Colour, across: float = 0.5) -> None:
        size = image.height * self.between(0.09, 0.24)
        self.write(image, self.random.choice(HEADLINES), (across, 0.38), size, ink)
        if self.random.random() < 0.7:
            self.write(image, self.random.choice(DETAILS), (across, 0.64), size / 2, ink)

    def banner_size(self) -> tuple[int, int]:
        width = self.random.choice([300, 480, 728, 960, 1400])
        return width, round(width * self.between(0.3, 0.75))

    def lit(self, image: Image.Image) -> Image.Image:
        """As a camera would see a printed surface: unevenly lit and never quite black or white."""
        light = self._noise.uniform(self.between(0.6, 0.95), 1, (2, 3)).astype(np.float32)
        light = cv2.resize(light, image.size, interpolation=cv2.INTER_CUBIC)[..., None]
        cast = self._noise.uniform(0.88, 1, 3)
        pixels = np.asarray(image) * light * cast * 0.9 + self.between(8, 30)
        pixels += self._noise.normal(0, self.between(0.5, 3), light.shape)
        seen = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        return seen.filter(ImageFilter.GaussianBlur(self.between(0.0, 0.9)))

    def saved(self, image: Image.Image) -> bytes:
        out = io.BytesIO()
        if image.width <= 300 and image.mode == "RGB" and self.random.random() < 0.35:
            enlarged = self.between(1.4, 2.5)
            image = image.resize((round(image.width * enlarged), round(image.height * enlarged)))
        if image.mode == "RGBA" or self.random.random() < 0.2:
            image.save(out, "PNG", compress_level=1)
        else:
            image.save(out, "JPEG", quality=self.random.randint(60, 92))
        return out.getvalue()


def banner(studio: Studio) -> Image.Image:
    size, (ink, ground) = studio.banner_size(), studio.colours()
    image = Image.new("RGB", size, ground)
    if studio.random.random() < 0.5:
        shade = Image.linear_gradient("L").rotate(studio.random.choice([0, 90])).resize(size)
        image = Image.composite(image, Image.blend(image, Image.new("RGB", size, ink), 0.3), shade)
    beside_photo = studio.random.random() < 0.5
    if beside_photo:
        image.paste(studio.photo((size[0] * 2 // 5, size[1])))
    studio.message(image, ink, 0.7 if beside_photo else 0.5)
    if not beside_photo and studio.random.random() < 0.25:
        return image.rotate(studio.between(-9, 9), Image.Resampling.BICUBIC, fillcolor=ground)
    return image


def button(studio: Studio) -> Image.Image:
    height, (ink, ground) = studio.random.randint(22, 60), studio.colours()
    image = Image.new("RGB", (height * studio.random.randint(4, 7), height), ground)
    studio.write(image, studio.random.choice(HEADLINES), (0.5, 0.5), height * 0.55, ink)
    return image


def words_over_photo(studio: Studio) -> Image.Image:
    image = studio.photo(studio.banner_size())
    if studio.random.random() < 0.25:
        image = Image.blend(image, Image.new("RGB", image.size, "white"), studio.between(0.4, 0.7))
        ink: Colour = studio.random.choice([(0, 0, 0), (40, 40, 60), (170, 20, 40)])
    else:
        image = ImageEnhance.Brightness(image).enhance(studio.between(0.45, 0.95))
        ink = studio.random.choice(
            [(255, 255, 255), (255, 255, 255), (255, 214, 0), (245, 235, 215)]
        )
    studio.message(image, ink, studio.between(0.35, 0.65))
    return image


def price_list(studio: Studio) -> Image.Image:
    ink, ground = studio.colours()
    image = Image.new("RGB", (520, 700), ground)
    studio.write(image, studio.random.choice(NAMES), (0.5, 0.1), 48, ink)
    font, pen = ImageFont.truetype(studio.random.choice(FONTS), 22), ImageDraw.Draw(image)
    for row, name in enumerate(studio.random.sample(GOODS, studio.random.randint(6, 9))):
        pen.text((40, 170 + 56 * row), name, ink, font)
        pen.text((480, 170 + 56 * row), f"${studio.between(3, 40):.2f}", ink, font, "ra")
    return image


def badge(studio: Studio) -> Image.Image:
    side, (ink, ground) = studio.random.randint(130, 250), studio.colours()
    image = Image.new("RGBA", (side, side))
    ImageDraw.Draw(image).circle((side / 2, side / 2), side / 2 - 2, ground, ink, 3)
    title = studio.random.choice(["Winner", "Certified", "Member", "Top Rated"])
    for text, down in ((studio.random.choice(NAMES), 0.36), (title, 0.55), ("2024", 0.74)):
        studio.write(image, text, (0.5, down), side / 8, ink)
    return image


def partner_logo(studio: Studio) -> Image.Image:
    height, ink = studio.random.randint(50, 110), min(studio.colours(), key=sum)
    size = round(height * studio.between(2.5, 4)), height
    image = studio.random.choice([Image.new("RGBA", size), Image.new("RGB", size, "white")])
    mark = (height / 2, height / 2, height / 3)
    ImageDraw.Draw(image).regular_polygon(mark, studio.random.randint(3, 8), fill=ink)
    studio.write(image, studio.random.choice(NAMES), (0.65, 0.5), height / 2.2, ink)
    return image


def _printed(studio: Studio, size: tuple[int, int], letters: float) -> Image.Image:
    ink, ground = studio.colours()
    label = Image.new("RGB", size, ground)
    studio.write(label, studio.random.choice(NAMES), (0.5, 0.36), letters, ink)
    studio.write(label, studio.random.choice(GOODS), (0.5, 0.68), letters * 0.6, ink)
    return label


def shop_sign(studio: Studio) -> Image.Image:
    image = studio.photo(studio.banner_size())
    width = round(image.width * studio.between(0.25, 0.95))
    height = min(width // 3, image.height // 2)
    sign = np.asarray(studio.lit(_printed(studio, (width, height), height / 2.8)).convert("RGBA"))
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    turn = studio.random.choice([0.03, 0.12, 0.2])
    askew = [[studio.between(-turn, turn) * height for _ in "xy"] for _ in corners]
    offset = (image.width - width) * studio.between(0.1, 0.9), image.height * 0.15
    view = cv2.getPerspectiveTransform(corners, (corners + askew + offset).astype(np.float32))
    placed = Image.fromarray(cv2.warpPerspective(sign, view, image.size))
    image.paste(placed, mask=placed)
    return image


def product_shot(studio: Studio) -> Image.Image:
    """A label around a bottle or a mug, on white or on a table."""
    side = studio.random.choice([300, 500, 800])
    width, height = round(side * studio.between(0.35, 0.6)), round(side * studio.between(0.5, 0.8))
    label = np.asarray(_printed(studio, (width, height), width / 6.5))
    across = np.linspace(-0.98, 0.98, width)
    bulge = np.sqrt(1 - across**2)
    columns = np.tile((np.arcsin(across) / math.pi * 1.3 + 0.5) * width, (height, 1))
    rows = np.arange(height)[:, None] - bulge * width * studio.between(0.01, 0.12)
    maps = columns.astype(np.float32), rows.astype(np.float32)
    wrapped = cv2.remap(label, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    shaded = Image.fromarray((wrapped * (0.5 + 0.5 * bulge)[:, None]).astype(np.uint8))
    on_white = studio.random.random() < 0.6
    image = Image.new("RGB", (side, side), "white") if on_white else studio.photo((side, side))
    image.paste(studio.lit(shaded), ((side - width) // 2, (side - height) // 2))
    return image


def offer_beside_product(studio: Studio) -> Image.Image:
    width, height = studio.banner_size()
    image = Image.new("RGB", (width, height), "white")
    side = min(height, width // 3)
    image.paste(product_shot(studio).resize((side, side)), (0, (height - side) // 2))
    studio.message(image, min(studio.colours(), key=sum), 0.67)
    return image


def collage(studio: Studio) -> Image.Image:
    """Busy artwork: shapes, a photo and a tilted sticker, made small and perhaps enlarged later."""
    size = studio.random.choice([(200, 200), (300, 250), (300, 160), (600, 400)])
    image = Image.new("RGB", size, studio.random.choice([(255, 255, 255), *studio.colours()]))
    inset = studio.photo((round(size[0] * studio.between(0.3, 0.7)), size[1] * 2 // 3))
    image.paste(inset, (size[0] // 12, size[1] // 12))
    for _ in range(studio.random.randint(1, 6)):
        disc = size[0] * studio.between(0.2, 0.8), size[1] * studio.between(0.2, 0.8), size[1] / 7
        colour = tuple(studio.random.randint(0, 255) for _ in "rgb")
        ImageDraw.Draw(image).regular_polygon(disc, studio.random.randint(3, 12), fill=colour)
    ink, ground = studio.colours()
    sticker = Image.new("RGBA", (size[0] * 3 // 4, size[1] * 2 // 5), ground)
    studio.write(sticker, studio.random.choice(HEADLINES), (0.5, 0.5), size[1] / 5, ink)
    sticker = sticker.rotate(studio.between(-14, 14), Image.Resampling.BICUBIC, expand=True)
    image.paste(sticker, (size[0] // 7, size[1] - sticker.height), sticker)
    return image


def watermarked_photo(studio: Studio) -> Image.Image:
    image = studio.photo((900, 600))
    marked, name = image.copy(), studio.random.choice(NAMES)
    text = studio.random.choice([f"© {name}", f"{name} Photography", f"{name.split()[0]}.com"])
    studio.write(marked, text, (0.85, 0.95), studio.between(16, 26), (255, 255, 255))
    return Image.blend(image, marked, studio.between(0.6, 1))


def screenshot(studio: Studio) -> Image.Image:
    image = Image.new("RGB", (1100, 680), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.truetype("NotoSans-Regular.ttf", 14)
    pen.rectangle((0, 0, 190, 680), (236, 239, 244))
    for row, word in enumerate(studio.random.sample(SCREEN, 8)):
        pen.text((24, 60 + 40 * row), word, (50, 55, 65), font)
        for column, words in enumerate((NAMES, GOODS)):
            place = 250 + 330 * column, 110 + 52 * row
            pen.text(place, studio.random.choice(words), (30, 30, 30), font)
    return image


KINDS: dict[Callable[[Studio], Image.Image], tuple[Role, int]] = {  # and how many in a round
    banner: (Role.GRAPHIC, 4),
    button: (Role.GRAPHIC, 2),
    words_over_photo: (Role.GRAPHIC, 6),
    offer_beside_product: (Role.GRAPHIC, 2),
    price_list: (Role.DOCUMENT, 1),
    badge: (Role.LOGO, 1),
    partner_logo: (Role.LOGO, 1),
    shop_sign: (Role.SCENE, 4),
    product_shot: (Role.SCENE, 4),
    watermarked_photo: (Role.SCENE, 1),
    screenshot: (Role.SCENE, 1),
}


def cases(photos: Sequence[Path], rounds: int, seed: int) -> Iterator[Case]:
    studio = Studio(photos, seed)
    for _ in range(rounds):
        for draw, (role, count) in KINDS.items():
            for _ in range(count):
                yield Case(draw.__name__.replace("_", " "), role, studio.saved(draw(studio)))
    for _ in range(4 * rounds):
        yield Case("collage", Role.GRAPHIC, studio.saved(collage(studio)))
