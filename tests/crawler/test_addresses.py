import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.addresses import host_and_port, page_address, resolve, start_address


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" Example.COM ", "https://example.com/"),
        ("www.example.com/shop?utm_source=card#top", "https://www.example.com/shop"),
        ("http://example.com:80/a b", "http://example.com/a%20b"),
        ("bücher.example", "https://xn--bcher-kva.example/"),
        ("localhost:8000", "http://localhost:8000/"),
        ("[::1]:8000/x", "http://[::1]:8000/x"),
    ],
)
def test_a_typed_address_is_completed(typed, meant):
    assert start_address(typed) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "empty"),
        ("htp://example.com", "must start with http"),
        ("file:///page.html", "must start with http"),
        ("http//example.com", "host name is not valid"),
        ("example..com", "host name is not valid"),
        ("example,com", "host name is not valid"),
        ("my shop", "host or port is not valid"),
        ("example.com:99999", "host or port is not valid"),
        ("https://ann:hunter2@example.com", "basic auth"),
        ("https://ann:hunter2@exa mple.com", "not valid"),
    ],
)
def test_a_mistyped_address_gets_its_cause_and_no_password(typed, cause):
    with pytest.raises(ValueError, match=cause) as error:
        start_address(typed)

    assert "hunter2" not in str(error.value)


@given(st.text() | st.text("htps:/@.[]1a%?#\\ \n"))
def test_anything_typed_gives_a_settled_address_or_one_line(typed):
    try:
        address = start_address(typed)
    except ValueError as error:
        assert "\n" not in str(error)
    else:
        assert start_address(address) == address
        assert host_and_port(address)[0]


def test_only_tracking_parameters_are_dropped():
    url = "https://a.example/%7eann/%c3%a9?utm_medium=x&page_id=7&gclid=1&ref=menu"

    assert page_address(url) == "https://a.example/~ann/%C3%A9?page_id=7&ref=menu"


@given(st.text("ab/.?&=%27eE#;@:"))
def test_a_page_has_one_spelling(reference):
    if url := resolve(reference, "https://a.example/shop/"):
        assert page_address(page_address(url)) == page_address(url)


def test_a_link_loses_its_login_and_fragment_and_other_schemes_lead_nowhere():
    base = "https://a.example/"

    assert resolve("//ann:pw@b.example/x@y#z", base) == "https://b.example/x@y"
    assert [resolve(link, base) for link in ("file:///x", "ftp://b/", "http://[")] == [None] * 3
