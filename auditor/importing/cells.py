"""What a cell means, after what spreadsheets and people do to it."""

import re
import unicodedata
from contextlib import suppress

import phonenumbers

from auditor.importing.countries import country_code
from auditor.importing.sheets import Cell

LONGEST_CELL = 32_767  # as in Excel

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_KEPT_AS_TEXT = re.compile(r"""^="(.*)"$|^'([=+0-9@-].*)$""", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_NOTHING = re.compile(r"[\W_]*|#?n/a", re.IGNORECASE)
_PLACEHOLDERS = {"na", "n.a.", "nan", "none", "null", "tba", "tbc", "tbd", "unknown"}
_FORMULA_ERROR = re.compile(r"#(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR)!|#NAME\?")
_ADDRESS = re.compile(r"\S*(?:\w\.\w|://|\w:\d)\S*")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+?\d+", re.IGNORECASE)
_AS_TEXT = "Format the column as text, and type it again."


def about(name: str, message: str) -> str:
    return f"{'URL' if name == 'url' else name.capitalize()}: {message}"


def value_of(name: str, cell: Cell) -> str:
    """The text for that field, or "" for none. Raises ValueError with the cause."""
    if cell.problem:
        raise ValueError(cell.problem)
    if len(cell.text) > LONGEST_CELL:
        raise ValueError(f"The cell is over {LONGEST_CELL:,} characters long.")
    if _CONTROL.search(cell.text):
        raise ValueError("The cell holds a control character. Type it again.")
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", cell.text)).strip()
    text = _KEPT_AS_TEXT.sub(r"\1\2", text)
    if _FORMULA_ERROR.fullmatch(text):
        raise ValueError(f"The cell holds the spreadsheet's error {text}")
    if _NOTHING.fullmatch(text) or _is_placeholder(name, text.casefold()):
        text = ""
    if name == "url":
        return _address(text, cell.link)
    if name in ("phone", "country", "languages", "schedule"):
        text = unicodedata.normalize("NFKC", text).rstrip(".")
    if name == "country" and text:
        return country_code(text) or text
    if name == "address":
        return ", ".join(filter(None, (line.strip(" ,") for line in text.splitlines())))
    return _phone(text, is_number=cell.is_number) if name == "phone" else text


def restored_phone(digits: str, country: str) -> str | None:
    """A number cell has lost its leading 0 or +. The country's numbering plan says which."""
    for spelling in (digits, f"0{digits}", f"+{digits}") if country else ():
        with suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(spelling, country, keep_raw_input=True)
            if not phonenumbers.is_valid_number(number):
                continue
            if number.country_code_source != phonenumbers.CountryCodeSource.FROM_DEFAULT_COUNTRY:
                return f"+{digits}"
            national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
            return phonenumbers.normalize_digits_only(national)
    return None


def same_phone(one: str, other: str) -> bool:
    kinds = phonenumbers.MatchType
    return phonenumbers.is_number_match(one, other) in (kinds.EXACT_MATCH, kinds.NSN_MATCH) or (
        phonenumbers.normalize_digits_only(one).lstrip("0") == other
    )


def _is_placeholder(name: str, word: str) -> bool:
    """A client can be called anything, NA is also Namibia, and "none" ends a schedule."""
    is_meant = name == "client" or (name, word) in (("country", "na"), ("schedule", "none"))
    return word in _PLACEHOLDERS and not is_meant


def _address(text: str, link: str) -> str:
    # The text comes first, since a cell keeps its old link when it is typed over.
    if _ADDRESS.fullmatch(text):
        return text.strip("<>").rstrip(".,;")
    if link.lower().startswith(("http://", "https://")):
        return link
    if text:
        raise ValueError(f"“{text[:60]}” is not one web address, such as example.com.")
    return ""


def _phone(text: str, *, is_number: bool) -> str:
    if _ROUNDED.fullmatch(text):
        raise ValueError(f"The spreadsheet has rounded it to {text}. {_AS_TEXT}")
    if re.fullmatch(r"-\d+", text) or (is_number and not text.isdecimal()):
        raise ValueError(f"The spreadsheet has worked it out as a sum, {text}. {_AS_TEXT}")
    return re.sub(r"^(\d{6,})[.,]0$", r"\1", text)
