"""Promotion codes and e-mail addresses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from auditor.rules.facts.kinds import Locale, Mention

LOOK_ALIKES = str.maketrans("oqdilszbg", "000115286", "-_. ")
CODE = re.compile(
    r"(?i:(?<!zip )(?<!post )(?<!postal )(?<!area )(?<!qr )(?<!dress )(?<!product )(?<!sort )"
    r"\b(?:(?:promo|coupon|rabatt|gutschein|kortings)?code|coupon|c[oó]digo|codice|cup[oó][nm]))"
    r"(?P<mark>:?\s{0,2}[\"“'‘]?)(?<![A-Za-z])(?P<code>[A-Z\d][A-Z\d\-]{2,18}[A-Z\d])(?![\w%])"
)
NOT_CODES = re.compile(r"CODE|WITH|WHEN|BELOW|HERE|ONLY|VALID|NEEDED|REQUIRED|ONLINE|EXPIRES|\d+")
EMAIL = re.compile(r"(?<![\w.+\-])([\w.+\-]{1,64})@((?:[a-z\d\-]{1,63}\.){1,4}[a-z]{2,24})\b", re.I)
FILE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")  # as in logo@2x.png


def as_seen(text: str) -> str:
    """Characters that a reading confuses become one."""
    return text.lower().replace("rn", "m").translate(LOOK_ALIKES)


@dataclass(frozen=True, slots=True)
class Code:
    code: str

    def comparable(self, other: "Code") -> bool:
        return True

    def agrees(self, other: "Code") -> bool:
        return as_seen(self.code) == as_seen(other.code)


@dataclass(frozen=True, slots=True)
class Email:
    mailbox: str
    domain: str

    def comparable(self, other: "Email") -> bool:
        return True

    def agrees(self, other: "Email") -> bool:
        """A reading that drops a space joins the word before to the mailbox."""
        short, long = sorted((as_seen(self.mailbox), as_seen(other.mailbox)), key=len)
        return long.endswith(short) and as_seen(self.domain) == as_seen(other.domain)


def find_codes(text: str, locale: Locale) -> Iterator[Mention]:
    position = 0
    while match := CODE.search(text, position):
        position = match.start("code")  # in "COUPON CODE X1" the second word is a cue too
        if not NOT_CODES.fullmatch(match["code"]):
            yield Mention(*match.span("code"), Code(match["code"]))


def find_emails(text: str, locale: Locale) -> Iterator[Mention]:
    for match in EMAIL.finditer(text) if "@" in text else ():
        if not match[0].lower().endswith(FILE_ENDINGS):
            yield Mention(*match.span(), Email(match[1].lower(), match[2].lower()))
