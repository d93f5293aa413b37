"""Image bytes to pixels as a browser displays them. The format is told by content alone."""

from io import BytesIO

from PIL import Image

from spotting.decoding import raster
from spotting.decoding.limits import check_bytes
from spotting.decoding.picture import Frame, Picture
from spotting.errors import CorruptImage

__all__ = ["Frame", "Picture", "decode", "preview"]


def decode(content: bytes) -> Picture:
    """Raises UnreadableImage. So may a JPEG frame's pixels(), which decodes on demand."""
    if not content:
        raise CorruptImage("the file is empty")
    check_bytes(content)
    if kind := raster.format_of(content):
        return raster.decode(content, kind)
    from spotting.decoding import svg

    return svg.decode(content)


def preview(content: bytes, long_side: int) -> bytes:
    """A WebP that is safe to show in place of a site's own file, with legible transparency."""
    pixels = decode(content).frames[0].pixels(long_side)
    height, width = pixels.shape[:2]
    encoded = BytesIO()
    image = Image.frombytes("RGB", (width, height), pixels.tobytes(), "raw", "BGR")
    image.save(encoded, "WEBP", quality=85, method=2)
    return encoded.getvalue()
