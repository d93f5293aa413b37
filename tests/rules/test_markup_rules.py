import pytest

from auditor.rules.checks import (
    junk_alt,
    long_alt,
    missing_name,
    redundant_alt,
    stuffed_alt,
    unnamed_link,
)
from auditor.rules.evidence import ImageFile, RuleSettings
from auditor.rules.findings import Outcome, Severity
from crawler.records import Control, Placement
from tests.rules.builders import SITE, file, findings, is_raised, page, reading, site, use, verdict


def test_an_image_without_alt_fails_and_gets_a_draft():
    result = verdict(missing_name.RULE, use(), file("Fresh bread daily"))

    assert (result.outcome, result.proposal) == (Outcome.FAILED, "Fresh bread daily")
    assert "which says “Fresh bread daily”" in result.message


@pytest.mark.parametrize(
    "image",
    [
        use(""),
        use(hidden=True),
        use(placement=Placement.BACKGROUND, role=""),
        use(placement=Placement.INLINE_SVG, role="", url=None),
    ],
)
def test_decoration_and_hidden_images_are_not_missing_a_name(image):
    assert not is_raised(verdict(missing_name.RULE, image))


def test_a_border_without_alt_is_a_low_finding():
    border = file(reading=reading(width=600, height=4))

    assert verdict(missing_name.RULE, use(), border).severity is Severity.LOW


def test_all_of_a_sites_spacers_make_one_low_note():
    urls = [f"{SITE}/pixel-{number}.gif" for number in range(3)]
    pixels = page(*(use(url=url, has_dimensions=False) for url in urls))

    (note,) = findings(site(pixels, files=dict.fromkeys(urls, ImageFile(spacer=True))))

    assert (note.severity, len(note.places)) == (Severity.LOW, 3)


def test_a_link_needs_a_name_from_somewhere():
    nameless = verdict(unnamed_link.RULE, use("", control=Control("link", "", f"{SITE}/menu")))
    named = verdict(unnamed_link.RULE, use("", control=Control("link", "Menu", text="Menu")))

    assert f"{SITE}/menu" in nameless.message
    assert (nameless.outcome, named.outcome) == (Outcome.FAILED, Outcome.PASSED)


@pytest.mark.parametrize(
    "alt", ["IMG_2041.JPG", "DSC01234", "image", "Slide 3", "{{ product.title }}", "hero-bg-final"]
)
def test_a_file_name_or_placeholder_is_junk(alt):
    image = use(alt, url=f"{SITE}/hero-bg-final-300x200.png")

    assert verdict(junk_alt.RULE, image).outcome is Outcome.FAILED


@pytest.mark.parametrize("alt", ["Paris", "Coca-Cola", "Photo of our shop", "1984", "Node.js logo"])
def test_a_short_true_name_is_not_junk(alt):
    assert not is_raised(verdict(junk_alt.RULE, use(alt, url=f"{SITE}/{alt.lower()}.png")))


def test_a_button_that_shows_the_word_photo_may_be_called_photo():
    assert not is_raised(verdict(junk_alt.RULE, use("Photo"), file("PHOTO")))


@pytest.mark.parametrize(
    ("alt", "outcome"),
    [
        ("bakery, best bakery, bakery near me, cheap cakes", Outcome.FAILED),
        ("bakery leeds best bakery leeds cheap bakery leeds cakes", Outcome.FAILED),
        ("bread, cakes, pastries, coffee, lunch, catering, weddings", Outcome.REVIEW),
        ("Red wine, white wine, rosé wine, and a jug of water", Outcome.PASSED),
        ("Town hall, Leeds, Yorkshire, England", Outcome.PASSED),
    ],
)
def test_a_keyword_list_is_told_from_a_description(alt, outcome):
    assert verdict(stuffed_alt.RULE, use(alt)).outcome is outcome


def test_long_alt_text_passes_when_it_transcribes_the_image_or_the_limit_is_raised():
    words = "Fresh sourdough, rye and spelt loaves baked every morning. " * 2
    relaxed = RuleSettings(thresholds={"long-alt.characters": 150})

    assert is_raised(verdict(long_alt.RULE, use(words), file()))
    assert not is_raised(verdict(long_alt.RULE, use(words), file(words)))
    assert not is_raised(verdict(long_alt.RULE, use(words), file(), settings=relaxed))


def test_alt_text_that_repeats_its_caption_is_raised_unless_a_link_depends_on_it():
    link = Control("link", "Rye loaf")

    assert is_raised(verdict(redundant_alt.RULE, use("Rye loaf", caption="Rye loaf.")))
    assert not is_raised(verdict(redundant_alt.RULE, use("Rye loaf", caption="Baked daily")))
    assert not is_raised(
        verdict(redundant_alt.RULE, use("Rye loaf", caption="Rye loaf", control=link))
    )
