"""A page's copy and head, the text beside its images, consent banners, and limits."""

import cProfile
import pstats

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.extraction import extract
from crawler.extraction.robots import google_directives
from tests.support.rendering import ORIGIN, paths, read

PROSE = "<p>" + "We bake every loaf by hand before dawn. " * 8 + "</p>"
BANNER = "We use cookies to improve your experience. <button>Accept all</button>"


def nearby(html):
    return [use.nearby_text for use in read(html).page.images]


def test_the_head_and_headers_are_recorded():
    page = read(
        """<html lang="fr-CA"><title> Le  pain </title><meta name="description" content="Du pain">
        <noscript><img src="/tr" width="1" height="1"></noscript>
        <meta name="generator" content="WordPress 6.8"><meta name="ROBOTS" content="NoImageIndex">
        <meta name="bingbot" content="noindex"><link rel="canonical" href="/pain">
        <link rel="alternate" hreflang="en" href="/bread"><h2>Un</h2><h1>Deux<br>trois</h1>""",
        headers={"x-robots-tag": "nofollow", "link": '</brot>; rel="alternate"; hreflang="de"'},
    ).page

    assert (page.title, page.description, page.language) == ("Le pain", "Du pain", "fr-CA")
    assert (page.cms, page.canonical) == ("wordpress", f"{ORIGIN}/pain")
    assert page.robots == ("noimageindex", "nofollow")
    assert page.alternates == (("en", f"{ORIGIN}/bread"), ("de", f"{ORIGIN}/brot"))
    assert page.headings == ("Un", "Deux trois")
    assert page.images == ()


def test_directives_for_other_crawlers_do_not_bind_google():
    fields = ["bingbot: noindex, nofollow", "googlebot: noarchive", "max-image-preview: none"]

    assert google_directives(fields) == ("noarchive", "max-image-preview:none")


def test_copy_has_a_line_for_each_block_and_no_code_or_alt_text():
    page = read("""<h1>Sour<b>dough</b></h1><script>var a</script><img src="a.jpg" alt="Loaf">
        <table><tr><td>Rye</td><td>$4</td></tr></table><p><span>$10</span><span>20 min</span>
        <details><summary>Hours</summary>Open daily</details><template>Later</template>""").page

    assert page.copy == "Sourdough\nRye $4\n$10 20 min\nHours\nOpen daily"


@pytest.mark.parametrize(
    ("html", "charset"),
    [
        ("<p>Café €4".encode("cp1252"), "iso-8859-1"),
        ("<meta charset=windows-1252><p>Café €4".encode("cp1252"), None),
        ("<p>Café €4".encode("utf-16"), "utf-8"),
        ("<p>Café €4".encode(), "nonsense"),
    ],
)
def test_text_is_decoded_as_declared(html, charset):
    assert extract(html, f"{ORIGIN}/", charset=charset).page.copy == "Café €4"


def test_text_in_the_next_column_is_beside_a_banner():
    html = f"""<section>{PROSE}</section><section><div class="col"><p><img src="a.jpg"></p></div>
        <div class="col"><h2>Summer sale</h2><p>40% off</p></div></section><section>{PROSE}"""

    assert nearby(html) == ["Summer sale\n40% off"]


def test_each_card_keeps_its_own_text():
    card = '<div class="card {0}"><a href="/"><img src="{0}.jpg"><b>New</b></a><p>{0} {1}</p></div>'

    found = nearby(card.format("Rye", "$4") + card.format("Spelt", "$5"))

    assert found == ["New\nRye $4", "New\nSpelt $5"]


def test_in_a_long_article_only_the_image_s_own_section_is_near():
    html = f'<h2>Rye</h2>{PROSE}<h2>Sale</h2><img src="a.jpg"><p>40% off</p><h2>Spelt</h2>{PROSE}'

    assert nearby(html) == ["Sale\n40% off"]


def test_menus_footers_and_unseen_text_are_not_beside_a_banner():
    html = """<style>.sr { position: absolute; clip: rect(0, 0, 0, 0) }</style><nav>Sale</nav>
        <img src="a.jpg"><p hidden>Sale</p><span class="sr">Sale</span><footer>Sale</footer>"""

    assert nearby(html) == [""]


def test_a_logo_keeps_to_its_header_and_a_banner_there_reaches_the_heading_below():
    html = "<header>{}</header><main><h1>Summer sale</h1></main>"

    assert nearby(html.format('<a href="/"><img src="mark.png"></a>')) == [""]
    assert nearby(html.format('<img src="sale.jpg">')) == ["Summer sale"]


def test_a_waiting_slide_is_beside_its_own_caption():
    slide = '<figure {0}><img src="{1}.jpg"><figcaption>{1}</figcaption></figure>'

    _, waiting = read(slide.format("", "Rye") + slide.format("hidden", "Spelt")).page.images

    assert (waiting.invisible, waiting.caption, waiting.nearby_text) == (True, "Spelt", "Spelt")


def test_text_that_a_background_replaces_is_inside_it_but_not_beside_it():
    (use,) = read('<h1 style="background: url(a.png); text-indent: -9999px">Bakery').page.images

    assert (use.inner_text, use.nearby_text) == ("Bakery", "")


def test_an_image_is_placed_by_landmark_link_and_class_words():
    logo, photo = read("""<body class="wp-custom-logo"><header class="siteLogo"><a href="/">
        <img src="a.png" alt="Bakery" width="90" height="30"></a></header>
        <main><article><header><img src="b.jpg"></header></article></main>""").page.images

    assert (logo.landmark, logo.hints, logo.declared_size) == ("banner", ("site", "logo"), (90, 30))
    assert (logo.control.name, logo.control.href) == ("Bakery", f"{ORIGIN}/")
    assert (photo.landmark, photo.hints, photo.has_dimensions) == ("main", (), False)


@pytest.mark.parametrize(
    "opening",
    ['id="onetrust-consent-sdk"', 'class="cookie-bar"', 'role="dialog"', 'style="position:fixed"'],
)
def test_a_consent_banner_is_no_part_of_the_page(opening):
    found = read(f'{PROSE}<div {opening}><img src="shield.png">{BANNER}</div>')

    assert "cookies" not in found.page.copy
    assert (paths(found.page), found.walled) == ([], False)


def test_a_baker_s_cookie_banner_is_copy():
    page = read('<div class="cookie-banner"><p>Fresh cookies! We accept cards.</p></div>').page

    assert page.copy == "Fresh cookies! We accept cards."


@pytest.mark.parametrize(
    ("html", "walled"),
    [
        (f'<img src="logo.png"><div class="consent">{BANNER}</div>', True),
        (f"<h1>Before you continue</h1><form>{BANNER}</form>", True),
        (f'<img src="menu.jpg"><div class="consent">{BANNER}</div>', False),
        (f'<h1>Contact</h1><p>Call 555-0142.</p><div class="consent">{BANNER}</div>', False),
        (f"<h1>Cookie policy</h1><p>We use cookies if you consent and accept.</p>{PROSE}", False),
    ],
)
def test_a_page_with_nothing_but_a_request_for_consent_is_walled(html, walled):
    assert read(html).walled is walled


def test_an_image_under_a_thousand_levels_is_still_found():
    page = read('<a href="/">' + "<span>" * 1000 + '<img src="a.jpg" alt="Rye">').page

    assert (paths(page), page.images[0].control.name, page.shortfall) == (["/a.jpg"], "Rye", "")


@pytest.mark.parametrize(
    ("unit", "count", "said"),
    [
        ("<div>", 200_000, "nests them too deeply"),
        ("<p><b id={}>", 20_000, "nests them too deeply"),
        ("<br>", 70_000, "60,000 elements"),
        ('<img src="{}.jpg">', 3001, "3,000 images"),
        ("x" * 1000, 10_001, "10 MB"),
    ],
    ids=["deep", "unclosed", "elements", "images", "bytes"],
)
def test_a_page_past_a_limit_keeps_its_start_and_says_so(unit, count, said):
    page = read('<img src="first.jpg">' + "".join(map(unit.format, range(count)))).page

    assert paths(page)[0] == "/first.jpg"
    assert said in page.shortfall


@pytest.mark.parametrize(
    "unit",
    [
        '<img src="{0}.jpg">',
        '<img src="{0}.jpg" aria-labelledby="all"> Loaf {0}',
        '<div class="card"><a href="/{0}"><img src="{0}.jpg"></a><p>Loaf {0}</p></div>',
    ],
)
def test_work_grows_no_faster_than_the_page(unit):
    def calls(count):
        html = '<div id="all">' + "".join(map(unit.format, range(count)))
        with cProfile.Profile() as profile:
            read(html)
        return pstats.Stats(profile).total_calls

    assert calls(1000) < 2.4 * calls(500)


FRAGMENTS = [
    *("<img", "<a href", "<svg", "<use href=#a", "<picture", "<source srcset", "<noscript", "<map"),
    *("<area href", "<label", "<input type=image", "<details", "<object data=a.png", "<style>"),
    *("<template shadowrootmode=open", "<base href=//[", "<table", "<frameset", "</a>", "</style>"),
    *(" id=a", " aria-labelledby=a", " role=img", " src=data:;base64,=", " usemap=#", " style="),
    *("background:url(", "@media (", "@import '", "image-set(", ".a", "&", "{", "}", ";", ":", ")"),
    *(">", ">", ">", '"', "\\", "\0", "é"),
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=60).map("".join))
def test_any_markup_gives_a_record(html):
    found = read(html)

    for use in found.page.images:
        assert use.url is None or use.url.startswith("http") or use.url in found.inline


def test_a_link_to_a_section_is_told_apart_from_a_link_to_its_page():
    (button,) = read('<a href="/#booking"><img src="a.png" alt="Book"></a>').page.images

    assert button.control.href == f"{ORIGIN}/#booking"
