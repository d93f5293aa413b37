import pytest

from auditor.rules.evidence import ImageFile, RuleSettings
from auditor.rules.recheck import Recheck
from tests.rules.builders import IMAGE, file, findings, page, site, use

READ = {IMAGE: file("Summer sale")}


def could_check(rule, now, was_rendered=False, **site_fields):
    task = findings(site(page(use())))[0].task
    return Recheck(site(now, **site_fields), now).could_check(rule, task, was_rendered=was_rendered)


def test_a_read_image_or_a_removed_one_settles_a_finding():
    assert could_check("text-not-in-alt", page(use("Summer sale")), files=READ)
    assert could_check("text-not-in-alt", page())


def test_an_unread_image_settles_findings_on_its_markup_alone():
    assert could_check("missing-name", page(use("Sale")))
    for rule in ("text-not-in-alt", "oversized-file", "broken-image", "not-indexable"):
        assert not could_check(rule, page(use("Sale")), files={IMAGE: ImageFile()})


@pytest.mark.parametrize(
    "change",
    [{"reduced_reading": True}, {"settings": RuleSettings(frozenset({"text-not-in-alt"}))}],
)
def test_reduced_reading_or_a_rule_turned_off_fixes_nothing(change):
    assert not could_check("text-not-in-alt", page(use("Sale")), files=READ, **change)


def test_what_only_a_browser_sees_is_not_fixed_by_a_crawl_without_one():
    assert not could_check("missing-name", page(), was_rendered=True)
    assert not could_check("missing-name", page(shortfall="Rendering failed."))
    assert not could_check("wrong-size", page(use("Sale")), files=READ)
    assert not could_check("not-indexable", page(use("Sale", has_src=False)), files=READ)
    assert could_check("missing-name", page(rendered_copy=""), was_rendered=True)
