import pytest

from crawler.records import Placement
from tests.rules.builders import SITE, findings, page, site, use


@pytest.mark.parametrize(
    ("cms", "image", "place"),
    [
        ("wordpress", use(markup='<img class="wp-image-7">'), "Library does not reach"),
        ("wordpress", use(markup='<img class="wp-post-image">'), "Media > Library"),
        ("wordpress", use(url=f"{SITE}/wp-content/themes/mill/logo.png"), "theme's template"),
        ("wordpress", use(hints=("elementor", "widget")), "Elementor"),
        ("wordpress", use(landmark="contentinfo"), "footer"),
        ("shopify", use(url=f"{SITE}/cdn/shop/products/mug.jpg"), "Products"),
        ("shopify", use(url=f"{SITE}/cdn/shop/files/hero.jpg"), "Content > Files"),
        ("shopify", use(url=f"{SITE}/cdn/shop/t/3/assets/badge.png"), "Edit code"),
        ("", use(), "the alt attribute"),
        ("", use(placement=Placement.ROLE_IMG), "aria-label"),
    ],
)
def test_a_finding_says_where_its_alt_text_is_edited(cms, image, place):
    (found,) = findings(site(page(image, cms=cms)), "missing-name")

    assert place in found.where
