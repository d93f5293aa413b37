"""How a page's elements look, worked out from its style sheets without a browser."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from crawler.extraction.addresses import resolve
from crawler.extraction.declarations import Declarations, read_declarations
from crawler.extraction.media import screens_for
from crawler.extraction.sheets import (
    IMAGE_TRAITS,
    MAX_SHEET,
    OFFSCREEN_TRAITS,
    Rule,
    Sheet,
    is_notable,
    sheet_of,
)
from crawler.extraction.tree import BOTH, PLAIN, SCREENS, Background, Look

LoadStylesheet = Callable[[str], bytes | None]

MAX_SHEETS = 100  # linked and imported, for a page
_MAX_MATCHING = 50_000_000  # selectors times tags
_MAX_MATCHES = 500_000

_CLASS_OR_ID = re.compile(rb"""(?:class|id|CLASS|ID)\s*=\s*(?:"([^"]*)|'([^']*)|([^\s>]+))""")
_INLINE = (True, 10**12)
_HIDDEN_ATTRIBUTE: Declarations = (("display", "none", False),)

# Weight, the sheet's and the rule's order, screens, pseudo-element, declarations.
_Match = tuple[tuple[bool, int], int, int, int, str, Declarations]


class Cascade:
    def __init__(self, document: LexborHTMLParser, base: str, load: LoadStylesheet | None) -> None:
        self.looks: dict[int, Look] = {}  # by mem_id
        self.shortfall = ""
        self.image_names: set[str] = set()  # classes and ids here that some rule gives an image
        self.has_variables = False
        self._document, self._base, self._load = document, base, load
        self._loaded: set[str] = set()
        self._matches: defaultdict[int, list[_Match]] = defaultdict(list)
        self._of_interest: dict[int, LexborNode] = {}
        self._match_attributes()
        if sheets := list(self._sheets()):
            self._match_sheets(sheets)
        for key in self._of_interest.keys() & self._matches.keys():
            self.looks[key] = _look(tuple(self._matches[key]))

    def _sheets(self) -> Iterator[tuple[Sheet, int]]:
        for node in self._document.css("style, link[rel~=stylesheet i], link[as=style][onload]"):
            attributes = node.attributes
            # A sheet that is loaded late starts as media="print" and is switched when it arrives.
            screens = BOTH if "onload" in attributes else screens_for(attributes.get("media") or "")
            if node.tag == "style":
                yield from self._with_imports(sheet_of(node.text(), self._base), screens)
            elif "alternate" not in (attributes.get("rel") or "") and "disabled" not in attributes:
                href = attributes.get("href")
                yield from self._linked(href and resolve(self._base, href), screens)

    def _linked(self, address: str | None, screens: int) -> Iterator[tuple[Sheet, int]]:
        if not (address and screens and self._load) or address in self._loaded:
            return
        if len(self._loaded) >= MAX_SHEETS:
            self.shortfall = f"Only {MAX_SHEETS} of the page's style sheets were read."
            return
        self._loaded.add(address)
        if source := self._load(address):
            if len(source) > MAX_SHEET:
                self.shortfall = (
                    f"Only the first {MAX_SHEET // 10**6} MB of a style sheet were read."
                )
            yield from self._with_imports(sheet_of(source, address), screens)

    def _with_imports(self, sheet: Sheet, screens: int) -> Iterator[tuple[Sheet, int]]:
        for address, imported_for in sheet.imports:
            yield from self._linked(address, screens & imported_for)
        if screens:
            yield sheet, screens

    def _match_attributes(self) -> None:
        for node in self._document.css("[style], [hidden]"):
            attributes, key = node.attributes, node.mem_id
            own = read_declarations(attributes.get("style") or "", self._base)
            if own:
                # A variable set on the element itself is nearly always that element's background.
                own = tuple(
                    ("image" if trait == "variable" else trait, value, important)
                    for trait, value, important in own
                )
                self._matches[key].append((_INLINE, 0, 0, BOTH, "", own))
            if "hidden" in attributes:
                self._matches[key].append(((False, -1), 0, 0, BOTH, "", _HIDDEN_ATTRIBUTE))
            if "hidden" in attributes or (own and (node.tag == "img" or is_notable(own))):
                self._of_interest[key] = node

    def _match_sheets(self, sheets: list[tuple[Sheet, int]]) -> None:
        """Matches the notable rules, and then only such others as could style the same elements."""
        source = self._document.raw_html
        written = b" ".join(map(b"".join, set(_CLASS_OR_ID.findall(source))))
        names = {"", *html.unescape(written.decode(errors="replace")).split()}
        possible: list[tuple[Rule, int, int]] = []
        for position, (sheet, screens) in enumerate(sheets):
            self.image_names |= sheet.image_names & names
            self.has_variables |= sheet.has_variables
            possible += [
                (rule, position, screens & rule.screens)
                for name in sheet.rules.keys() & names
                for rule in sheet.rules[name]
                if rule.needs <= names
            ]
        self._selectors_left = _MAX_MATCHING // (source.count(b"<") + 1)
        self._matches_left = _MAX_MATCHES
        for rule, position, screens in possible:
            if rule.notable:
                self._of_interest.update(self._match(rule, position, screens))
        self._of_interest.update({node.mem_id: node for node in self._document.tags("img")})
        subjects: set[str | None] = set()
        for node in self._of_interest.values():
            subjects.update((node.tag, node.id), (node.attrs.get("class") or "").split())
        for rule, position, screens in possible:
            if not rule.notable and rule.subject <= subjects:
                self._match(rule, position, screens)

    def _match(self, rule: Rule, position: int, screens: int) -> dict[int, LexborNode]:
        self._selectors_left -= 1
        if self._selectors_left < 0 or self._matches_left < 0:
            self.shortfall = "The page has too many style rules for all of them to be applied."
            return {}
        try:
            nodes = {node.mem_id: node for node in self._document.css(rule.selector)}
        except SelectolaxError:
            return {}  # browsers, too, drop a selector that they do not know
        self._matches_left -= len(nodes)
        match = (rule.weight, position, rule.order, screens, rule.pseudo, rule.declarations)
        for key in nodes.keys() if rule.notable else nodes.keys() & self._of_interest.keys():
            self._matches[key].append(match)
        return nodes


@lru_cache(maxsize=2048)
def _look(matches: tuple[_Match, ...]) -> Look:
    ranked = sorted(matches, key=lambda match: match[:3])
    own = {screen: _winners(ranked, screen, "") for screen in SCREENS}

    def where(trait: str, *values: object) -> int:
        return sum(screen for screen, won in own.items() if won.get(trait) in values)

    backgrounds: dict[tuple[str, ...], Background] = {}
    for screen in SCREENS:
        for pseudo in sorted({match[4] for match in ranked}):
            won = _winners(ranked, screen, pseudo)
            if pseudo and ("content" not in won or won.get("display") == "none"):
                continue
            for addresses in (layer for trait in IMAGE_TRAITS for layer in won.get(trait, ())):
                background = Background(addresses, won.get("strip", False), won.get("shift", ""))
                backgrounds.setdefault(addresses, background)
    look = Look(
        undisplayed=where("display", "none"),
        unseen=where("visibility", "hidden", "collapse"),
        seen=where("visibility", "visible"),
        offscreen=any(where(trait, True) == BOTH for trait in OFFSCREEN_TRAITS),
        textless=where("text-indent", True) == BOTH,
        fixed=bool(where("fixed", True)),
        sized=any(where(trait, True) for trait in ("height", "aspect-ratio", "lifted")),
        backgrounds=tuple(backgrounds.values()),
    )
    return PLAIN if look == PLAIN else look


def _winners(ranked: list[_Match], screen: int, pseudo: str) -> dict[str, Any]:
    normal: dict[str, Any] = {}
    insisted: dict[str, Any] = {}
    for *_, screens, styled, declarations in ranked:
        if screens & screen and styled == pseudo:
            for trait, value, important in declarations:
                (insisted if important else normal)[trait] = value
    return normal | insisted
