"""Style sheets, cut down to the rules that bear on images and indexed by class and id."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from crawler.extraction.addresses import resolve
from crawler.extraction.declarations import Declarations, read_declarations, shared_base
from crawler.extraction.media import screens_for
from crawler.extraction.tree import BOTH

MAX_SHEET = 5_000_000  # characters
_MAX_SELECTOR = 1000
_MAX_NESTING = 16

IMAGE_TRAITS = ("image", "content", "list-style-image", "border-image-source", "border-image")
OFFSCREEN_TRAITS = ("clip", "clip-path", "left", "top", "margin-left")
_NOTABLE = frozenset({*IMAGE_TRAITS, *OFFSCREEN_TRAITS, "text-indent", "fixed"})

# Only the outline is scanned here: tokenising whole frameworks would cost seconds for each site.
_COMMENT_OR_STRING = r"""/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_OUTLINE = re.compile(rf"""[{{}};]|{_COMMENT_OR_STRING}|url\([^)"']*+\)?|\\.""", re.S)
_IMPORT = re.compile(r"""@import\s*(?:url\(\s*)?["']?([^"')\s]+)["']?\s*\)?(.*)""", re.I | re.S)
_IMPORT_CONDITION = re.compile(r"layer(?:\([^)]*\))?|supports\([^)]*\)")
_SELECTOR_PART = re.compile(r"\\.|[()\[\],]")
_BRACKETED = re.compile(r"(?<!\\)\((?:\\.|[^()\\])*\)|(?<!\\)\[(?:\\.|[^\]\\])*\]")
_NAME = re.compile(r"(::?|[.#]|)((?:\\[0-9a-fA-F]{1,6} ?|\\.|[\w-])+)|([\s>+~]+)")
_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,5}) ?|(.))")
_PSEUDO_ELEMENT = re.compile(r"::?(before|after)$", re.I)
_PASSING_STATE = re.compile(r"(?<!not\()(?<!\\):(?:hover|focus|active|visited|target|:)", re.I)


@dataclass(frozen=True, slots=True)
class Rule:
    selector: str
    pseudo: str  # "before", "after" or ""
    needs: frozenset[str]  # classes and ids that a page must have for it to match
    subject: frozenset[str]  # the tag, classes and id of the element that it styles
    weight: tuple[bool, int]  # outside any layer; specificity
    order: int
    screens: int
    declarations: Declarations
    notable: bool  # it hides something or shows an image; other rules can only undo that


@dataclass(slots=True)
class Sheet:
    imports: list[tuple[str, int]] = field(default_factory=list)  # address, screens
    rules: defaultdict[str, list[Rule]] = field(default_factory=lambda: defaultdict(list))
    image_names: set[str] = field(default_factory=set)  # classes and ids in rules with images
    has_variables: bool = False  # with images in them, which only a browser can follow


_parsing = threading.Lock()


def sheet_of(source: bytes | str, base: str) -> Sheet:
    """Parses each text once, even when several threads meet it together."""
    if isinstance(source, str):
        base = shared_base(source, base)
    with _parsing:
        if isinstance(source, str) and len(source) < 10_000:
            return _small_sheet(source, base)
        return _large_sheet(source, base)


def _parse(source: bytes | str, base: str) -> Sheet:
    text = source if isinstance(source, str) else source.decode("utf-8-sig", errors="replace")
    sheet = Sheet()
    for order, (preludes, block) in enumerate(_blocks(text[:MAX_SHEET])):
        if not preludes:
            if (found := _IMPORT.match(block)) and (address := resolve(base, found[1])):
                sheet.imports.append((address, screens_for(_IMPORT_CONDITION.sub("", found[2]))))
        elif declarations := read_declarations(block, base):
            _add(sheet, preludes, declarations, order)
    return sheet


_small_sheet = lru_cache(maxsize=256)(_parse)
_large_sheet = lru_cache(maxsize=128)(_parse)


def _blocks(text: str) -> Iterator[tuple[list[str], str]]:
    """Each run of declarations, with the selectors and at-rules around it."""
    preludes: list[str] = []
    statements: list[str] = []
    parts: list[str] = []
    position = 0
    for found in _OUTLINE.finditer(text):
        mark = found[0]
        if mark not in "{};" and not mark.startswith("/*"):
            continue
        parts.append(text[position : found.start()])
        position = found.end()
        if mark not in "{};":
            continue
        statement, parts = "".join(parts).strip().removeprefix("<!--").lstrip(), []
        if mark == ";" and not preludes:
            yield preludes, statement
        elif mark != "{":
            statements.append(statement)
        if mark == ";":
            continue
        if statements and 0 < len(preludes) <= _MAX_NESTING:
            yield preludes, ";".join(statements)
        statements = []
        if mark == "{":
            preludes.append(statement)
        elif preludes:
            preludes.pop()


def _add(sheet: Sheet, preludes: list[str], declarations: Declarations, order: int) -> None:
    screens, unlayered, selectors = BOTH, True, [""]
    for prelude in preludes:
        lowered = prelude.lower()
        if lowered.startswith("@media"):
            screens &= screens_for(lowered[6:])
        elif lowered.startswith("@layer"):
            unlayered = False
        elif lowered.startswith("@"):
            if not lowered.startswith("@supports") or lowered[9:].lstrip().startswith("not"):
                return
        else:
            outer = selectors[0] if len(selectors) == 1 else f":is({','.join(selectors)})"
            if len(outer) > _MAX_SELECTOR:
                return
            selectors = [
                each.replace("&", outer) if outer and "&" in each else f"{outer} {each}".strip()
                for each in _split(prelude)
            ]
    values = {trait: value for trait, value, _ in declarations}
    sheet.has_variables |= "variable" in values
    notable = is_notable(declarations)
    for selector in selectors if screens else ():
        pseudo = _PSEUDO_ELEMENT.search(selector)
        if pseudo:
            selector = selector[: pseudo.start()]
        if not selector or selector[-1] in " >+~":
            selector += "*"
        if len(selector) > _MAX_SELECTOR or _PASSING_STATE.search(selector):
            continue
        needs, subject, specificity = _analyse(selector)
        rule = Rule(
            selector,
            pseudo[1].lower() if pseudo else "",
            needs,
            subject,
            (unlayered, specificity),
            order,
            screens,
            declarations,
            notable,
        )
        sheet.rules[max(needs, key=len, default="")].append(rule)
        if values.get("image") or values.get("content"):
            sheet.image_names |= needs


def is_notable(declarations: Declarations) -> bool:
    return any(
        (value and trait in _NOTABLE) or value in ("none", "hidden", "collapse", "visible")
        for trait, value, _ in declarations
    )


def _split(selectors: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for found in _SELECTOR_PART.finditer(selectors):
        depth += (found[0] in "([") - (found[0] in ")]")
        if found[0] == "," and not depth:
            parts.append(selectors[start : found.start()].strip())
            start = found.end()
    return [*parts, selectors[start:].strip()]


@lru_cache(maxsize=8192)
def _analyse(selector: str) -> tuple[frozenset[str], frozenset[str], int]:
    """What the selector needs, what it styles, and its specificity."""
    specificity = 1000 * selector.count("[")
    removed = 1
    while removed:
        selector, removed = _BRACKETED.subn("", selector)
    needs: set[str] = set()
    subject: set[str] = set()
    for kind, name, combinator in _NAME.findall(selector):
        if combinator:
            subject = set()
        elif kind == ":":
            specificity += 1000 * (name != "where")
        elif kind:
            name = _ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)), name)
            needs.add(name)
            subject.add(name)
            specificity += 1_000_000 if kind == "#" else 1000
        else:
            subject.add(name.lower())
            specificity += 1
    return frozenset(needs), frozenset(subject), specificity
