"""The one tree that extraction reads, whether the parser or the browser supplied its tokens."""

import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct, field

from crawler.records import Size

MAX_DEPTH = 200  # deeper elements are kept, as siblings
MAX_ELEMENTS = 60_000

# Sets of screens, as bits. An image that either screen shows is exposed to somebody.
DESKTOP, PHONE, BOTH = 1, 2, 3
SCREENS = {DESKTOP: (1366, 900), PHONE: (390, 844)}


class Background(Struct, frozen=True):
    addresses: tuple[str, ...]  # the file to read, then the others of its image-set
    strip: bool = False  # repeated along one axis
    shift: str = ""  # its position, if that is negative, as in a sprite
    desktop_size: Size | None = None
    phone_size: Size | None = None


class Look(Struct, frozen=True):
    """What CSS does to an element."""

    undisplayed: int = 0  # the screens with display: none
    unseen: int = 0  # with visibility: hidden
    seen: int = 0  # with visibility: visible, against its parent
    block: bool | None = None  # None: as its tag suggests
    offscreen: bool = False  # left to screen readers
    textless: bool = False  # its text is pushed out of sight, and its box is not
    fixed: bool = False
    sized: bool = False
    backgrounds: tuple[Background, ...] = ()
    # The rest comes from the browser alone.
    desktop_size: Size | None = None
    phone_size: Size | None = None
    backdrop: tuple[int, int, int] | None = None
    before: str = ""  # generated text
    after: str = ""
    scope: str = ""  # the shadow root or frame that holds it
    base: str = ""  # on a frame's root: the address that its references start from


PLAIN = Look()
Attributes = dict[str, str | None]  # None: present without a value
Token = tuple[str, Attributes, Look] | str | None  # a start tag, text, or the end of an element


class Node(Struct, eq=False):
    tag: str
    attrs: Attributes
    look: Look
    parent: "Node | None"
    context: "Context"
    index: int  # in document order
    place: int  # among its parent's children
    start: int  # its first piece of text
    end: int = 0
    last: int = 0  # the index of its last descendant
    children: "list[Node | str]" = field(default_factory=list)

    def get(self, name: str) -> str:
        return self.attrs.get(name) or ""

    def holds(self, other: "Node") -> bool:
        return self.index <= other.index <= self.last

    @property
    def is_block(self) -> bool:
        return self.tag in _BLOCKS if self.look.block is None else self.look.block


class Context(Struct):
    """What an element inherits. Most share their parent's."""

    base: str
    undisplayed: int = 0
    unseen: int = 0
    aria_hidden: bool = False
    offscreen: bool = False
    textless: bool = False
    mute: bool = False  # text here is not copy
    sectioned: bool = False
    landmark: str = ""
    veil: Node | None = None  # the nearest element that hides it, as a closed tab does
    margin: Node | None = None  # the nearest navigation, site header or site footer
    control: Node | None = None
    figure: Node | None = None
    heading: Node | None = None
    svg: Node | None = None
    noscript: Node | None = None

    @property
    def unrendered(self) -> bool:
        return self.undisplayed | self.unseen == BOTH

    @property
    def hidden(self) -> bool:
        return self.aria_hidden or self.undisplayed | self.unseen == BOTH


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HEADINGS = _words("h1 h2 h3 h4 h5 h6")
LINK_ROLES = _words("link doc-backlink doc-biblioref doc-glossref doc-noteref")
_BLOCKS = HEADINGS | _words(
    "address article aside blockquote body br button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form header hr iframe legend li main menu nav ol p pre "
    "section summary table text tr ul"
)
_CELLS = _words("td th")
_MUTE = _words("head script style title desc metadata select textarea video audio noscript")
_LANDMARKS = {
    "header": "banner",
    "nav": "navigation",
    "main": "main",
    "footer": "contentinfo",
    "aside": "complementary",
}
_SECTIONS = _words("article aside main nav section")
_TELLING_TAGS = HEADINGS.union(_MUTE, _LANDMARKS, _SECTIONS, _words("a button figure svg dialog"))
_TELLING_ATTRIBUTES = _words("role aria-hidden inert")
# Icon fonts use the private area; the others are marks of no width.
_NOT_TEXT = re.compile("[\u00ad\u200b\ufeff\ue000-\uf8ff]")


class Tree:
    """Elements in document order, and their text as one run of pieces."""

    def __init__(self, tokens: Iterable[Token], base: str) -> None:
        self.root = Node("", {}, PLAIN, None, Context(base), 0, 0, 0)
        self.nodes = [self.root]
        self.tagged: defaultdict[str, list[Node]] = defaultdict(list)
        self.attributed: list[Node] = []
        self.styled: list[Node] = []
        self.pieces = ["\n"]
        self.owners = [self.root]  # of each piece
        self.truncated = False
        self._read(tokens)
        self.ids: dict[tuple[str, str], Node] = {}  # by scope and id; the first of each
        self.repeated_ids: set[str] = set()
        for node in self.attributed:
            if "id" in node.attrs and (name := node.attrs["id"]):
                first = self.ids.setdefault((node.look.scope, name), node)
                if first is not node:
                    self.repeated_ids.add(name)

    def text(self, node: Node, limit: int | None = None) -> str:
        """Its copy, seen or not, with a line for each block; at most `limit` pieces of it."""
        end = node.end if limit is None else min(node.end, node.start + limit)
        return tidy("".join(self.pieces[node.start : end]))

    def within(self, node: Node) -> list[Node]:
        return self.nodes[node.index + 1 : node.last + 1]

    def _read(self, tokens: Iterable[Token]) -> None:
        # This loop is most of a crawl's own work, which is why it calls so little.
        nodes, pieces, owners = self.nodes, self.pieces, self.owners
        current = self.root
        parents: list[Node] = []
        after_inline = False
        for token in tokens:
            if token is None:
                if current.is_block:
                    if pieces[-1] != "\n":
                        pieces.append("\n")
                        owners.append(current)
                elif current.tag in _CELLS:
                    pieces.append(" ")
                    owners.append(current)
                else:
                    after_inline = True
                current.end, current.last = len(pieces), len(nodes) - 1
                current = parents.pop()
            elif isinstance(token, str):
                current.children.append(token)
                after_inline = False
                if current.context.mute:
                    continue
                if not token.isspace():
                    pieces.append(token.replace("\n", " "))
                    owners.append(current)
                elif pieces[-1] != "\n":
                    pieces.append(" ")
                    owners.append(current)
            else:
                count = len(nodes)
                if count > MAX_ELEMENTS:
                    self.truncated = True
                    break
                tag, attrs, look = token
                parent = current if len(parents) < MAX_DEPTH else parents[MAX_DEPTH - 1]
                node = Node(
                    tag, attrs, look, parent, current.context, count, len(parent.children), 0
                )
                if node.is_block:
                    if pieces[-1] != "\n":
                        pieces.append("\n")
                        owners.append(current)
                elif (after_inline or tag == "sup") and pieces[-1][1:][-1:].isalnum():
                    # Two labels side by side, or a price and its cents, are not one word.
                    pieces.append(" ")
                    owners.append(current)
                node.start = len(pieces)
                if attrs:
                    self.attributed.append(node)
                if look is not PLAIN:
                    self.styled.append(node)
                if (
                    tag in _TELLING_TAGS
                    or look is not PLAIN
                    or current.tag == "details"
                    or not _TELLING_ATTRIBUTES.isdisjoint(attrs)
                ):
                    node.context = _inherit(node, current)
                nodes.append(node)
                self.tagged[tag].append(node)
                parent.children.append(node)
                parents.append(current)
                current, after_inline = node, False
        for node in (*parents, current):
            node.end, node.last = len(pieces), len(nodes) - 1


def tidy(text: str) -> str:
    """Single spaces, and no empty lines."""
    if not text.isascii():
        text = _NOT_TEXT.sub("", text)
    return "\n".join([" ".join(words) for line in text.split("\n") if (words := line.split())])


def explicit_role(node: Node) -> str:
    roles = (node.attrs.get("role") or "").lower().split() if "role" in node.attrs else None
    return roles[0] if roles else ""


def _inherit(node: Node, parent: Node) -> Context:
    tag, attrs, look = node.tag, node.attrs, node.look
    context: Context = parent.context.__copy__()  # type: ignore[attr-defined]
    if look is not PLAIN:
        context.undisplayed |= look.undisplayed
        context.unseen = context.unseen & ~look.seen | look.unseen
        context.offscreen |= look.offscreen
        context.textless |= look.textless or look.offscreen
        context.base = look.base or context.base
        if (look.undisplayed or look.unseen) and context.unrendered:
            context.veil = node
    folded = parent.tag == "details" and tag != "summary" and "open" not in parent.attrs
    if folded or (tag == "dialog" and "open" not in attrs):
        context.undisplayed, context.veil = BOTH, parent if folded else node
    role = ""
    if not _TELLING_ATTRIBUTES.isdisjoint(attrs):
        role = explicit_role(node)
        context.aria_hidden |= "inert" in attrs or node.get("aria-hidden").lower() == "true"
    if (tag == "a" and "href" in attrs) or "button" in (tag, role) or role in LINK_ROLES:
        context.control = node
    elif tag in HEADINGS or role == "heading":
        context.heading = node
    elif tag in _MUTE:
        context.mute = True
        if tag == "noscript":
            context.noscript = node
    elif tag == "figure":
        context.figure = node
    elif tag == "svg":
        context.svg = context.svg or node
    elif role or tag in _LANDMARKS or tag in _SECTIONS:
        _enter_section(node, role, context)
    return context


def _enter_section(node: Node, role: str, context: Context) -> None:
    landmark = role if role in _LANDMARKS.values() else ""
    if not role and not (context.sectioned and node.tag in ("header", "footer")):
        landmark = _LANDMARKS.get(node.tag, "")
    context.sectioned |= node.tag in _SECTIONS or role in ("main", "article", "region")
    context.landmark = landmark or context.landmark
    if landmark in ("banner", "navigation", "contentinfo"):
        context.margin = node
