"""One name for all the resized and cache-busted addresses of an upload.

The name is the address with its resizing taken out. Where the address shows a crop, a fragment
keeps that crop apart from the whole picture and from other crops.
"""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import parse_qsl, urlencode, urlsplit

from crawler.extraction.addresses import IMAGE_FILE, resolve

_MAX_WRAPPERS = 3
_RESIZED = re.compile(
    r"[?@]|/(?:wp-content|app|cdn|cdn-cgi|s|v1|image)/|w(?:p|ordpress)\.com/|g\.[wa]"
)
_OPTIMISER = re.compile(r"/(?:_next/image|_vercel/image|\.netlify/images)/?$")
_CLOUDFLARE = re.compile(r"/cdn-cgi/image/([^/]+)/(.+)")
_JETPACK = re.compile(r"i\d\.wp\.com")
_WORDPRESS = re.compile(r"(?:-scaled)?(?:-(\d{1,5})x(\d{1,5}))?(\.\w+)$")
# WordPress's own sizes fit a picture into these bounds. Themes add others, which often crop.
_WORDPRESS_BOUNDS = frozenset({300, 768, 1024, 1536, 2048})
_SHOPIFY = re.compile(
    r"_(?:(\d{1,5})x(\d{0,5})|x\d{1,5}|pico|icon|thumb|small|compact|medium|large|grande|master)"
    r"(?:_crop_([a-z]+))?(?:\.progressive)?(\.\w+)$"
)
_WIX = re.compile(r"(.*/media/[^/]+)/v1/((?:(?:fill|fit|crop)/[^/]+/)+)")
_CLOUDINARY = re.compile(r"(.*/image/(?:upload|fetch))/((?:[a-z]{1,3}_[^/]+/)*)(?:v\d+/)?(.+)")
_CLOUDINARY_DELIVERY = re.compile(r"(?:w|h|q|f|dpr|fl)_|c_(?:scale|fit|limit|mfit)$|e_blur")
_DENSITY_OR_FORMAT = re.compile(r"@[1-4]x(?=\.\w+$)|(?:(?<=\.jpg)|(?<=\.png))\.(?:webp|avif)$")
_DELIVERY = re.compile(
    r"(?:[whq]|width|height|quality|dpr|ssl|zoom)=[\d.]*|format=(?:\d+w|auto|original|p?jpe?g|png"
    r"|webp|avif)|(?:fm|auto|strip|fit|resize|ixlib|ixid)=.*"
)
_CACHE_BUSTER = re.compile(r"v|ver|version|rev|t|ts|time|timestamp|cb|cache\w*|nocache|_|itok")
_STAMP = re.compile(r"[0-9a-f]{6,}")


def asset_of(url: str) -> str:
    if url.startswith("data:") or not _RESIZED.search(url):
        return url
    return _without_resizing(url)


@lru_cache(maxsize=8192)
def _without_resizing(url: str) -> str:
    crops: list[str] = []
    for _ in range(_MAX_WRAPPERS):
        url = _unwrapped(url, crops)
    scheme, host, path, query, _ = urlsplit(url)
    path = _DENSITY_OR_FORMAT.sub("", path)
    if wix := _WIX.match(path):
        path = _wix(wix, crops)
    elif cloudinary := _CLOUDINARY.match(path):
        path = _cloudinary(cloudinary, crops)
    elif "/cdn/shop/" in path or "/s/files/" in path:
        path = _shopify(path, crops)
    elif "/wp-content/" in path or "/app/uploads/" in path or host.endswith(".wordpress.com"):
        path = _wordpress(path, crops)
    kept = _identifying(query, is_file=bool(IMAGE_FILE.match(path)), crops=crops) if query else ""
    crop = ",".join(filter(None, crops))
    return f"{scheme}://{host}{path}{kept and '?'}{kept}{crop and '#'}{crop}"


def shared_asset(url: str, variants: Iterable[str]) -> str:
    """The asset of a srcset: one that also offers the whole picture does not crop it."""
    asset = asset_of(url)
    whole, cropped, _ = asset.partition("#")
    return whole if cropped and any(asset_of(each) == whole for each in variants) else asset


def sharp(url: str) -> str:
    """Wix serves a blurred thumbnail until its script runs; the upload is at the path's start."""
    wix = _WIX.match(url) if "blur_" in url else None
    return wix[1] if wix else url


def _shape(width: str | None, height: str | None) -> str:
    """Proportions in steps of a tenth, so that rounding to whole pixels does not change them."""
    sides = [int(side) for side in (width, height) if side and side.isdecimal() and len(side) < 6]
    if len(sides) < 2 or 0 in sides:
        return ""
    return f"shape{round(10 * math.log(sides[0] / sides[1]))}"


def _unwrapped(url: str, crops: list[str]) -> str:
    """The address that an image proxy was asked for."""
    _, host, path, query, _ = urlsplit(url)
    inner = None
    if _OPTIMISER.search(path):
        inner = dict(parse_qsl(query)).get("url")
    elif _JETPACK.fullmatch(host):
        inner = f"https:/{path}?{query}"
    elif cloudflare := _CLOUDFLARE.match(path):
        crops.append(_identifying(cloudflare[1].replace(",", "&"), is_file=True, crops=crops))
        inner = cloudflare[2] if "://" in cloudflare[2] else f"/{cloudflare[2]}"
    return (inner and resolve(url, inner)) or url


def _wordpress(path: str, crops: list[str]) -> str:
    found = _WORDPRESS.search(path)
    if not found:
        return path
    if found[1]:
        width, height = int(found[1]), int(found[2])
        fitted = width == 768 or max(width, height) in _WORDPRESS_BOUNDS
        if not fitted or width == height == 300:  # WooCommerce's square thumbnail
            crops.append(_shape(found[1], found[2]))
    return path[: found.start()] + found[3]


def _shopify(path: str, crops: list[str]) -> str:
    found = _SHOPIFY.search(path)
    if not found:
        return path
    if found[3]:
        crops += [_shape(found[1], found[2]), f"crop={found[3]}"]
    return path[: found.start()] + found[4]


def _wix(found: re.Match[str], crops: list[str]) -> str:
    steps = found[2].split("/")
    for action, options in zip(steps[::2], steps[1::2], strict=False):
        if action == "crop":
            crops.append(options)
        elif action == "fill":
            sizes = dict(re.findall(r"\b([wh])_(\d+)", options))
            crops.append(_shape(sizes.get("w"), sizes.get("h")))
    return found[1]


def _cloudinary(found: re.Match[str], crops: list[str]) -> str:
    folders = ""
    for step in found[2].split("/")[:-1]:
        options = step.split(",")
        changes = sorted(each for each in options if not _CLOUDINARY_DELIVERY.match(each))
        if len(options) == 1 and changes:
            folders += f"{step}/"  # an effect, or a folder named like one
        elif "c_crop" in changes or any(each.startswith("l_") for each in changes):
            crops.append(step)
        elif changes:
            sizes = dict(re.findall(r"\b([wh])_(\d+)", step))
            shape = _shape(sizes.get("w"), sizes.get("h"))
            crops += [shape, *(each for each in changes if shape or not each.startswith("c_"))]
    return f"{found[1]}/{folders}{found[3]}"


def _identifying(query: str, *, is_file: bool, crops: list[str]) -> str:
    """The parameters that may choose the picture. To a script, even `v` may do that."""
    pairs = parse_qsl(query, keep_blank_values=True)
    values = dict(pairs)
    if "resize" in values:
        crops.append(_shape(*values["resize"].partition(",")[::2]))
    elif "crop" in values or values.get("fit") in ("crop", "cover"):
        width, height = values.get("w", values.get("width")), values.get("h", values.get("height"))
        crops.append(_shape(width, height))
    kept = [
        (key, value)
        for key, value in pairs
        if not _DELIVERY.fullmatch(f"{key}={value}")
        and not (is_file and (_CACHE_BUSTER.fullmatch(key) if value else _STAMP.fullmatch(key)))
    ]
    return urlencode(sorted(kept))
