import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from auditor import site_fields
from auditor.models import Site
from tests.support.audits import make_site


@pytest.mark.parametrize(
    ("name", "typed", "stored"),
    [
        ("url", " Bakery.example ", "https://bakery.example/"),
        ("country", "uk", "GB"),
        ("country", "Germany", "DE"),
        ("country", "U.S.A.", "US"),
        ("languages", "English; hi, pt_br", ["en", "hi", "pt-BR"]),
        ("languages", "en fr EN", ["en", "fr"]),
        ("languages", ["zh-hant"], ["zh-Hant"]),
        ("keywords", "rye bread,\n wedding  cakes;;", ["rye bread", "wedding cakes"]),
        ("exclude", "/a,b\r\n/shop/*", ["/a,b", "/shop/*"]),
        ("address", "1 Mill Lane\nPuddlewick", "1 Mill Lane Puddlewick"),
        ("thresholds", {"long-alt.characters": 100}, {}),
    ],
)
def test_what_people_type_is_stored_in_one_form(name, typed, stored):
    assert site_fields.clean(name, typed) == stored


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("url", "ftp://bakery.example", "not a web address"),
        ("country", "Narnia", "not a country"),
        ("languages", "en, Elvish", "“Elvish” is not a language"),
        ("phone", "n/a", "not a phone number"),
        ("max_pages", 0, "greater than or equal to 1"),
        ("rate", float("nan"), "requests a second"),
        ("render", "sometimes", "not a valid choice"),
        ("disabled_rules", ["no-such-rule"], "no rule"),
        ("thresholds", {"long-alt.characters": -1}, "above 0"),
        ("keywords", ",".join(map(str, range(501))), "at most 500"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(name, typed, cause):
    with pytest.raises(ValidationError, match=cause):
        site_fields.clean(name, typed)


@given(st.sampled_from(["url", "phone", "address", "country", "languages", "keywords"]), st.text())
def test_any_text_is_refused_or_settles_after_one_cleaning(name, typed):
    try:
        stored = site_fields.clean(name, typed)
    except ValidationError:
        return
    assert site_fields.clean(name, stored) == stored


@pytest.mark.django_db
def test_a_site_is_not_added_again_under_another_spelling():
    make_site("https://www.bakery.example/")

    with pytest.raises(ValidationError, match="already been added"):
        site_fields.assign(Site(), {"url": "http://bakery.example"})
    site_fields.assign(Site(), {"url": "bakery.example/branch/"})
