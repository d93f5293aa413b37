from pathlib import Path

from auditor.rules.catalogue import RULES
from auditor.rules.reference import reference


def test_the_rule_reference_is_current():
    written = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")

    assert written == reference(), "run: python -m auditor.rules.reference > docs/rules.md"


def test_rules_are_named_for_their_modules_and_thresholds_for_their_rules():
    for rule in RULES.values():
        assert rule.check.__module__.endswith("." + rule.id.replace("-", "_"))
        assert all(threshold.key.startswith(f"{rule.id}.") for threshold in rule.thresholds)
