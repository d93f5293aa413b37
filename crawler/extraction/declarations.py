"""The few CSS properties that bear on images, each reduced to what extraction asks of it."""

import re
from functools import lru_cache
from typing import Any

import tinycss2

from crawler.extraction.addresses import locate, root_of

Layers = tuple[tuple[str, ...], ...]  # for each image, the address to read and its alternatives
Declarations = tuple[tuple[str, Any, bool], ...]  # trait, value, whether important

_MAX_CACHED = 2000  # characters
_MAX_LAYERS = 8
_RELEVANT = re.compile(
    r"(?<![\w-])(?:display|visibility|background(?:-image|-repeat|-position)?|clip(?:-path)?"
    r"|(?:margin-)?left|top|text-indent|position|height|aspect-ratio|content)\s*:|url\(|-set\(",
    re.I,
)
_MAY_BE_RELATIVE = re.compile(r"""url\([\s"']*+(?!https?://|/|data:)|@import|image-set""", re.I)
_FAR = re.compile(r"-(?:\d{4,}|999)(?:\.\d+)?px|-\d{3,}r?em")
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)")
_SHIFTED = re.compile(r"(?:\S+ )?(?<!\w)-[1-9]\d*px(?: -?\d+(?:px)?)?")
_UNSET = frozenset({"auto", "initial", "unset", "inherit", "revert"})


def read_declarations(block: str, base: str) -> Declarations:
    if not _RELEVANT.search(block):
        return ()
    if len(block) > _MAX_CACHED:
        return _read(block, base)
    return _remembered(block, shared_base(block, base))


def shared_base(css: str, base: str) -> str:
    """The site's root will do as the base of CSS that has no relative address."""
    return base if _MAY_BE_RELATIVE.search(css) else root_of(base)


def _read(block: str, base: str) -> Declarations:
    found: list[tuple[str, Any, bool]] = []
    for item in tinycss2.parse_blocks_contents(block, skip_comments=True, skip_whitespace=True):
        if item.type == "declaration":
            traits = _traits(item.lower_name, item.value, base)
            found += [(trait, value, item.important) for trait, value in traits.items()]
    return tuple(found)


_remembered = lru_cache(maxsize=8192)(_read)


def _traits(name: str, tokens: list[Any], base: str) -> dict[str, Any]:
    value = " ".join(filter(None, map(_spelling, tokens))).lower()
    match name:
        case "display" | "visibility":
            return {name: value}
        case "position":
            return {"fixed": value == "fixed", "lifted": value in ("absolute", "fixed")}
        case "background":
            return {"image": _layers(tokens, base), **_repeat(value), **_position(value)}
        case "background-image":
            return {"image": _layers(tokens, base)}
        case "background-repeat":
            return _repeat(value)
        case "background-position":
            return _position(value)
        case "content" | "list-style-image" | "border-image-source" | "border-image":
            return {name: _layers(tokens, base)}
        case "clip" | "clip-path":
            return {name: bool(_CLIPPED.fullmatch(value))}
        case "left" | "top" | "margin-left":
            return {name: bool(_FAR.fullmatch(value))}
        case "text-indent":
            return {name: value == "100%" or bool(_FAR.fullmatch(value))}
        case "height" | "aspect-ratio":
            return {name: value not in _UNSET}
    if name.startswith("--") and (layers := _layers(tokens, base)):
        return {"variable": layers}
    return {}


def _spelling(token: Any) -> str:
    """The token as written, looking only one level into a function, since nesting is unbounded."""
    if token.type == "function":
        flat = (
            each for each in token.arguments if each.type in ("number", "dimension", "percentage")
        )
        return f"{token.name}({' '.join(each.serialize() for each in flat)})"
    return token.serialize() if token.type in ("ident", "number", "dimension", "percentage") else ""


def _repeat(value: str) -> dict[str, bool]:
    return {"strip": "repeat-x" in value or "repeat-y" in value}


def _position(value: str) -> dict[str, str]:
    shifted = _SHIFTED.search(value[:200])
    return {"shift": shifted[0] if shifted else ""}


def _layers(tokens: list[Any], base: str) -> Layers:
    layers = []
    for token in tokens:
        if token.type == "function" and token.lower_name.endswith("image-set"):
            references = _image_set(token.arguments)
        else:
            references = [_reference(token)]
        if addresses := tuple(filter(None, (locate(base, each) for each in references))):
            layers.append(addresses)
    return tuple(layers[:_MAX_LAYERS])


def _reference(token: Any) -> str:
    if token.type == "function" and token.lower_name == "url":
        return next((each.value for each in token.arguments if each.type == "string"), "")
    return token.value if token.type == "url" else ""


def _image_set(arguments: list[Any]) -> list[str]:
    """Its references, with the one nearest to double density first."""
    densities: dict[str, float] = {}
    reference = ""
    for token in arguments:
        if found := token.value if token.type == "string" else _reference(token):
            reference = found
            densities[reference] = 1
        elif token.type == "dimension" and reference:
            densities[reference] = token.value
    return sorted(densities, key=lambda each: abs(densities[each] - 2.1))
