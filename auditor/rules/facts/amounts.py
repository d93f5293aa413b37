"""Prices and percentages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from auditor.rules.facts.kinds import Locale, Mention, cues, lead_in, tags_in

# Currencies that share a sign share an entry, since "$" alone does not say which dollar.
CURRENCIES = {
    "$": "US$ CA$ AU$ NZ$ A$ C$ R$ $ USD CAD AUD NZD SGD MXN BRL dollars",
    "€": "€ EUR euros euro",
    "£": "£ GBP",
    "¥": "¥ ￥ 円 元 JPY CNY",
    "₹": "₹ Rs. Rs INR",
    "kr": "kr. kr SEK NOK DKK",
    "CHF": "CHF Fr.",
    "zł": "zł PLN",
    "Kč": "Kč CZK",
    "₩": "₩ 원 KRW",
    "₽": "₽ руб RUB",
    "₺": "₺",
    "₱": "₱",
    "฿": "฿ THB",
    "₪": "₪ ILS",
    "AED": "AED",
}
CURRENCY_OF = {sign.casefold(): name for name, all in CURRENCIES.items() for sign in all.split()}
SIGN = "|".join(re.escape(sign) for signs in CURRENCIES.values() for sign in signs.split())
NUMBER = r"(?:\d{1,3}(?:[.,'’]\d{2,3}){0,3}[.,'’]\d{3}|\d{1,9})(?:[.,]\d\d?)?"
SIGN_FIRST = re.compile(
    rf"(?<![a-z])(?P<sign>{SIGN}) ?(?P<number>{NUMBER})(?![\d%])(?: (?P<cents>\d\d)(?![\w%.,:/]))?",
    re.IGNORECASE,
)
SIGN_LAST = re.compile(
    rf"(?<![\d.,])(?P<number>\d{{1,3}}(?: \d{{3}}){{1,3}}(?:,\d\d)?|{NUMBER})(?:[.,]-)?"
    rf" ?(?P<sign>{SIGN})(?![a-z])(?P<cents>\d\d(?!\d))?",
    re.IGNORECASE,
)
MULTIPLE = re.compile(
    r"(?:k|m|bn| ?[mb]illion| ?lakh| ?crore)\b", re.IGNORECASE
)  # "$10k" is no price
PERCENTAGE = re.compile(r"(?<![\d.,])(\d{1,3}(?:[.,]\d\d?)?) ?(?:[%％]|per ?cent)", re.IGNORECASE)
WORD_AHEAD = re.compile(r"[^\w\n]{0,2}[^\W\d]")

CLOSING = r"\W{0,3}$"
BEFORE = {
    "former": cues(
        r"was reg(?:ular(?:ly)?)?(?:_price)? rrp msrp normally usually originally worth "
        r"instead_of valued_at statt antes avant au_lieu_de",
        after=CLOSING,
    ),
    "saving": cues(r"save(?:_up_to)? spare?n? ahorra économisez", after=CLOSING),
    "minimum": cues(r"over above spend(?:ing)? min(?:imum)?(?:_(?:order|spend))?", after=CLOSING),
    "lowest": cues(r"from start(?:s|ing)_at ab desde dès à_partir_de vanaf", after=CLOSING),
    "highest": cues(r"up_to under bis_zu hasta jusqu.à fino_al?", after=CLOSING),
    "bundle": cues(r"(?:\d|two|three)_(?:for|für|pour|por)", after=CLOSING),
    "fee": cues(r"deposit shipping delivery postage", after=r"(?:\s\w{2,6})?" + CLOSING),
}
OPENING = r"^\s{0,2}"
PER = OPENING + r"(?:/|per|an?)\s?"
AFTER = {
    "former": cues(r"value", before=OPENING),
    "saving": cues(
        r"off discount savings? rabatt korting de_(?:descuento|réduction|remise|desconto) dto "
        r"di_sconto オフ 引",
        before=OPENING,
    ),
    "minimum": cues(r"or_more minimum", before=OPENING),
    "fee": cues(r"deposit shipping delivery", before=OPENING),
    "a head": cues(r"pp per_(?:person|head|guest)", before=OPENING),
    "with tax": cues(r"in[ck]l?\.?_(?:vat|tax|gst|mwst) ttc", before=OPENING),
    "before tax": cues(r"(?:exc?l?\.?|plus|\+|zzgl\.?)_(?:vat|tax|gst|mwst) ht", before=OPENING),
    "hourly": cues(r"h hr hour", before=PER),
    "daily": cues(r"day night", before=PER),
    "weekly": cues(r"wk week", before=PER),
    "monthly": cues(r"mo month", before=PER),
    "yearly": cues(r"yr year annum", before=PER),
}
OFFER = cues(
    r"sale offers? off save deals? discounts? coupons? vouchers? promo\w* specials? valid free "
    r"clearance angebot\w* rabatt\w* aktion gültig soldes offres? ofertas? rebajas descuento "
    r"sconto saldi korting セール 割引"
)


@dataclass(frozen=True, slots=True)
class Amount:
    readings: frozenset[Decimal]
    unit: str  # a key of CURRENCIES, or "%"

    def comparable(self, other: "Amount") -> bool:
        return self.unit == other.unit

    def agrees(self, other: "Amount") -> bool:
        return not self.readings.isdisjoint(other.readings)


def parse_price(number: str, sign: str, cents: str | None = None) -> Amount | None:
    from price_parser.parser import parse_number

    plain = re.sub(r"['’\s]", "", number)
    amount = parse_number(plain) if re.fullmatch(r"[\d.,]{1,20}", plain) else None
    if amount is None or sign.casefold() not in CURRENCY_OF:
        return None
    if cents:  # small raised cents, or the next number on the line
        readings = {amount, amount + Decimal(cents) / 100, amount * 100 + Decimal(cents)}
    elif amount % 1:
        readings = {amount, amount * 100}  # a reading can lose the point: $9⁹⁹ becomes $999
    else:
        readings = {amount}
    return Amount(frozenset(readings), CURRENCY_OF[sign.casefold()])


def find_prices(text: str, locale: Locale) -> Iterator[Mention]:
    leading, trailing = list(SIGN_FIRST.finditer(text)), list(SIGN_LAST.finditer(text))
    # In "2 € 5 €" and "No 2 €5" a sign stands between numbers; the text's habit settles it.
    for match in trailing + leading if len(trailing) > len(leading) else leading + trailing:
        if MULTIPLE.match(text, match.end("number")):
            continue
        if price := parse_price(match["number"], match["sign"], match["cents"]):
            yield Mention(*match.span(), price, _tags(text, match))


def find_percentages(text: str, locale: Locale) -> Iterator[Mention]:
    is_offer = OFFER.search(text) is not None
    for match in PERCENTAGE.finditer(text):
        share = Decimal(match[1].replace(",", "."))
        tags = _tags(text, match)
        # In "Summer sale 40%" no word follows to say what else it is a share of.
        stands_alone = is_offer and not WORD_AHEAD.match(text, match.end())
        if share < 100 and (stands_alone or text.endswith(("-", "−"), 0, match.start())):
            tags |= {"saving"}
        yield Mention(*match.span(), Amount(frozenset({share}), "%"), tags)


def _tags(text: str, match: re.Match[str]) -> frozenset[str]:
    after = text[match.end() : match.end() + 20]
    return tags_in(lead_in(text, match.start()), BEFORE) | tags_in(after, AFTER)
