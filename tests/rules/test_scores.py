from types import SimpleNamespace

from auditor.rules.findings import Scores
from auditor.rules.scores import score


def stored(task="a", rule="missing-name", severity="high", outcome="failed", reach=1):
    return SimpleNamespace(task=task, rule=rule, severity=severity, outcome=outcome, reach=reach)


def test_only_a_site_without_findings_scores_100():
    assert score([], 5000) == Scores(100, 100)
    assert score([stored(severity="low", outcome="review")], 5000) == Scores(99, 100)


def test_one_logo_on_every_page_cannot_sink_a_score():
    logo = [stored(rule=rule, reach=50_000) for rule in ("missing-name", "unnamed-link")]

    assert score(logo, 1).accessibility == 76
    assert score(logo, 90).accessibility == 97


def test_the_score_falls_with_the_share_of_images_at_fault():
    def with_faults(count):
        return score([stored(str(n), "broken-image") for n in range(count)], 90).crawlability

    assert [with_faults(count) for count in (10, 45, 90)] == [81, 40, 16]
