import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from auditor.rules.matching import Copy, Wording, carried
from auditor.rules.matching.elsewhere import PAGES_TRIED, SiteCopy
from spotting.results import Paragraph
from tests.rules.builders import BLACK_ON_WHITE, line, reading

FILLER = "Our ovens are lit before dawn and the first loaves come out while the town sleeps."


def paragraph(*texts):
    lines = tuple(line(text, top=20 + 45 * row) for row, text in enumerate(texts))
    return replace(reading(), paragraphs=(Paragraph("\n".join(texts), lines[0].vertices, lines),))


def on_page(image, *blocks):
    return Wording(image).whole.left_by_page(Copy("\n".join((FILLER, *blocks, FILLER))))


@pytest.mark.parametrize(
    ("shown", "written"),
    [
        ("CRÈME BRÛLÉE", "creme brulee"),
        ("STRASSE", "Straße"),
        ("Frühstück", "Fruehstueck"),
        ("FRUEHSTUECK", "Frühstück"),
        ("Öl", "Oel"),
        ("Men's month!", "MEN’S MONTH"),
        ("Gluten-free", "gluten free"),
        ("E-mail us", "email us"),
        ("Totalrevenue", "Total revenue"),
        ("Hair cuts", "haircuts"),
        ("M A G A Z I N E", "magazine"),
        ("Cakes & pastries", "a pastry and a cake"),
        ("Shopping", "shop"),
        ("Colour", "color"),
        ("Sa1e", "Sale"),
        ("CLUTEN", "gluten"),
        ("Iunch rnenu", "lunch menu"),
        ("2O% 0FF", "20% off"),
        ("SAVE20", "save 20"),
        ("9,90 €", "€9.90"),
        ("$1,200.00", "$1200"),
        ("50¢", "$0.50"),
        ("Mon-Fri 9am-5:30pm", "Monday to Friday, 09:00 am to 17:30 pm"),
        ("Until 17:00", "until 5pm"),
        ("3 courses", "three courses"),
        ("(555) 010-0199", "+1 555 010 0199"),
        ("+44 20 7946 0958", "020 7946 0958"),
        ("020 7946 0958", "+44 (0)20 7946 0958"),
        ("555.010.0199", "5550100199"),
        ("春のセール開催中", "ただいま、春のセール開催中です。"),
        ("全场５折", "本周全场5折"),
        ("ลดราคาพิเศษ", "วันนี้ลดราคาพิเศษทุกเมนู"),
        ("ताज़ा मिठाई", "रोज़ ताज़ा मिठाई"),
        ("Свежая выпечка", "свежей выпечки"),
    ],
)
def test_the_same_words_written_another_way_are_carried(shown, written):
    assert Wording(reading(shown)).missing_from(written).is_closed
    assert on_page(reading(shown), written).is_closed


@pytest.mark.parametrize(
    ("shown", "written"),
    [
        ("20% off every cake and loaf this week", "30% off every cake and loaf this week"),
        ("Lunch special $9.90", "Lunch special $90.9"),
        ("Lunch special $9.90", "Lunch special $19.90"),
        ("Lunch special $15", "Lunch special $150"),
        ("Call the bakery on 555 010 0199", "Call the bakery on 555 010 0198"),
        ("Call the bakery on 555 010 0199", "Call the bakery on 556 010 0199"),
        ("Celebrating 25 years baking proper bread", "Celebrating 30 years baking proper bread"),
        ("全场5折", "全场8折"),
        ("Monday", "Sunday"),
        ("Lunch", "punch"),
        ("Art", "party"),
        ("Ticket prices", "specially priced tickets"),
        ("春のセール", "営業時間のご案内"),
    ],
)
def test_other_words_and_other_numbers_are_not_carried(shown, written):
    assert not Wording(reading(shown)).missing_from(written).is_closed
    assert not on_page(reading(shown), written).is_closed


@given(st.integers(1, 99_999), st.integers(1, 99_999))
def test_a_price_matches_only_itself(shown, written):
    image = reading(f"Whole cakes from ${shown / 100:.2f}")
    gap = Wording(image).missing_from(f"Whole cakes from {written / 100:.2f} $".replace(".", ","))

    assert gap.is_closed == (shown == written)


@given(st.text(min_size=1).filter(str.split), st.text())
def test_any_text_gets_one_answer_for_each_word(shown, written):
    assert len(carried(reading(shown), written)) == len(shown.split())


@given(st.lists(st.from_regex(r"[a-zéß]{2,9}|[1-9][0-9]{0,3}", fullmatch=True), min_size=1))
def test_a_transcript_carries_every_word(words):
    text = " ".join(words)

    assert all(carried(reading(text), text.upper()))


def test_a_word_hyphenated_over_two_lines_is_carried():
    assert all(carried(paragraph("Belgian choco-", "late tarts"), "Belgian chocolate tarts"))


def test_words_scattered_over_a_page_do_not_state_a_line():
    image = reading("Wedding cake tasting")

    assert on_page(image, "Wedding flowers", FILLER, "Cake", FILLER, "Wine tasting").share == 1


def test_a_price_must_stand_by_its_own_dish():
    row = paragraph("Onion soup", "$6.50")

    assert on_page(row, "Onion soup", "$6.50").is_closed
    assert not on_page(row, "Onion soup", "$7.50", FILLER, "Apple tart", "$6.50").is_closed


def test_a_repeated_word_is_looked_for_once(monkeypatch):
    searches = []
    search = Copy.places_of
    monkeypatch.setattr(Copy, "places_of", lambda *both: searches.append(1) or search(*both))

    assert on_page(reading("1 x " * 150), "1 x " * 5000).is_closed
    assert len(searches) == 2


def test_a_headline_outweighs_the_small_print():
    small = line("Terms apply see store", appearance=replace(BLACK_ON_WHITE, prominence=0.1))
    wording = Wording(reading("Summer sale", small))

    assert wording.missing_from("Summer sale").is_closed
    assert not wording.missing_from("Terms apply, see store").is_closed


def test_stray_marks_are_not_wording():
    assert not Wording(reading("C", "0", "III", line("xkcv", confidence=0.4))).phrases


def test_each_word_is_told_apart_for_the_dashboard():
    image = reading("Summer sale – 40%", "Ends Friday")

    assert carried(image, "Summer sale") == [True, True, True, False, False, False]


def test_the_page_that_states_the_words_is_found():
    wording = Wording(reading("Wedding cake tasting"))
    pages = [(f"/{n}", f"{FILLER}\nCake") for n in range(200)] + [
        ("/weddings", "Wedding cake tasting")
    ]

    assert SiteCopy(pages, [wording]).find(wording.whole).page == "/weddings"


def test_a_search_of_the_site_tries_few_pages_and_admits_it(monkeypatch):
    wording = Wording(reading("Wedding cake tasting"))
    pages = [(f"/{n}", f"Wedding\n{FILLER}\nCake\n{FILLER}\nTasting") for n in range(500)]
    tried = []
    monkeypatch.setattr(
        "auditor.rules.matching.elsewhere.Copy", lambda t: tried.append(t) or Copy(t)
    )

    found = SiteCopy(pages, [wording]).find(wording.whole)

    assert (found.page, found.certain, len(tried)) == (None, False, PAGES_TRIED)
