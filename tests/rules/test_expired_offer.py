import pytest

from auditor.rules.checks.expired_offer import RULE
from auditor.rules.evidence import Business, Role
from auditor.rules.findings import Outcome
from tests.rules.builders import file, is_raised, use, verdict


def on_15_june_2026(text, country="", language="en", **rest):
    shown = file(*text.split("\n"), **rest)
    return verdict(
        RULE, use(""), shown, on={"language": language}, business=Business(country=country)
    )


@pytest.mark.parametrize(
    "text",
    [
        "Offer ends 31 May 2026",
        "Valid until\nSunday, June 14th, 2026",
        "Expires 12/31/25",
        "Expires 03/04/2026",
        "Sale June 1-7, 2026",
        "Sale 1 - 7 June 2026",
        "Sale 28 May to 7 June 2026",
        "Valid through March 2026",
    ],
)
def test_an_end_date_in_the_past_fails(text):
    assert on_15_june_2026(text).outcome is Outcome.FAILED


@pytest.mark.parametrize(
    "text",
    [
        "Offer ends 15 June 2026",
        "Offer ends June 30",
        "Valid through June 2026",
        "Sale from 1 May 2026",
        "Sale 1 May 2026 - 30 June 2026",
        "Established 3 March 1998",
        "Conference 1-3 May 2024",
        "Mayor until 12 May 1945",
        "Early price until 1 June 2026\nOffer ends 1 July 2026",
    ],
)
def test_a_running_offer_or_a_date_in_history_is_not_raised(text):
    assert not is_raised(on_15_june_2026(text))


def test_an_end_date_without_a_year_is_put_up_for_review():
    result = on_15_june_2026("Offer ends May 31")

    assert result.outcome is Outcome.REVIEW
    assert "“May 31”, with no year" in result.message


def test_the_country_settles_day_and_month():
    outcomes = [on_15_june_2026("Ends 03/07/2026", country).outcome for country in ("US", "GB", "")]

    assert outcomes == [Outcome.FAILED, Outcome.PASSED, Outcome.REVIEW]


def test_the_pages_language_is_understood():
    assert on_15_june_2026("Gültig bis 31. März 2026", language="de").outcome is Outcome.FAILED


def test_a_date_on_a_photographed_poster_never_fails():
    assert on_15_june_2026("Sale ends 31 May 2026", role=Role.SCENE).outcome is Outcome.REVIEW
