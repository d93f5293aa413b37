"""Pictures that travel inside a report, with the words concerned outlined."""

import base64
import io
from dataclasses import dataclass

from django.utils.text import Truncator
from PIL import Image as Pillow

from auditor import previews
from auditor.models import ImageFile, ImageUse
from auditor.outlines import Mark, outline, reading_as_judged
from auditor.rules.matching.phrases import matters

STRIP = 5  # width against height, from which a picture is set across the page
MOST_ENLARGED = 1.5  # CSS pixels for each of a small picture's own


@dataclass(frozen=True, slots=True)
class Picture:
    content: bytes  # WebP
    width: int
    height: int
    alt: str
    outlines: str = ""  # SVG path data
    view_box: str = ""

    @property
    def is_strip(self) -> bool:
        return self.width > max(STRIP * self.height, previews.SMALL)

    @property
    def webp(self) -> str:
        return _address(self.content, "webp")

    @property
    def jpeg(self) -> str:
        """Chromium puts a JPEG into a PDF as it is, and anything else uncompressed."""
        file = io.BytesIO()
        Pillow.open(io.BytesIO(self.content)).save(file, "JPEG", quality=88, subsampling=0)
        return _address(file.getvalue(), "jpeg")


def plain_picture(webp: bytes, alt: str) -> Picture:
    return Picture(webp, *Pillow.open(io.BytesIO(webp)).size, alt)


def on_white(content: bytes, long_side: int) -> bytes:
    """A logo as a lossless WebP. Raises UnreadableImage."""
    from spotting.decoding import decode

    frame = decode(content).frames[0]
    pixels = frame.pixels()[..., ::-1]
    if frame.alpha is not None and frame.alpha.min() == 0:
        # The decoder has chosen a backdrop for reading, which may be black.
        backdrop = pixels.reshape(-1, 3)[frame.alpha.argmin()]
        lightening = (255 - backdrop) * (1 - frame.alpha[..., None] / 255).astype("float32")
        pixels = (pixels + lightening).clip(0, 255).round().astype("uint8")
    picture, file = Pillow.fromarray(pixels), io.BytesIO()
    picture.thumbnail((long_side, long_side))
    picture.save(file, "WEBP", lossless=True)
    return file.getvalue()


def picture_of(file: ImageFile | None, use: ImageUse | None, *, outlined: bool) -> Picture | None:
    if not (file and file.image_id and previews.can_show(file)):
        return None
    reading = reading_as_judged(file)
    is_strip = reading and reading.width > STRIP * reading.height
    content = previews.preview(file.image_id, previews.LARGE if is_strip else previews.SMALL)
    if content is None:
        return None
    words = Truncator(" ".join(file.text.split())).chars(200)
    alt = f"Image that reads: {words}" if words else "Image in which no words were read"
    width, height = (round(side * MOST_ENLARGED) for side in Pillow.open(io.BytesIO(content)).size)
    if not (outlined and reading):
        return Picture(content, width, height, alt)

    page = use.page.record() if use else None
    shapes = outline(reading, page.images[use.position] if use and page else None, page)
    lacking = [word.path for word in shapes.words if word.mark not in (Mark.BOTH, Mark.PLAIN)]
    if 0 < len(lacking) <= len(shapes.words) / 2:
        path = "".join(lacking)
    else:  # boxes around most of the words are noise, where boxes around their lines are not
        path = shapes.lines if any(map(matters, reading.lines())) else ""
    return Picture(content, width, height, alt, path, f"0 0 {shapes.width} {shapes.height}")


def _address(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
