"""The languages that the default recogniser cannot spell, and what can read each."""

from collections.abc import Iterable
from typing import NamedTuple


class Script(NamedTuple):
    letters: str  # a character class, for what tells it from the default recogniser's letters
    recogniser: str | None  # the prefix of PaddlePaddle's repository
    packs: dict[str, str]  # Tesseract's, by language
    # For a script that the default recogniser misreads with confidence: a pattern for the result.
    disguise: str = ""


def _script(letters: str, recogniser: str | None, packs: str, disguise: str = "") -> Script:
    return Script(letters, recogniser, dict(pair.split(":") for pair in packs.split()), disguise)


def _only(look_alikes: str) -> str:
    return rf"^[\W\d]*[{look_alikes}]{{3}}[{look_alikes}\W\d]*$"


SCRIPTS = (
    _script("\u0900-\u097f", "devanagari", "hi:hin mr:mar ne:nep sa:san"),
    _script("\u0b80-\u0bff", "ta", "ta:tam"),
    _script("\u0c00-\u0c7f", "te", "te:tel"),
    _script("\u0600-\u06ff", "arabic", "ar:ara fa:fas ur:urd ps:pus sd:snd ug:uig"),
    _script(
        "\u0400-\u052f",
        "cyrillic",
        "ru:rus uk:ukr be:bel bg:bul sr:srp mk:mkd kk:kaz ky:kir mn:mon tg:tgk tt:tat",
        _only("ABCEHIKMOPTXYabceimnopruxy"),
    ),
    _script("\uac00-\ud7a3", "korean", "ko:kor"),
    _script("\u0e00-\u0e7f", "th", "th:tha"),
    _script("\u0370-\u03ff", "el", "el:ell", _only("ABEHIKMNOPTXYZ")),
    _script("\u0980-\u09ff", None, "bn:ben as:asm"),
    _script("\u0a80-\u0aff", None, "gu:guj"),
    _script("\u0a00-\u0a7f", None, "pa:pan"),
    _script("\u0b00-\u0b7f", None, "or:ori"),
    _script("\u0c80-\u0cff", None, "kn:kan"),
    _script("\u0d00-\u0d7f", None, "ml:mal"),
    _script("\u0d80-\u0dff", None, "si:sin"),
    _script("\u0590-\u05ff", None, "he:heb iw:heb yi:yid"),
    _script("\u0530-\u058f", None, "hy:hye"),
    _script("\u10a0-\u10ff", None, "ka:kat"),
    _script("\u1200-\u137f", None, "am:amh ti:tir"),
    _script("\u1780-\u17ff", None, "km:khm"),
    _script("\u0e80-\u0eff", None, "lo:lao"),
    _script("\u1000-\u109f", None, "my:mya"),
    _script("\u1ea0-\u1ef9À-ÖÙ-öù-ư", None, "vi:vie", r"[^\W\d]"),
)


def needs_of(languages: Iterable[str]) -> list[tuple[Script, str]]:
    """The script and Tesseract pack of each of these, from tags like "hi", "sr-RS" or "hin"."""
    tags = (language.strip().lower().replace("_", "-").split("-") for language in languages)
    codes = {tag[0] for tag in tags if "latn" not in tag or tag[0] == "vi"}
    return [
        (script, pack)
        for script in SCRIPTS
        for code, pack in script.packs.items()
        if code in codes or pack in codes
    ]
