"""Addresses of one upload, and srcset."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.extraction.addresses import Candidate, parse_srcset
from crawler.extraction.assets import asset_of, shared_asset

WORDPRESS = "https://a.test/wp-content/uploads/2026/05"
SHOPIFY = "https://a.test/cdn/shop/files"
WIX = "https://static.wixstatic.com/media/ab_12~mv2.jpg/v1"
CLOUDINARY = "https://res.cloudinary.com/shop/image/upload"
NEXT = "https://a.test/_next/image?url="


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"{WORDPRESS}/sale.jpg", f"{WORDPRESS}/sale-1024x341.jpg"),
        (f"{WORDPRESS}/sale-scaled.jpg", f"{WORDPRESS}/sale-768x256.jpg.webp"),
        (f"{WORDPRESS}/sale-600x400.jpg", f"{WORDPRESS}/sale-370x247.jpg"),
        (f"{WORDPRESS}/sale.jpg", f"https://i0.wp.com/{WORDPRESS[8:]}/sale.jpg?w=640&ssl=1"),
        (f"{SHOPIFY}/sale.jpg?v=1&width=300", f"{SHOPIFY}/sale_1024x1024@2x.jpg?v=2"),
        (f"{WIX}/fill/w_300,h_100,al_c/a.jpg", f"{WIX}/fill/w_980,h_327,al_c,q_85/a.webp"),
        (f"{NEXT}%2Fsale.png&w=640&q=75", "https://a.test/sale.png"),
        (f"{CLOUDINARY}/w_400,c_scale/q_auto/v17/sale.jpg", f"{CLOUDINARY}/sale.jpg"),
        ("https://a.test/cdn-cgi/image/width=80,format=auto/a.png", "https://a.test/a.png"),
        ("https://a.test/a.png?ver=6.4", "https://a.test/a.png?1712345678"),
    ],
)
def test_resized_addresses_are_one_image(one, other):
    assert asset_of(one) == asset_of(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"{WORDPRESS}/sale.jpg", f"{WORDPRESS}/sale-150x150.jpg"),
        (f"{WORDPRESS}/sale-600x400.jpg", f"{WORDPRESS}/sale-400x600.jpg"),
        (f"{WORDPRESS}/sale-1.jpg", f"{WORDPRESS}/sale-2.jpg"),
        ("https://a.test/ads/sale-728x90.png", "https://a.test/ads/sale-300x250.png"),
        (f"{SHOPIFY}/sale.jpg", f"{SHOPIFY}/sale_200x200_crop_center.jpg"),
        (f"{SHOPIFY}/sale.jpg", f"{SHOPIFY}/sale.jpg?width=200&height=200&crop=center"),
        (f"{WIX}/fill/w_300,h_100/a.jpg", f"{WIX}/fill/w_300,h_300/a.jpg"),
        (f"{WIX}/crop/x_0,y_0,w_9,h_9/a.jpg", f"{WIX}/crop/x_50,y_0,w_9,h_9/a.jpg"),
        (f"{NEXT}%2Fa.png&w=640", f"{NEXT}%2Fb.png&w=640"),
        (f"{CLOUDINARY}/l_text:Arial_40:20%25/a.jpg", f"{CLOUDINARY}/l_text:Arial_40:30%25/a.jpg"),
        (f"{CLOUDINARY}/w_400,h_400,c_fill/a.jpg", f"{CLOUDINARY}/a.jpg"),
        ("https://a.test/photo.jpg?id=7", "https://a.test/photo.jpg?id=8"),
        ("https://a.test/image.php?v=7", "https://a.test/image.php?v=8"),
        ("https://a.test/badge?q=sale", "https://a.test/badge?q=new"),
        ("https://a.test/banner?w=Summer", "https://a.test/banner?w=Winter"),
    ],
)
def test_other_pictures_and_crops_stay_apart(one, other):
    assert asset_of(one) != asset_of(other)


def test_a_theme_s_size_is_no_crop_when_its_srcset_offers_the_whole_picture():
    whole = f"{WORDPRESS}/sale.jpg"

    assert shared_asset(f"{WORDPRESS}/sale-600x400.jpg", [whole]) == whole


@given(
    st.lists(
        st.tuples(st.from_regex(r"[a-z/][a-z_,/]*[a-z]", fullmatch=True), st.integers(1, 9999))
    ),
    st.sampled_from([",", ", ", " ,\n"]),
)
def test_a_srcset_gives_back_what_was_put_in_it(candidates, separator):
    srcset = separator.join(f"{address} {width}w" for address, width in candidates[:50])

    assert parse_srcset(srcset) == [Candidate(*each) for each in candidates[:50]]


@given(st.sampled_from([WORDPRESS, SHOPIFY, f"{WIX}/fill", CLOUDINARY, NEXT]), st.text())
def test_any_address_has_an_asset(start, rest):
    assert asset_of(f"{start}/{rest}").startswith("http")
