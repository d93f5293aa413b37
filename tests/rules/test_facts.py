from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.rules.facts.finder import facts_shown, find_facts
from auditor.rules.facts.kinds import Kind, Locale
from auditor.rules.facts.structured import structured_facts
from tests.rules.builders import reading

ANYWHERE, US, UK = Locale(), Locale("US", "en"), Locale("GB", "en")
GERMANY, FRANCE = Locale("DE", "de"), Locale("FR", "fr")


def only(text, locale=ANYWHERE):
    (fact,) = find_facts(text, locale)
    return fact


@pytest.mark.parametrize(
    ("text", "locale", "kind", "written"),
    [
        ("Ring (555) 010-0199 today", ANYWHERE, Kind.PHONE, "(555) 010-0199"),
        ("555-010-0199 24/7", ANYWHERE, Kind.PHONE, "555-010-0199"),
        ("Call 555-0117", ANYWHERE, Kind.PHONE, "555-0117"),
        ("Call to order\n555-0117", ANYWHERE, Kind.PHONE, "555-0117"),
        ("We are on 020 7946 0018.", ANYWHERE, Kind.PHONE, "020 7946 0018"),
        ("01.99.00.12.34", FRANCE, Kind.PHONE, "01.99.00.12.34"),
        ("Bookings 98765 43210", Locale("IN"), Kind.PHONE, "98765 43210"),
        ("1-800-FLOWERS", US, Kind.PHONE, "1-800-FLOWERS"),
        ("Cake 9,90 €", GERMANY, Kind.PRICE, "9,90 €"),
        ("Sofa $1,299.00", US, Kind.PRICE, "$1,299.00"),
        ("ランチ1,200円", Locale("JP", "ja"), Kind.PRICE, "1,200円"),
        ("20% off", ANYWHERE, Kind.PERCENTAGE, "20%"),
        ("Ends June 3rd, 2026", ANYWHERE, Kind.DATE, "June 3rd, 2026"),
        ("bis 3. März 2026", GERMANY, Kind.DATE, "3. März 2026"),
        ("2026年6月3日まで", Locale("JP", "ja"), Kind.DATE, "2026年6月3日"),
        ("Open Mon-Fri 9am - 5:30pm", ANYWHERE, Kind.HOURS, "Mon-Fri 9am - 5:30pm"),
        ("Mo-Fr 9-18 Uhr", GERMANY, Kind.HOURS, "Mo-Fr 9-18 Uhr"),
        ("USE COUPON CODE: SAVE20", ANYWHERE, Kind.CODE, "SAVE20"),
        ("Write to hello@bakery.example.", ANYWHERE, Kind.EMAIL, "hello@bakery.example"),
        ("Find us at 12 Mill Lane, Leeds", UK, Kind.ADDRESS, "12 Mill Lane"),
        ("Hauptstraße 14", GERMANY, Kind.ADDRESS, "Hauptstraße 14"),
    ],
)
def test_a_fact_is_found_as_written(text, locale, kind, written):
    fact = only(text, locale)

    assert (fact.kind, fact.text) == (kind, written)


@pytest.mark.parametrize(
    "text",
    [
        "Award winner 2019-2020",
        "ISBN 978 0141 439518",
        "Serves 4-6",
        "1/2 price",
        "10 MINUTE DRIVE",
        "Zip code 94596",
        "NO CODE NEEDED",
        "logo@2x.png",
        "1 200 000 customers",
        "Sizes 36 38 40 42",
    ],
)
def test_other_numbers_are_not_facts(text):
    assert find_facts(text, US) == ()


@pytest.mark.parametrize(
    ("one", "other", "locale"),
    [
        ("(555) 010-0199", "+1 555 010 0199", ANYWHERE),
        ("020 7946 0018", "+44 (0)20 7946 0018", ANYWHERE),
        ("Call 010-0199", "(555) 010-0199", US),
        ("1-800-FLOWERS", "1-800-356-9377", ANYWHERE),
        ("9,90 €", "€9.90", ANYWHERE),
        ("$999", "$9.99", US),
        ("$9 99", "$9.99", US),
        ("1.299,00 €", "1 299 €", GERMANY),
        ("03/06/2026", "3 June", US),
        ("Sat 9-5", "Saturdays 09:00 to 17:00", UK),
        ("code SAVE2O", "code SAVE20", ANYWHERE),
        ("12 N. Mill St", "12 Mill Street", US),
    ],
)
def test_two_ways_of_writing_one_fact_agree(one, other, locale):
    assert only(one, locale).agrees(only(other, locale))


def test_day_and_month_follow_the_country_and_stay_open_without_one():
    readings = [only("03/06/2026", locale).value.readings for locale in (US, UK, ANYWHERE)]

    assert readings == [((3, 6),), ((6, 3),), ((3, 6), (6, 3))]


def test_a_letter_read_for_a_digit_is_mended_but_not_trusted():
    (fact,) = facts_shown(reading("Call 555-O1O-0199"), US)

    assert fact.text == "555-010-0199"
    assert fact.confidence < 0.9


def test_structured_data_of_any_shape_is_survived():
    assert structured_facts(['{"price":' * 100_000], US, frozenset(Kind)) == []
    odd = '{"telephone": {"a": null}, "price": ["free", "Infinity", 1e99], "priceCurrency": "USD"}'
    assert structured_facts([odd], US, frozenset(Kind)) == []


@given(
    st.dates(date(2000, 1, 1), date(2099, 1, 1)),
    st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y-%m-%d", "%d/%m/%Y", "%d.%m.%y"]),
)
def test_any_date_is_read_back(day, form):
    value = only(f"Ends {day:{form}}", UK).value

    assert (value.year, value.readings) == (day.year, ((day.month, day.day),))


@given(st.integers(1, 10**8))
def test_any_price_is_read_back_in_either_convention(cents):
    amount = Decimal(cents) / 100
    english = f"{amount:,.2f}"
    german = english.translate(str.maketrans(",.", ".,"))

    assert amount in only(f"€{english}").value.readings
    assert amount in only(f"{german} €", GERMANY).value.readings


PIECES = [
    "Mon",
    "June",
    "İ",
    "ſat",
    "ends",
    "code ",
    "call",
    "am",
    "St",
    "@",
    "a.de",
    "²",
    "٣",
    *"0123 -/.:,$€%+()\n",
]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join),
    st.sampled_from([ANYWHERE, US, GERMANY, Locale("ZZ", "x y")]),
)
def test_facts_in_any_text_are_in_order_and_do_not_overlap(text, locale):
    position = 0
    for fact in find_facts(text, locale):
        assert fact.start >= position
        position = fact.start + len(fact.text)
    assert position <= len(text)
