"""How much one image may ask for. Each limit is checked before the memory is spent."""

from spotting.errors import ImageTooLarge

MAX_BYTES = 64_000_000
MAX_SIDE = 65_535
MAX_PIXELS = 64_000_000
MAX_JPEG_PIXELS = 210_000_000  # a baseline JPEG can be decoded at a fraction of its size
MAX_FRAMES = 1_000
MAX_ANIMATION_PIXELS = 500_000_000  # over all frames
MAX_ANIMATION_CANVAS = 16_000_000
MAX_SVG_BYTES = 10_000_000


def check_bytes(content: bytes, limit: int = MAX_BYTES) -> None:
    if len(content) > limit:
        raise ImageTooLarge(f"the file is over the limit of {limit // 1_000_000} MB")


def check_size(size: tuple[int, int], limit: int = MAX_PIXELS) -> None:
    width, height = size
    if width * height > limit:
        raise ImageTooLarge(
            f"{width} x {height} pixels is over the limit of {limit // 1_000_000} megapixels"
        )
    if max(size) > MAX_SIDE:
        raise ImageTooLarge(f"{width} x {height} pixels is over the limit of {MAX_SIDE:,} a side")


def check_animation(size: tuple[int, int], frames: int) -> None:
    check_size(size, MAX_ANIMATION_CANVAS)
    width, height = size
    allowed = min(MAX_FRAMES, MAX_ANIMATION_PIXELS // (width * height))
    if frames > allowed:
        raise ImageTooLarge(f"the animation is over the limit of {allowed:,} frames at its size")
