"""Rasterises SVG as an `img` element does: no script, and nothing from outside the file."""

import re
import subprocess
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from lxml import etree

from spotting.decoding import limits, raster
from spotting.decoding.picture import Picture
from spotting.errors import CorruptImage, ImageTooLarge, UnreadableImage

NAMESPACE = "http://www.w3.org/2000/svg"
DEFAULT_SIZE = (300.0, 150.0)  # of a replaced element in CSS
PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54}
PIXELS_PER_UNIT |= {"mm": 96 / 25.4, "em": 16, "rem": 16, "ex": 8}
NUMBER = r"[-+]?(?:\d{1,12}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
# Drawing larger than stated is free detail for small lettering.
MIN_DRAWN_SIDE = 960
MAX_DRAWN_PIXELS = 8_000_000
MAX_SECONDS = 15
MALFORMED = {
    etree.ErrorTypes.ERR_TAG_NAME_MISMATCH,
    etree.ErrorTypes.ERR_TAG_NOT_FINISHED,
    etree.ErrorTypes.ERR_GT_REQUIRED,
    etree.ErrorTypes.ERR_ATTRIBUTE_NOT_FINISHED,
    etree.ErrorTypes.ERR_ATTRIBUTE_REDEFINED,
    etree.ErrorTypes.ERR_NAME_REQUIRED,
}


def decode(content: bytes) -> Picture:
    root = _parse(content)
    for element in root.iter(etree.Element):
        for name, value in element.items():
            is_link = str(name).rpartition("}")[2] == "href"
            if is_link and not _stays_inside(element, str(value)):
                del element.attrib[name]

    width, height = _size(root)
    scale = max(1, MIN_DRAWN_SIDE / max(width, height))
    scale = min(scale, (MAX_DRAWN_PIXELS / (width * height)) ** 0.5)
    drawn = max(1, round(width * scale)), max(1, round(height * scale))
    limits.check_size(drawn)
    if _view_box(root) is None:
        root.set("viewBox", f"0 0 {width} {height}")
    root.set("width", str(drawn[0]))
    root.set("height", str(drawn[1]))
    frames = raster.decode(_draw(root), "png").frames
    return Picture(max(1, round(width)), max(1, round(height)), "svg", frames)


def _stays_inside(element: etree._Element, link: str) -> bool:
    # The renderer takes an image's link for a path unless it is a well-formed data address.
    if str(element.tag).endswith(("image", "feImage")):
        return bool(re.match(r"\s*data:[^,#]*,|#[\w-]+$", link))
    return link.lstrip().startswith("#")


def _parse(content: bytes) -> etree._Element:
    if content.startswith(b"\x1f\x8b"):
        with suppress(zlib.error):
            content = zlib.decompressobj(wbits=31).decompress(content, limits.MAX_SVG_BYTES + 1)
    opening = content[:65536].replace(b"\0", b"").lower()  # without NULs, UTF-16 matches too
    first_tag = re.search(rb"<(?:[\w-]{1,40}:)?(svg|html|body)\b", opening)
    if first_tag is None:
        raise CorruptImage("the file is not an image")
    if first_tag[1] != b"svg":
        raise CorruptImage("the file is a web page, not an image")
    limits.check_bytes(content, limits.MAX_SVG_BYTES)
    # Illustrator declares its namespaces as internal entities.
    parser = etree.XMLParser(resolve_entities="internal", no_network=True)  # type: ignore[arg-type]
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        failure = CorruptImage if error.code in MALFORMED else UnreadableImage  # type: ignore[attr-defined]
        cause = error.msg.splitlines()[0][:120]
        raise failure(f"the SVG cannot be parsed: {cause}") from error
    if etree.QName(root).localname != "svg":
        raise CorruptImage("the file is not an image")
    if root.tag == "svg":
        root.set("xmlns", NAMESPACE)
    return root


def _view_box(root: etree._Element) -> tuple[float, float] | None:
    numbers = [float(number) for number in re.findall(NUMBER, root.get("viewBox", "")[:200])]
    return (numbers[2], numbers[3]) if len(numbers) == 4 and min(numbers[2:]) > 0 else None


def _length(text: str | None) -> float:
    """In CSS pixels; 0 when it is missing or depends on the page."""
    match = re.fullmatch(rf"({NUMBER})([a-z]*)", (text or "").strip()[:40])
    return max(0, float(match[1]) * PIXELS_PER_UNIT.get(match[2], 0)) if match else 0


def _size(root: etree._Element) -> tuple[float, float]:
    width, height = _length(root.get("width")), _length(root.get("height"))
    box = _view_box(root)
    if box is None or (width and height):
        return width or DEFAULT_SIZE[0], height or DEFAULT_SIZE[1]
    scale = width / box[0] or height / box[1] or max(1, DEFAULT_SIZE[0] / max(box))
    return box[0] * scale, box[1] * scale


def _draw(root: etree._Element) -> bytes:
    """A few bytes of SVG can ask for endless time or memory, so a capped process draws it."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("svg_process.py"))]
    if next(root.iter("{*}text"), None) is not None:
        command.append("--fonts")
    try:
        done = subprocess.run(
            command, input=etree.tostring(root), capture_output=True, timeout=MAX_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise ImageTooLarge(f"the SVG takes over {MAX_SECONDS} seconds to draw") from None
    if done.returncode < 0:
        raise ImageTooLarge("the SVG needs too much memory to draw")
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:120]
        raise UnreadableImage(f"the SVG cannot be drawn: {cause}")
    return done.stdout
