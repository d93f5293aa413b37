"""How a person finds an element again: its selector, its markup and its telling class words."""

import re
from collections import Counter
from functools import lru_cache
from html import escape

from crawler.extraction.tree import Node, Tree

MAX_MARKUP = 400  # characters
_MAX_VALUE = 120
_HINTING_LEVELS = 4
_MAX_HINTS = 24
_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]{0,60}")
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
# Scripts add and remove these, so that a selector with one would not last.
_PASSING = re.compile(r"active|current|lazy|load|animat|open|show|visible|^(?:is|has|js)-")


class Selectors:
    """Paths from the nearest id. " >>> " steps into a shadow root or a frame."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._paths: dict[int, str] = {}
        self._ranks: dict[int, str] = {}

    def of(self, node: Node) -> str:
        if node.index not in self._paths:
            self._paths[node.index] = self._path(node)
        return self._paths[node.index]

    def _path(self, node: Node) -> str:
        scope, parent, name = node.look.scope, node.parent, node.attrs.get("id")
        unique = name and name not in self._tree.repeated_ids and _IDENTIFIER.fullmatch(name)
        if parent is None or (not scope and (unique or node.tag in ("body", "html"))):
            return f"#{name}" if unique else node.tag
        step = (
            f"#{name}" if unique else _step(node.tag, node.get("class")) + self._rank(node, parent)
        )
        holder: Node | None = parent
        while holder and holder.look.scope != scope:  # past the shadow tree that it is slotted into
            holder = holder.parent
        return f"{self.of(holder)} > {step}" if holder else f"{self.of(parent)} >>> {step}"

    def _rank(self, node: Node, parent: Node) -> str:
        if parent.last - parent.index == node.last - node.index + 1:
            return ""  # an only child
        if node.index not in self._ranks:
            siblings = [each for each in parent.children if isinstance(each, Node)]
            totals, counts = Counter([each.tag for each in siblings]), dict[str, int]()
            for each in siblings:
                rank = counts[each.tag] = counts.get(each.tag, 0) + 1
                self._ranks[each.index] = f":nth-of-type({rank})" if totals[each.tag] > 1 else ""
        return self._ranks[node.index]


def markup(node: Node) -> str:
    """Its start tag, with long values shortened."""
    written = f"<{node.tag}"
    for name, value in node.attrs.items():
        if len(written) > MAX_MARKUP:
            return f"{written} …>"
        value = value or ""
        if len(value) > _MAX_VALUE:
            value = f"{value[: _MAX_VALUE // 2]}…{value[-_MAX_VALUE // 2 :]}"
        if '"' in value or "&" in value or "<" in value:
            value = escape(value)
        written += f' {name[:_MAX_VALUE]}="{value}"'
    return f"{written}>"


def hints(node: Node) -> tuple[str, ...]:
    words: list[str] = []
    holder: Node | None = node
    for _ in range(_HINTING_LEVELS):
        if holder is None or (holder.tag == "body" and holder is not node):
            break  # a body's classes, such as wp-custom-logo, speak of the whole page
        if holder.attrs:
            words += _words(holder.attrs.get("class"), holder.attrs.get("id"))
        holder = holder.parent
    return tuple(dict.fromkeys(words))[:_MAX_HINTS]


@lru_cache(maxsize=4096)
def _words(classes: str | None, name: str | None) -> list[str]:
    return [word.lower() for word in _WORD.findall(f"{classes or ''} {name or ''}"[:500])]


@lru_cache(maxsize=4096)
def _step(tag: str, classes: str) -> str:
    lasting = (c for c in classes.split() if _IDENTIFIER.fullmatch(c) and not _PASSING.search(c))
    name = next(lasting, "")
    tag = tag.replace(":", "\\:")
    return f"{tag}.{name}" if name else tag
