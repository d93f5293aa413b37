from benchmarks.act import CLAIMED, run
from benchmarks.readings import Readings


def test_the_w3c_cases_of_the_five_claimed_rules_are_all_right(
    shared_data, models_folder, monkeypatch
):
    monkeypatch.setenv("ALTSPOT_MODELS", str(models_folder))

    cases = list(run(shared_data / "act", CLAIMED, Readings()))

    assert len(cases) == 71
    assert [case.page for case in cases if not case.is_right] == []
