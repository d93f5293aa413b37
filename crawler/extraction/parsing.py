"""HTML to tokens, within limits."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from crawler.extraction.tree import MAX_ELEMENTS, PLAIN, Look, Token

MAX_HTML = 10_000_000  # bytes
MAX_NOSCRIPT = 20_000  # characters
_MAX_PARSER_WORK = 100_000_000  # steps along the stack of open elements
_FEW_TAGS = 2000  # too few to be costly, however they nest
_COPY_COST = 200  # of reopening a formatting element, in such steps

_TAG = re.compile(rb"<(/?)([a-zA-Z][^\s/<>]*)[^<>]*")
_NEEDS_NO_END = frozenset(
    b"area base br circle col dd dt embed hr img input li line link meta option p param path "
    b"polygon rect source stop tbody td th tr track use wbr".split()
)
_FORMATTING = frozenset(b"b big code em font i nobr s small strike strong tt u".split())


def parse(html: bytes, charset: str | None) -> tuple[LexborHTMLParser, str]:
    """The document, and a sentence on what was left out of it, if anything."""
    shortfall = ""
    if len(html) > MAX_HTML:
        html = html[:MAX_HTML]
        shortfall = f"Only the first {MAX_HTML // 1_000_000} MB of the HTML were read."
    if (end := _affordable(html)) < len(html):
        html = html[:end]
        shortfall = "The HTML has too many tags, or nests them too deeply, to be read to its end."
    return LexborHTMLParser(as_utf8(html, charset), scripting=True), shortfall


def as_utf8(html: bytes, charset: str | None) -> bytes:
    """Decoded once, so that the parser and the browser read the same text."""
    return html_to_unicode(charset and f"charset={charset}", html)[1].encode(errors="replace")


def tokens(root: LexborNode, looks: Mapping[int, Look]) -> Iterator[Token]:
    """The element and all that it holds. `looks` is keyed by `mem_id`."""
    levels: list[Iterator[LexborNode]] = [iter((root,))]
    while True:
        for node in levels[-1]:
            tag = node.tag
            if tag == "-text":
                yield node.text_content or ""
            elif tag and tag[0] != "-":
                attributes = node.attributes
                yield tag, attributes, looks.get(node.mem_id, PLAIN) if looks else PLAIN
                if tag == "noscript":
                    yield from noscript_tokens(node.text())
                    yield None
                elif tag == "iframe":
                    yield None
                else:
                    if tag == "template" and "shadowrootmode" in attributes:
                        node = node.template_fragments()[0]
                    levels.append(node.iter(include_text=True))
                    break
        else:
            levels.pop()
            if not levels:
                return
            yield None


def noscript_tokens(markup: str) -> Iterator[Token]:
    """The images in a noscript element, which to a browser is plain text."""
    if "<img" in markup.lower():
        document, _ = parse(markup[:MAX_NOSCRIPT].encode(errors="replace"), "utf-8")
        for image in document.tags("img"):
            yield "img", image.attributes, PLAIN
            yield None


def _affordable(html: bytes) -> int:
    """How many bytes can be parsed: each tag costs the parser a step for each unclosed one."""
    if html.count(b"<") < _FEW_TAGS:
        return len(html)
    unclosed: Counter[bytes] = Counter()
    formatting: defaultdict[bytes, set[bytes]] = defaultdict(set)
    depth = work = 0
    for count, tag in enumerate(_TAG.finditer(html)):
        work += depth
        if work > _MAX_PARSER_WORK or count > 3 * MAX_ELEMENTS:
            return tag.start()
        name = tag[2].lower()
        if name in _FORMATTING:
            before = len(formatting[name])
            if not tag[1]:
                formatting[name].add(tag[0])
            elif before:
                formatting[name].pop()
            depth += _COPY_COST * (len(formatting[name]) - before)
        if name not in _NEEDS_NO_END:
            step = -min(unclosed[name], 1) if tag[1] else 1
            unclosed[name] += step
            depth += step
    return len(html)
