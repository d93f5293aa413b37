"""Countries as lists of clients spell them, beyond the names that a site's settings take."""

import re
from contextlib import suppress
from functools import cache

from babel import Locale, UnknownLocaleError

from auditor.models.searchable import searchable
from auditor.site_fields import countries

_ALSO = {
    "GB": ("UK", "England", "Scotland", "Wales", "Northern Ireland", "Britain"),
    "US": ("United States of America",),
    "NL": ("Holland",),
    "IE": ("Republic of Ireland",),
    "CZ": ("Czech Republic",),
    "TR": ("Turkey",),
    "HK": ("Hong Kong",),
    "MO": ("Macao", "Macau"),
    "CI": ("Ivory Coast",),
    "RU": ("Russian Federation",),
    "KR": ("Republic of Korea",),
    "MM": ("Myanmar",),
}


def country_code(text: str) -> str | None:
    key = _key(text)
    return _english().get(key) or _native().get(key)


@cache
def _english() -> dict[str, str]:
    return {
        _key(spelling): code
        for code, name in countries().items()
        for spelling in (code, name, *_ALSO.get(code, ()))
    }


@cache
def _native() -> dict[str, str]:
    """Each in its main language. This loads a locale a country, so it waits for a miss."""
    codes = {}
    for code in countries():
        with suppress(UnknownLocaleError, KeyError):
            codes[_key(Locale.parse(f"und_{code}").territories[code])] = code
    return codes


def _key(name: str) -> str:
    return searchable(re.sub(r"\b(?:the|and)\b", "", name.casefold()).replace("saint ", "st "))
