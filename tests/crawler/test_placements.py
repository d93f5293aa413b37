"""Which images a page's HTML and style sheets place."""

import base64

import pytest
import resvg_py

from crawler.records import Placement
from tests.support.rendering import ORIGIN, paths, png, read

PIXEL = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"
LETTERS = '<path d="M0 0h8v20h-8zM20 0h8v20h-8zM40 0h8v20h-8zM60 0h8v20h-8z"/>'


@pytest.mark.parametrize(
    "html",
    [
        f'<img src="{PIXEL}" data-src="offer.jpg">',
        '<img src="placeholder.png" data-lazy-src="offer.jpg" width="1" height="1">',
        f'<img src="{PIXEL}" data-srcset="offer.jpg 1200w, small.jpg 300w">',
        f'<img src="offer.jpg" srcset="{PIXEL}">',
        '<img src="blurred-preview.jpg" data-original="offer.jpg">',
        '<img src="blank.gif" data-our-own-loader="offer.jpg">',
        '<div data-bg="offer.jpg" style="background:url(loading.gif)"></div>',
        '<div data-bg="url(offer.jpg)"></div>',
        f'<img src="{PIXEL}" data-src="offer.jpg"><noscript><img src="offer.jpg"></noscript>',
        f'<img src="{PIXEL}" data-id="7"><noscript><img src="offer.jpg"></noscript>',
        '<noscript><img src="offer.jpg"></noscript>',
        f'<picture><source data-srcset="offer.jpg"><img src="{PIXEL}"></picture>',
    ],
)
def test_a_lazy_image_is_found_once_and_its_placeholder_never(html):
    found = read(html)

    assert paths(found.page) == ["/offer.jpg"]
    assert not found.page.images[0].spacer
    assert not found.inline


def test_an_image_lacks_a_src_only_when_no_script_or_noscript_can_give_it_one():
    lazy = '<img data-src="offer.jpg">'

    assert not read(lazy).page.images[0].has_src
    assert read(f'{lazy}<script src="lazy.js"></script>').page.images[0].has_src
    assert read(f'{lazy}<noscript><img src="offer.jpg"></noscript>').page.images[0].has_src


def test_commas_inside_srcset_addresses_do_not_split_them():
    page = read('<img srcset="/c/w_400,h_200/a.jpg 400w,/c/w_800,h_400/a.jpg 800w">').page

    assert paths(page) == ["/c/w_800,h_400/a.jpg"]
    assert page.images[0].variants == (f"{ORIGIN}/c/w_400,h_200/a.jpg",)


def test_the_smallest_legible_variant_is_read():
    html = '<img src="s.jpg" srcset="huge.jpg 4000w, s.jpg 300w, large.jpg 1200w">'

    assert paths(read(html).page) == ["/large.jpg"]


def test_a_picture_s_formats_are_one_image_and_its_phone_artwork_is_another():
    page = read("""<picture><source media="(max-width: 600px)" srcset="phone.jpg">
        <source type="image/avif" srcset="wide.avif"><img src="wide.jpg" alt="Sale">""").page

    assert paths(page) == ["/wide.jpg", "/phone.jpg"]
    assert page.images[0].variants == (f"{ORIGIN}/wide.avif",)
    assert {use.name for use in page.images} == {"Sale"}


def test_addresses_start_from_the_base_element():
    page = read('<base href="../assets/"><img src=" a b.jpg\n"><a href="x#y">X</a>', "/en/a/").page

    assert paths(page) == ["/en/assets/a%20b.jpg"]
    assert page.links == (f"{ORIGIN}/en/assets/x",)


@pytest.mark.parametrize("src", ["file:///a.png", "javascript:1", "http://[", "", "#"])
def test_an_image_with_no_web_address_is_recorded_without_a_file(src):
    assert paths(read(f'<img src="{src}">').page) == [None]


def test_backgrounds_come_from_sheets_imports_image_sets_and_pseudo_elements():
    sheets = {
        "/css/main.css": """@import url("parts/more.css") screen; /* .a{background:url(no.jpg)} */
            .a { background: #fff url(old.jpg) } div.a { background-image: url(a.jpg) }
            .b::before { content: ""; background: image-set("b1.jpg" 1x, url(b2.jpg) 2x) }
            .unused { background: url(no.jpg) } .a:hover { background: url(no.jpg) }
            @media print { .a { background: url(no.jpg) !important } }
            @media (width <= 40em) { .md\\:c { background: url(phone.jpg) } }
            .d { color: red; & > p { background: linear-gradient(red, blue), url('d;{.jpg') } }""",
        "/css/parts/more.css": '@import "../main.css"; #e { background: url(e.jpg) }',
    }
    html = """<link rel="stylesheet" href="css/main.css"><div class="a"></div><p class="b"></p>
        <div class="md:c"></div><div class="d"><p></p></div><div id="e"></div>
        <div class="a" style="background: none"></div><table background="f.gif"></table>"""

    assert paths(read(html, sheets=sheets).page) == [
        *("/css/a.jpg", "/css/b2.jpg", "/css/phone.jpg", "/css/d;%7B.jpg", "/css/parts/e.jpg"),
        "/f.gif",
    ]


@pytest.mark.parametrize(
    ("css", "hidden"),
    [
        (".slide { display: none }", True),
        (".slide { display: none } .deck .slide { display: flex }", False),
        (".slide { display: none !important } #one { display: block }", True),
        ("@layer base { #one { display: none } } .slide { display: block }", False),
        (".deck { visibility: hidden }", True),
        (".deck { visibility: hidden } img { visibility: visible }", False),
        ("@media (min-width: 768px) { .slide { display: none } }", False),  # phones show it
        (".slide:not(.active) { display: none }", True),
        (".slide:unheard-of { display: none }", False),
    ],
)
def test_style_sheets_decide_whether_an_image_is_hidden(css, hidden):
    html = '<div class="deck"><div class="slide" id="one"><img src="a.jpg">Prices</div></div>'
    page = read(f"<style>{css}</style>{html}").page

    assert (page.images[0].hidden, page.images[0].invisible) == (hidden, hidden)
    assert page.copy == "Prices"  # a closed tab is still copy


def test_pixels_spacers_and_sprites_are_marked_so_as_not_to_be_read():
    page = read("""<style>i { background: url(icons.png) } .b { background-position: -20px 0 }
        </style><img src="/t?id=1" width="1" height="1"><img src="spacer.gif">
        <i></i><i class="b"></i><p style="background: url(hero.jpg) center -50px"></p>""").page

    assert [use.spacer for use in page.images] == [True, True, True, True, False]


def test_a_data_uri_is_decoded():
    found = read(f'<img src="data:image/png;base64,{base64.b64encode(png()).decode()}">')

    assert found.inline == {found.page.images[0].url: png()}


def test_outlined_svg_becomes_a_file_that_can_be_drawn_and_real_text_becomes_copy():
    found = read(f"""<svg hidden><symbol id="word" viewBox="0 0 70 20">{LETTERS}</symbol></svg>
        <svg width="140" height="40" onload="x()"><use xlink:href="#word"/></svg>
        <svg><text>Open daily</text></svg><button><svg width="16" height="16">{LETTERS}</svg> Go""")

    (use,) = found.page.images
    assert LETTERS[:-2] in found.inline[use.url].decode()
    assert resvg_py.svg_to_bytes(svg_string=found.inline[use.url].decode())
    assert found.page.copy == "Open daily\nGo"


def test_a_thumbnail_stands_for_its_own_enlargement_but_not_for_another_picture():
    uploads = "/wp-content/uploads"
    page = read(f"""<a href="{uploads}/a.jpg"><img src="{uploads}/a-300x200.jpg"></a>
        <a href="menu.png">Our menu</a>""").page

    assert [use.placement for use in page.images] == [Placement.IMG, Placement.LINK]
    assert page.images[1].name == "Our menu"
    assert page.links == ()


def test_structured_data_names_its_images_even_by_reference():
    page = read("""<script type="application/ld+json">{"@graph": [
        {"@type": ["Product"], "image": ["/a.jpg", {"@id": "#b"}]},
        {"@type": "ImageObject", "@id": "#b", "contentUrl": "/b.jpg"},
        {"@type": "Organization", "logo": {"url": "/logo.png"}}]}</script>
        <script type="application/ld+json">{broken</script>""").page

    assert paths(page) == ["/a.jpg", "/b.jpg", "/logo.png"]
    assert [use.json_ld_property for use in page.images] == [
        *("Product.image", "Product.image", "Organization.logo")
    ]
    assert len(page.structured_data) == 1
