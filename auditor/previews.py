"""Re-encoded copies of stored images: the only form in which a crawled file is ever shown."""

import threading

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from auditor.models import Image, ImageFile
from crawler.events import Reason
from spotting.errors import UnreadableImage

SMALL, LARGE, LONG = SIZES = (480, 1600, 8000)  # pixels along the longer side, at most
ELONGATED = 3  # one side against the other, past which LARGE would leave the text illegible

# A gallery asks for dozens at once, and each decoded image can take hundreds of megabytes.
_decoding = threading.BoundedSemaphore(2)


def can_show(file: ImageFile | None) -> bool:
    return bool(file and file.image_id and file.reason not in (ImageFile.CORRUPT, Reason.TOO_LARGE))


def legible_size(width: int, height: int) -> int:
    return LONG if max(width, height) > ELONGATED * min(width, height) else LARGE


def preview(digest: str, size: int) -> bytes | None:
    """A WebP in one of SIZES. None if the stored bytes are gone or are no image."""
    path = _path(digest, size)
    try:
        with default_storage.open(path) as stored:
            cached: bytes = stored.read()
    except FileNotFoundError:
        pass
    else:
        return cached

    from spotting import decoding

    try:
        with _decoding:
            made = decoding.preview(Image(digest=digest).content(), size)
    except (FileNotFoundError, UnreadableImage):
        return None
    default_storage.save(path, ContentFile(made))
    return made


def forget(digest: str) -> None:
    for size in SIZES:
        default_storage.delete(_path(digest, size))


def _path(digest: str, size: int) -> str:
    return f"previews/{digest[:2]}/{digest}-{size}.webp"
