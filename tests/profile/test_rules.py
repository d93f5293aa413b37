"""The four profile rules, and the table beside them."""

import pytest
from msgspec.structs import replace

from auditor.rules.evidence import Business, Role, RuleSettings
from auditor.rules.profile.engine import judge_profile
from auditor.rules.profile.photos import Entry
from crawler.profile.records import Listing, Origin
from spotting.results import Traits
from tests.rules.builders import file, line, page, reading, site

LISTING = Listing(
    name="Alder Bakery",
    phones=("+1 212 555 0142",),
    address="12 Mill Lane, Springfield",
    hours=("Mon-Fri 09:00-17:00", "Sat 10:00-14:00"),
    website="https://www.alderbakery.com/",
    services=("Cake tasting: 12.50 USD", "Wedding cakes"),
    country="US",
)
HOME = page(copy="Alder Bakery\nCall (212) 555-0142\n12 Mill Lane")
BREADS = page(path="/bread", copy="Sourdough loaf\n$6.50\nRye bread\n$5.00\nSeeded baguette\n$3.20")
CAKES = page(path="/cakes", copy="Lemon tart $4.00\nCarrot cake $4.50\nCake tasting")
MENU = (
    *("Sourdough loaf $6.50", "Rye bread $5.00", "Seeded baguette $3.20"),
    *("Lemon tart $4.00", "Carrot cake $4.50"),
)


def entry(*lines, role=Role.GRAPHIC, confidence=0.99, image=None, **fields):
    image = image or file(*lines, role=role, confidence=confidence)
    return Entry(task=f"task {lines}", file=image, url=f"profile://{lines}", **fields)


def judged(*entries, listing=LISTING, pages=(HOME, BREADS, CAKES), others=(), **fields):
    evidence = site(*pages, **{"business": Business(country="US")} | fields)
    return judge_profile(evidence, [(listing, list(entries)), *((other, []) for other in others)])


def raised(rule, *entries, **options):
    return [one for one in judged(*entries, **options).findings if one.rule == f"profile-{rule}"]


def outcomes(rule, *entries, **options):
    return [one.outcome for one in raised(rule, *entries, **options)]


@pytest.mark.parametrize(
    ("lines", "quotes"),
    [
        (["Call us on (212) 555-0117"], ["555-0117", "the listing", "555 0142"]),
        (["Opening hours", "Mon-Fri 8am-4pm"], ["8am-4pm", "Mon-Fri 09:00-17:00"]),
        (["Find us at", "40 Mill Lane"], ["40 Mill Lane", "12 Mill Lane"]),
        (["Sourdough loaf $5.50", "Rye bread $5.00"], ["$5.50", "the site", "$6.50"]),
        (["Cake tasting $9.00"], ["$9.00", "the listing", "12.50 USD"]),
        (["Order at www.alder-bakery-ny.net"], ["alder-bakery-ny.net", "alderbakery.com"]),
    ],
)
def test_the_owners_artwork_fails_when_it_contradicts_the_listing_or_the_site(lines, quotes):
    [finding] = raised("fact-conflict", entry(*lines))

    assert finding.outcome == "failed"
    assert [quote for quote in quotes if quote not in finding.message] == []


@pytest.mark.parametrize(
    "lines",
    [
        ["Call 212.555.0142", "12 Mill Ln"],
        ["Opening hours", "Monday to Friday 9am - 5pm", "Saturday 10am - 2pm"],
        ["Christmas opening hours", "Mon-Fri 8am-1pm"],
        ["Baking class", "Saturday 3pm-5pm"],
        MENU,
        ["www.alderbakery.com", "facebook.com/alderbakery", "Site by pixelmill.com"],
        ["alderbakery.corn", "alder@gmail.com"],
    ],
)
def test_the_same_facts_in_another_form_are_no_conflict(lines):
    assert raised("fact-conflict", entry(*lines)) == []


@pytest.mark.parametrize(
    "doubt",
    [
        {"role": Role.SCENE},
        {"role": None, "category": "EXTERIOR"},
        {"origin": Origin.CUSTOMER},
        {"confidence": 0.8},
    ],
)
def test_a_neighbours_number_in_a_street_photo_is_never_an_accusation(doubt):
    sign = entry("Oak Dry Cleaners", "Call us on (212) 555-0190", **doubt)

    assert {one.outcome for one in judged(sign).findings} == {"review"}


@pytest.mark.parametrize(
    ("name", "outcome"), [("Oak Dry Cleaners", "review"), ("Alder Bakery", "failed")]
)
def test_crisp_words_on_a_photo_fail_only_under_the_businesss_own_name(name, outcome):
    on_a_photo = Traits(flat_share=0.3, palette_share=0.3)
    image = file(reading=reading(name, "Call us on (212) 555-0190", traits=on_a_photo))

    assert outcomes("fact-conflict", entry(image=image)) == [outcome]


def test_a_street_sign_is_said_to_be_perhaps_someone_elses_and_nothing_more():
    sign = entry("Oak Cleaners", "Shirts $2.00", "Call (212) 555-0190", role=Role.SCENE)

    [finding] = judged(sign).findings

    assert (finding.severity, "another business's sign" in finding.message) == ("low", True)


def test_without_a_listing_the_photo_is_held_against_the_site():
    [finding] = raised("fact-conflict", entry("Call (212) 555-0117"), listing=Listing())

    assert (finding.outcome, "the site gives" in finding.message) == ("failed", True)


def test_a_second_line_or_another_branch_that_the_site_gives_is_no_conflict():
    orders = page(path="/orders", copy="Wholesale orders: (212) 555-0117")
    card = entry("Call (212) 555-0117")

    assert raised("fact-conflict", card, pages=[HOME, orders]) == []
    assert raised("fact-conflict", card, pages=[orders], others=[Listing()]) == []
    assert outcomes("fact-conflict", card, pages=[orders]) == ["review"]


def test_a_branchs_own_number_is_not_held_against_head_offices():
    branch = replace(LISTING, phones=("(212) 555-0117",))

    assert not raised(
        "fact-conflict", entry("Call (212) 555-0117"), listing=branch, others=[LISTING]
    )


def test_a_reduced_reading_fails_nothing():
    card = entry("Call (212) 555-0117")

    assert outcomes("fact-conflict", card, reduced_reading=True) == ["review"]


def test_a_menu_spread_over_several_pages_is_stated():
    assert raised("text-not-on-site", entry(*MENU, role=Role.DOCUMENT)) == []


def test_a_dish_at_another_price_or_a_business_card_is_not_left_unstated():
    dearer = entry("Sourdough loaf $7.50", *MENU[1:], role=Role.DOCUMENT)
    card = entry("Alder Bakery", "Call us on (212) 555-0117", "40 Oak Street", "www.alder.com")

    assert raised("text-not-on-site", dearer, card) == []


@pytest.mark.parametrize(
    ("lines", "quote"),
    [
        ([*MENU, "Pistachio croissant $4.80"], "Pistachio croissant"),
        (["20% off all pies", "every Tuesday"], "20% off all pies"),
        (
            ["Our services", "Office catering", "Vegan platters", "Bread subscriptions"],
            "Vegan platters",
        ),
    ],
)
def test_a_dish_an_offer_or_services_that_no_page_states_are_quoted(lines, quote):
    [finding] = raised("text-not-on-site", entry(*lines))

    assert (finding.outcome, quote in finding.message) == ("failed", True)
    assert "Sourdough" not in finding.message


def test_a_greeting_is_no_service_and_a_bare_list_is_only_for_review():
    thanks = entry("THANK YOU", "TO ALL OUR CUSTOMERS", "FOR TEN GREAT YEARS")
    slogan = entry("Baked with love", "Order online")

    assert raised("text-not-on-site", thanks, slogan) == []
    assert outcomes("text-not-on-site", entry("Anna", "Marco", "Priya")) == ["review"]


def test_nowhere_is_not_claimed_of_a_site_that_was_read_in_part():
    [finding] = raised("text-not-on-site", entry("20% off all pies"), whole_site=False)

    assert (finding.outcome, "No page" in finding.message) == ("review", False)


def test_much_added_text_is_only_ever_for_review():
    large = [line("FRESH EVERY DAY", height=100)]
    generous = RuleSettings(thresholds={"profile-overlay.percent": 40})

    assert outcomes("overlay", entry(*large)) == ["review"]
    assert not raised("overlay", entry("Fresh"), entry(*large, role=Role.SCENE))
    assert not raised("overlay", entry(*large, category="LOGO"))
    assert not raised("overlay", entry(*large), settings=generous)


@pytest.mark.parametrize(
    ("size", "picture", "fault"),
    [
        (20_000, {"format": "heic"}, "HEIC format"),
        (9_000, {}, "under 10 KB"),
        (6_000_000, {}, "over 5 MB"),
        (20_000, {"height": 249}, "800 × 249 pixels"),
    ],
)
def test_an_original_is_held_to_googles_requirements_and_a_copy_is_not(size, picture, fault):
    image = file(size=size, reading=reading(**picture))

    [finding] = raised("photo-spec", entry(image=image))

    assert fault in finding.message
    assert not raised("photo-spec", entry(image=image, is_original=False, stated_size=(900, 720)))
    assert not raised("photo-spec", entry(image=image, is_original=False))


def test_a_small_original_is_raised_by_the_size_that_google_states():
    assert outcomes("photo-spec", entry(is_original=False, stated_size=(200, 900))) == ["failed"]


def test_the_table_sets_listing_site_and_photos_side_by_side():
    cards = entry("Alder Bakery", "Call (212) 555-0117"), entry("Call 212-555-0142", "12 Mill Lane")

    [rows] = judged(*cards).comparisons

    cells = {
        row.label: [
            [(value.text, value.differs) for value in cell] for cell in (row.site, row.photos)
        ]
        for row in rows
    }
    assert cells == {
        "Name": [[("Alder Bakery", False)], [("Alder Bakery", False)]],
        "Phone": [[("(212) 555-0142", False)], [("(212) 555-0117", True), ("212-555-0142", False)]],
        "Address": [[("12 Mill Lane", False)], [("12 Mill Lane", False)]],
        "Hours": [[], []],
    }


def test_keywords_and_services_that_only_photos_show_are_listed():
    board = entry("Wedding cakes", "Gluten free", "Rye bread", "Cake tasting")
    business = Business(keywords=("gluten free", "rye bread", "bagels"))

    [unsaid] = judged(board, business=business).unsaid

    assert [(one.text, one.kind) for one in unsaid] == [
        ("gluten free", "Tracked keyword"),
        ("Wedding cakes", "Listed service"),
    ]
