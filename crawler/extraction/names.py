"""Roles, accessible names and descriptions, by the W3C's accname and HTML mapping rules."""

from crawler.extraction.tree import LINK_ROLES, Node, Tree, explicit_role

MAX_NAME = 2000  # characters

IMAGE_ROLES = frozenset({"img", "graphics-document", "graphics-symbol"})
_SYNONYMS = {"image": "img", "none": "presentation"}
# Any of these overrides role="none", since the author evidently wants the element announced.
_ANNOUNCING = frozenset(
    {"tabindex", "aria-label", "aria-labelledby", "aria-describedby", "aria-description"}
    | {"aria-details", "aria-live", "aria-owns", "aria-controls", "aria-current"}
)
_NO_CONTENT = frozenset({"script", "style", "noscript", "template", "title", "desc", "defs"})
_REPLACED = frozenset({"img", "svg", "input", "object", "select", "textarea"})


def role_of(node: Node) -> str:
    role = explicit_role(node)
    role = _SYNONYMS.get(role, role)
    tag, attrs = node.tag, node.attrs
    focusable = tag in ("input", "button") or (tag in ("a", "area") and "href" in attrs)
    if role == "presentation" and (focusable or not _ANNOUNCING.isdisjoint(attrs)):
        role = ""
    if role:
        return "link" if role in LINK_ROLES else role
    if tag == "img":
        if "alt" in attrs and not attrs["alt"]:
            labelled = any(node.get(each).strip() for each in ("aria-label", "aria-labelledby"))
            return "img" if labelled else "presentation"
        return "img"
    if focusable:
        return "link" if tag in ("a", "area") else "button"
    return ""


class Names:
    """Remembers each element's content, so that a page's names cost no more than its size."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._contents: dict[tuple[int, bool, bool], str] = {}
        self._labels = {label.get("for"): label for label in reversed(tree.tagged["label"])}

    def name(self, node: Node, *, from_content: bool = False) -> str:
        """The name that it has, or would have if it were shown."""
        return _flat(
            self._referenced(node, "aria-labelledby")
            or self._own(node)
            or (from_content and self._content(node, node.context.hidden, False).strip())
            or self._tooltip(node)
        )

    def description(self, node: Node, name: str) -> str:
        if "title" not in node.attrs and node.tag == "img" and _ANNOUNCING.isdisjoint(node.attrs):
            return ""
        described = self._referenced(node, "aria-describedby") or node.get("aria-description")
        title = _flat(node.get("title"))
        return _flat(described or _child_text(node, "desc")) or (title if title != name else "")

    def _referenced(self, node: Node, attribute: str) -> str:
        if attribute not in node.attrs:
            return ""
        targets = (
            self._tree.ids.get((node.look.scope, key)) for key in node.get(attribute).split()
        )
        parts = [self._part(each, each.context.hidden, True) for each in targets if each]
        return " ".join(parts[:50]).strip()

    def _own(self, node: Node) -> str:
        """The name from aria-label or from the element's own markup."""
        if label := node.get("aria-label").strip():
            return label
        if node.tag in ("img", "area"):
            return node.get("alt").strip()
        if node.tag in ("input", "button"):
            labelling = self._labels.get(node.get("id") or "\0") or node.parent
            if labelling and labelling.tag == "label":
                text = self._tree.text(labelling, limit=100)
                if text:
                    return text
            if node.tag == "input":
                return node.get("alt").strip() or node.get("value").strip()
        if node.context.svg:
            return _child_text(node, "title") or node.get("xlink:title").strip()
        return ""

    def _tooltip(self, node: Node) -> str:
        return "" if node.tag == "img" and "alt" in node.attrs else node.get("title")

    def _part(self, node: Node, with_hidden: bool, referenced: bool) -> str:
        """What an element adds to the name of another."""
        if node.tag in ("img", "svg") and role_of(node) == "presentation":
            return ""
        if not with_hidden and node.context.hidden:
            context = node.context
            can_hold_visible = context.unseen and not (context.aria_hidden or context.undisplayed)
            return self._content(node, False, referenced) if can_hold_visible else ""
        given = (not referenced and self._referenced(node, "aria-labelledby")) or self._own(node)
        if given:
            return f" {given} "
        content = self._content(node, with_hidden, referenced)
        if not content.strip() and (title := self._tooltip(node)):
            return f" {title} "
        return f" {content} " if node.is_block or node.tag in _REPLACED else content

    def _content(self, node: Node, with_hidden: bool, referenced: bool) -> str:
        key = (node.index, with_hidden, referenced)
        if key not in self._contents:
            spoken = with_hidden or not node.context.hidden
            parts = [node.look.before if spoken else ""]
            for child in node.children:
                if isinstance(child, str):
                    parts.append(child if spoken else "")
                elif child.tag == "use":
                    symbol = self._tree.ids.get((node.look.scope, reference_of(child)[1:]))
                    parts.append(_child_text(symbol, "title") if symbol else "")
                elif child.tag not in _NO_CONTENT or (child.tag == "noscript" and _lone(child)):
                    parts.append(self._part(child, with_hidden, referenced))
            parts.append(node.look.after if spoken else "")
            text = "".join(parts)
            self._contents[key] = text if len(text) <= MAX_NAME else _flat(text)
        return self._contents[key]


def reference_of(node: Node) -> str:
    """What an SVG element points at."""
    return node.get("href") or node.get("xlink:href")


def _lone(noscript: Node) -> bool:
    """Whether it holds the image that a script has yet to put beside it."""
    siblings = noscript.parent.children[:8] if noscript.parent else []
    return not any(isinstance(each, Node) and each.tag in ("img", "picture") for each in siblings)


def _child_text(node: Node, tag: str) -> str:
    for child in node.children:
        if isinstance(child, Node) and child.tag == tag:
            return "".join(text for text in child.children if isinstance(text, str)).strip()
    return ""


def _flat(text: str) -> str:
    return " ".join(text.split())[:MAX_NAME]
