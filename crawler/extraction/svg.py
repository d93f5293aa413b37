"""Inline SVG as a file of its own, when it could hold words drawn as outlines."""

import re
from html import escape

from crawler.extraction.names import reference_of
from crawler.extraction.sources import declared_size
from crawler.extraction.tree import Node, Tree

MAX_SHAPES = 5000
_MAX_REFERENCES = 100
_ICON_SIDE = 48  # CSS pixels
_FEWEST_OUTLINES = 3
_FEWEST_IN_A_SQUARE = 10  # icons are square, and a worded badge has many more outlines
_SHAPES = frozenset({"rect", "circle", "ellipse", "polygon", "polyline", "line"})
_DEFINITIONS = frozenset({"defs", "symbol", "style", "title", "desc"})
_LEFT_OUT = frozenset({"script", "foreignObject", "image", "title", "desc", "metadata"})
_XML_NAME = re.compile(r"(?!on|data-|aria-|xmlns)[A-Za-z][\w-]*", re.A)
_REFERENCE = re.compile(r"url\(['\"]?#([^)'\"]+)")


def draws_anything(svg: Node) -> bool:
    """False for a store of symbols that other SVG elements use."""
    return any(isinstance(each, Node) and each.tag not in _DEFINITIONS for each in svg.children)


def outlined_file(svg: Node, tree: Tree) -> bytes | None:
    """None for an icon, and for real text, which is part of the page's copy."""
    size = svg.look.desktop_size or declared_size(svg)
    if (size and 0 < max(size) <= _ICON_SIDE) or svg.last - svg.index > MAX_SHAPES:
        return None
    parts, borrowed = _with_references(svg, tree)
    if any(part.tag == "text" for part in parts):
        return None
    outlines = sum(part.get("d").lower().count("m") or part.tag in _SHAPES for part in parts)
    width, height = size or _view_box(svg) or _view_box(next(iter(borrowed), svg)) or (1, 1)
    square = width < 1.5 * height and height < 1.5 * width
    if outlines < (_FEWEST_IN_A_SQUARE if square else _FEWEST_OUTLINES):
        return None
    # Sizes and classes differ from place to place, and the picture does not.
    frame = {"viewBox": svg.get("viewBox") or f"0 0 {width:g} {height:g}", "fill": svg.get("fill")}
    frame["stroke"] = svg.get("stroke")
    own = "".join(f' {name}="{escape(value)}"' for name, value in frame.items() if value)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg"{own}>'
        f"<defs>{''.join(map(_markup, borrowed))}</defs>{''.join(map(_markup, svg.children))}</svg>"
    ).encode(errors="replace")


def _with_references(svg: Node, tree: Tree) -> tuple[list[Node], list[Node]]:
    """All of its elements, and the roots of those that it borrows from elsewhere on the page."""
    parts, borrowed = tree.within(svg), list[Node]()
    for part in parts:  # grows as references are followed
        keys = _REFERENCE.findall(part.get("fill") + part.get("clip-path"))
        if part.tag == "use":
            keys.append(reference_of(part)[1:])
        for key in keys:
            target = tree.ids.get((part.look.scope, key))
            if target is None or any(each.holds(target) for each in (svg, *borrowed)):
                continue
            if (
                len(borrowed) < _MAX_REFERENCES
                and len(parts) + target.last - target.index < MAX_SHAPES
            ):
                borrowed.append(target)
                parts += [target, *tree.within(target)]
    return parts, borrowed


def _view_box(node: Node) -> tuple[float, float] | None:
    try:
        _, _, width, height = map(float, node.get("viewBox").replace(",", " ").split())
    except ValueError:
        return None
    return width, height


def _markup(node: Node | str) -> str:
    if isinstance(node, str):
        return escape(node.strip())
    if node.tag in _LEFT_OUT or not _XML_NAME.fullmatch(node.tag):
        return ""
    attrs = {name.removeprefix("xlink:"): value or "" for name, value in node.attrs.items()}
    written = "".join(
        f' {name}="{escape(value)}"' for name, value in attrs.items() if _XML_NAME.fullmatch(name)
    )
    return f"<{node.tag}{written}>{''.join(map(_markup, node.children))}</{node.tag}>"
