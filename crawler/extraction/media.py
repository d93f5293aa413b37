"""Which of the two screens a media query selects."""

import operator
import re
from functools import lru_cache

from crawler.extraction.tree import BOTH, SCREENS

_MAX_QUERY = 1000
_FEATURE = re.compile(r"\(([^()]*)\)")
_LENGTH = re.compile(r"(\d+\.?\d*|\.\d+)(px|r?em)?")
_BOUND = re.compile(r"(min|max)-(?:device-)?(width|height):(.*)")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_USUAL = re.compile(r".*:(?:no-preference|light)|(?:-webkit-)?min-device-pixel-ratio:[01]|color")


@lru_cache(maxsize=1024)
def screens_for(queries: str) -> int:
    if not queries.strip():
        return BOTH
    options = re.split(r",|\bor\b", queries[:_MAX_QUERY].lower())
    return sum(
        screen for screen, size in SCREENS.items() if any(_holds(each, *size) for each in options)
    )


def _holds(query: str, width: int, height: int) -> bool:
    words = set(_FEATURE.sub(" ", query).split())
    holds = words <= {"only", "not", "and", "all", "screen"} and all(
        _has("".join(feature.split()), width, height) for feature in _FEATURE.findall(query)
    )
    return holds != ("not" in words)


def _has(feature: str, width: int, height: int) -> bool:
    if feature.startswith("orientation:"):
        return feature.endswith("landscape") == (width > height)
    if bound := _BOUND.fullmatch(feature):
        feature = f"{bound[2]}{'>=' if bound[1] == 'min' else '<='}{bound[3]}"
    terms = re.split(r"([<>]=?)", feature)
    if len(terms) == 1:
        return bool(_USUAL.fullmatch(feature))
    values = [{"width": width, "height": height}.get(term) or _pixels(term) for term in terms[::2]]
    return all(
        _COMPARISONS[sign](left, right)
        for left, sign, right in zip(values, terms[1::2], values[1:], strict=False)
    )


def _pixels(length: str) -> float:
    found = _LENGTH.fullmatch(length)
    if not found:
        return float("nan")  # fails every comparison
    return float(found[1]) * (16 if found[2] in ("em", "rem") else 1)
