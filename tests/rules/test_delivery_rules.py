import pytest

from auditor.rules.checks import (
    broken_image,
    generic_filename,
    missing_dimensions,
    not_indexable,
    oversized_file,
    wrong_size,
)
from auditor.rules.evidence import ImageFile
from auditor.rules.findings import Outcome
from crawler.records import Delivery, Placement
from tests.rules.builders import SITE, file, is_raised, page, reading, use, verdict

BACKGROUND = use(placement=Placement.BACKGROUND, role="", markup="<div>")


def test_a_missing_file_is_broken_and_a_blocked_one_is_not():
    missing = verdict(broken_image.RULE, use("Shop"), ImageFile(broken="The server answered 404."))

    assert missing.message == "The image “banner.png” does not load. The server answered 404."
    assert not is_raised(verdict(broken_image.RULE, use("Shop"), ImageFile()))


@pytest.mark.parametrize(
    ("image", "served", "on", "cause"),
    [
        (BACKGROUND, file("Summer sale"), {}, "only a CSS background"),
        (use("Shop"), file(delivery=Delivery(barred_to_google=True)), {}, "robots.txt"),
        (use("Shop"), file(delivery=Delivery(robots=("noindex",))), {}, "X-Robots-Tag"),
        (use("Shop"), file(), {"robots": ("noimageindex",)}, "noimageindex"),
        (use("Shop", has_src=False), file(), {"rendered_copy": ""}, "no src"),
        (use("Shop"), file(reading=reading(format="tiff")), {}, "TIFF"),
    ],
)
def test_what_keeps_an_image_out_of_search_is_named(image, served, on, cause):
    assert cause in verdict(not_indexable.RULE, image, served, on=on).message


def test_decoration_lazy_loading_and_a_background_shown_elsewhere_are_not_raised():
    elsewhere = [page(use("Summer sale"), path="/offers")]

    assert not is_raised(verdict(not_indexable.RULE, BACKGROUND, file()))
    assert not is_raised(verdict(not_indexable.RULE, use("Shop", has_src=False), file()))
    assert not is_raised(verdict(not_indexable.RULE, BACKGROUND, file("Sale"), others=elsewhere))


def test_a_large_file_is_raised_only_where_it_loads_with_the_page():
    large = file(size=300 * 1024)

    assert "300 KB" in verdict(oversized_file.RULE, use("Shop"), large).message
    assert not is_raised(verdict(oversized_file.RULE, use(placement=Placement.LINK), large))


@pytest.mark.parametrize(
    ("fields", "outcome"),
    [
        ({"desktop_size": (100, 50)}, Outcome.FAILED),
        ({"declared_size": (100, 50)}, Outcome.REVIEW),
        ({"desktop_size": (400, 200)}, Outcome.PASSED),
        ({"desktop_size": (100, 50), "phone_size": (360, 180)}, Outcome.PASSED),
        ({"desktop_size": (0, 0)}, Outcome.INAPPLICABLE),
        ({"desktop_size": (100, 50), "variants": ("small.png",)}, Outcome.INAPPLICABLE),
    ],
)
def test_an_800_pixel_file_is_weighed_against_its_displayed_size(fields, outcome):
    assert verdict(wrong_size.RULE, use("Shop", **fields), file(size=90_000)).outcome is outcome


def test_missing_dimensions_are_offered_ready_to_copy():
    result = verdict(missing_dimensions.RULE, use("Shop", has_dimensions=False), file())

    assert result.proposal == 'width="800" height="400"'


@pytest.mark.parametrize(
    ("name", "generic"),
    [
        ("IMG_2041-300x200.jpg", True),
        ("Screen%20Shot%202024-01-02%20at%209.15.00%20AM.png", True),
        ("photo-of-rye-loaf.jpg", False),
        ("img_2041-rye-loaf.jpg", False),
    ],
)
def test_a_cameras_file_name_is_noted(name, generic):
    assert is_raised(verdict(generic_filename.RULE, use("Loaf", url=f"{SITE}/{name}"))) is generic
