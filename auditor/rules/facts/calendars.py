"""The names of months and weekdays, and the order of day and month, from Unicode's CLDR."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from auditor.rules.facts.kinds import Locale

if TYPE_CHECKING:
    import babel

UNTIL = r"(?:[-–—~〜]|to|till?|until|thru|through|bis|au?|à|al|as|às|hasta|t/m|tot|alle)"


class Names(NamedTuple):
    numbers: Mapping[str, int]  # by lower-case name
    pattern: str


@cache
def months(language: str) -> Names:
    return _names((one.months for one in _with_english(language)), {"sept": 9})


@cache
def weekdays(language: str) -> Names:
    """Monday is 0."""
    informal = {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
    return _names((one.days for one in _with_english(language)), informal)


@cache
def day_comes_first(locale: Locale) -> bool | None:
    """None where it cannot be told: English with no country, or a country that uses both."""
    if locale.country == "CA" or (not locale.country and locale.language in ("", "en")):
        return None
    known = _known(f"und_{locale.country}" if locale.country else locale.language)
    if known is None:
        return None
    pattern = known.date_formats["short"].pattern
    return None if pattern.startswith("y") else pattern.index("d") < pattern.index("M")


def _known(identifier: str) -> "babel.Locale | None":
    import babel

    try:
        return babel.Locale.parse(identifier)
    except (ValueError, babel.UnknownLocaleError):
        return None


def _with_english(language: str) -> list["babel.Locale"]:
    return [one for one in (_known("en"), _known(language)) if one is not None]


def _names(tables: Iterable[Mapping], extra: Mapping[str, int]) -> Names:
    numbers = dict(extra)
    for table in tables:
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in table[context][width].items():
                    if not name[0].isdigit():
                        numbers[name.lower().rstrip(".")] = number
    longest_first = sorted(numbers, key=len, reverse=True)
    return Names(numbers, "|".join(map(re.escape, longest_first)))
