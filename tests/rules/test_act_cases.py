import pytest

from auditor.rules.engine import judge
from auditor.rules.findings import Severity
from benchmarks.act import CLAIMED, run
from benchmarks.evidence import gather
from benchmarks.readings import Readings


@pytest.fixture
def readings(models_folder, monkeypatch):
    monkeypatch.setenv("ALTSPOT_MODELS", str(models_folder))
    return Readings()


def test_the_w3c_cases_of_the_five_claimed_rules_are_all_right(shared_data, readings):
    cases = list(run(shared_data / "act", CLAIMED, readings, render="never"))

    assert len(cases) == 71
    assert [case.page for case in cases if not case.is_right] == []


def test_the_w3c_demo_has_its_wrong_phone_number_raised_and_nothing_high_once_repaired(
    shared_data, readings
):
    def found_on(*pages):
        return judge(
            gather(shared_data / "sites" / "wai-bad", readings, only=pages, render="never").evidence
        ).findings

    conflicts = [one for one in found_on("before/home.html") if one.rule == "fact-conflict"]
    repaired = found_on(*(f"after/{name}.html" for name in ("home", "news", "tickets", "survey")))

    assert ["“1234 56789”" in one.message for one in conflicts] == [True]
    assert [one.message for one in repaired if one.severity is Severity.HIGH] == []
