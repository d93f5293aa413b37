"""Decodes pixel formats with Pillow."""

import re
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from importlib import import_module
from io import BytesIO

import cv2
import numpy as np
from PIL import ExifTags, Image

from spotting.decoding import limits
from spotting.decoding.animation import distinct_frames
from spotting.decoding.picture import (
    Frame,
    Picture,
    frame_of,
    planes_of,
    shrink,
    turn,
    turned_size,
)
from spotting.errors import CorruptImage, ImageTooLarge, UnreadableImage

# Each format's signature and Pillow class. Naming the class keeps a site's bytes away from every
# other plug-in, and lets our limits stand in for Pillow's process-wide one.
FORMATS = {
    "jpeg": (rb"\xff\xd8\xff", "PIL.JpegImagePlugin", "JpegImageFile"),
    "png": (rb"\x89PNG\r\n\x1a\n", "PIL.PngImagePlugin", "PngImageFile"),
    "gif": (rb"GIF8[79]a", "PIL.GifImagePlugin", "GifImageFile"),
    "webp": (rb"RIFF....WEBP", "PIL.WebPImagePlugin", "WebPImageFile"),
    "avif": (rb"....ftyp(....){0,8}avi[fs]", "PIL.AvifImagePlugin", "AvifImageFile"),
    "heic": (rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)", "pi_heif.as_plugin", "HeifImageFile"),
    "bmp": (rb"BM.{12}[\x0c-\x7c]\0\0\0", "PIL.BmpImagePlugin", "BmpImageFile"),
    "ico": (rb"\0\0\x01\0[^\0]\0", "PIL.IcoImagePlugin", "IcoImageFile"),
    "tiff": (rb"II\*\0|MM\0\*", "PIL.TiffImagePlugin", "TiffImageFile"),
}
# Some browser shows each of these, so they are not broken.
UNSUPPORTED = {
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG 2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "PDF": rb"%PDF-",
    "video": rb"....ftyp",
    "cursor": rb"\0\0\x02\0[^\0]\0",
}
# Browsers forgive faults in a header that Pillow does not, so a file that will not open counts as
# corrupt only when it also lacks this sign of holding pixels.
PIXEL_DATA = {
    "jpeg": rb"\xff\xda\0[\x08-\x0e]",
    "png": rb"IDAT",
    "avif": rb"mdat",
    "heic": rb"mdat",
}
PIXEL_DATA |= dict.fromkeys(("gif", "bmp", "ico", "tiff"), rb"(?s).{128}")
ANIMATED = {"gif", "png", "webp", "avif"}
LARGE_PIXELS = 12_000_000
MAX_DECODED_JPEG_PIXELS = 40_000_000

# A decoder needs several times the memory of its result, so large images take turns.
_one_large_image = threading.Lock()
# Pillow remarks on odd metadata, which is nothing that a user can act on.
warnings.filterwarnings("ignore", module=r"PIL\.")


def format_of(content: bytes) -> str | None:
    for kind, (signature, *_) in FORMATS.items():
        if re.match(signature, content, re.DOTALL):
            return kind
    for name, signature in UNSUPPORTED.items():
        if re.match(signature, content, re.DOTALL):
            raise UnreadableImage(f"{name} files are not supported")
    return None


def decode(content: bytes, kind: str) -> Picture:
    _check_ahead(content, kind)
    image = _open(content, kind)
    if kind == "jpeg":
        # A progressive file is held whole by its decoder, whatever size is asked for.
        whole = image.info.get("progressive")
        limits.check_size(image.size, limits.MAX_PIXELS if whole else limits.MAX_JPEG_PIXELS)
        orientation = _orientation(image)
        frame: Frame = JpegFrame(content, image.size, orientation)
        return Picture(*turned_size(image.size, orientation), kind, (frame,))

    limits.check_size(image.size)
    with _decoding(kind), _turn_for(image.size):
        count = getattr(image, "n_frames", 1) if kind in ANIMATED else 1
        if count > 1:
            limits.check_animation(image.size, count)
            frames = distinct_frames(image, count)
        else:
            planes = _webp_planes(content) if kind == "webp" else planes_of(image)
            orientation = _orientation(image)
            del image  # frees the decoder's copy before turning makes another
            frames = (frame_of(*planes, orientation),)
    height, width = frames[0].pixels().shape[:2]
    return Picture(width, height, kind, frames)


class JpegFrame(Frame):
    """Decodes on demand, at a half, a quarter or an eighth of the size where that is enough."""

    def __init__(self, content: bytes, size: tuple[int, int], orientation: int) -> None:
        self._content, self._size, self._orientation = content, size, orientation
        self._reduction: int | None = None  # of the pixels held
        self.alpha = None

    def pixels(self, long_side: int | None = None) -> np.ndarray:
        width, height = self._size
        wanted = long_side or max(self._size)
        reduction = 1
        while reduction < min(8, *self._size) and (
            max(self._size) >= 2 * reduction * wanted
            or width * height > reduction**2 * MAX_DECODED_JPEG_PIXELS
        ):
            reduction *= 2
        if self._reduction is None or reduction < self._reduction:
            with _decoding("jpeg"), _turn_for(self._size):
                self._pixels = turn(self._decode(reduction), self._orientation)
            self._reduction = reduction
        return shrink(self._pixels, long_side)

    def _decode(self, reduction: int) -> np.ndarray:
        image = _open(self._content, "jpeg")
        image.draft(None, (max(1, image.width // reduction), max(1, image.height // reduction)))
        image.load()
        return planes_of(image)[0]


def _webp_planes(content: bytes) -> tuple[np.ndarray, np.ndarray | None]:
    # Pillow decodes even a still as an animation, which takes four copies of it.
    pixels = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise ValueError("libwebp refused it")
    if pixels.shape[2] == 3:
        return pixels, None
    return cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), pixels[..., 3].copy()


def _check_ahead(content: bytes, kind: str) -> None:
    """Pillow decodes an icon as it opens it, and walks through a whole GIF to count it."""
    if kind == "ico":
        for header in re.finditer(rb"\0\0\0\x0dIHDR(.{8})", content, re.DOTALL):
            limits.check_size(struct.unpack(">II", header[1]))
    elif kind == "gif":
        limits.check_animation((1, 1), content.count(b"\0\x21\xf9\x04"))


def _open(content: bytes, kind: str) -> Image.Image:
    _, module, name = FORMATS[kind]
    reader = getattr(import_module(module), name)
    with _decoding(kind):
        try:
            return reader(BytesIO(content))
        except (SyntaxError, OSError) as error:
            if kind in PIXEL_DATA and re.search(PIXEL_DATA[kind], content):
                raise
            raise CorruptImage(f"the {kind.upper()} file is damaged") from error


@contextmanager
def _decoding(kind: str) -> Iterator[None]:
    try:
        yield
    except UnreadableImage:
        raise
    except (MemoryError, Image.DecompressionBombError) as error:
        raise ImageTooLarge("the image needs too much memory to decode") from error
    except Exception as error:  # Pillow's plug-ins raise nearly every kind on bad data
        # Browsers show as much of such a file as they can, so it is not called corrupt.
        raise UnreadableImage(f"the {kind.upper()} file is cut short or damaged") from error


def _turn_for(size: tuple[int, int]) -> AbstractContextManager[object]:
    return _one_large_image if size[0] * size[1] > LARGE_PIXELS else nullcontext()


def _orientation(image: Image.Image) -> int:
    with suppress(Exception):  # browsers ignore metadata that they cannot parse
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    return 1
