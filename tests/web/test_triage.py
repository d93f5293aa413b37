"""Deciding on findings, and what follows from it."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from auditor.models import Audit, Track
from auditor.pipeline import triage
from tests.rules.builders import SITE
from tests.support.audits import make_site
from tests.support.people import person
from tests.web.agency import audit_with

pytestmark = pytest.mark.django_db

RULE = "text-not-in-alt"


@pytest.fixture
def audit():
    return audit_with(make_site(), 3, sound=1)


@pytest.fixture
def staff(audit, client):
    staff = person("staff", audit.site.client, name="Sam")
    client.force_login(staff)
    return staff


def first(audit):
    return audit.findings.filter(rule=RULE, file__url__endswith="-0.png")


def post(client, audit, action, findings=(), **fields):
    data = {"action": action, "finding": [finding.pk for finding in findings], **fields}
    return client.post(reverse("triage", args=[audit.pk]), data)


def listed(client, audit, **filters):
    tasks = client.get(reverse("findings", args=[audit.pk]), filters).context["tasks"]
    return [finding.pk for task in tasks for finding in task["findings"]]


def figures(audit):
    names = ("high_count", "medium_count", "low_count", "review_count", "accessibility")
    return Audit.objects.values_list(*names).get(pk=audit.pk)


def test_the_findings_on_one_image_are_one_task_and_the_worst_comes_first(client, audit, staff):
    tasks = client.get(reverse("findings", args=[audit.pk])).context["tasks"]

    assert [len({finding.file_id for finding in task["findings"]}) for task in tasks] == [1, 1, 1]
    assert sum(len(task["findings"]) for task in tasks) == audit.findings.count() > 3
    for ranked in ([task["findings"][0] for task in tasks], tasks[0]["findings"]):
        assert [one.rank for one in ranked] == sorted((one.rank for one in ranked), reverse=True)


def test_paging_shows_each_finding_once(client, audit, staff, monkeypatch):
    whole = listed(client, audit)
    monkeypatch.setattr("auditor.views.findings.TASKS_A_PAGE", 2)

    assert listed(client, audit) + listed(client, audit, page=2) == whole


def test_each_filter_narrows_the_list(client, audit, staff):
    one, other = first(audit).get(), audit.findings.exclude(rule=RULE).first()
    post(client, audit, "accept", [one])
    post(client, audit, "assign", [one], assignee=staff.pk)
    post(client, audit, "note", [one], text="Ask the printer")
    post(client, audit, "dismiss", [other], text="Not a fault")
    rest = set(audit.findings.values_list("pk", flat=True)) - {one.pk, other.pk}
    audit.refresh_from_db()

    for filters in (
        {"decision": "accepted"},
        {"assignee": "me"},
        {"assignee": staff.pk},
        {"q": "printer"},
        {"rule": RULE, "url": f"{SITE}/0"},
        {"rule": RULE, "q": "AISLE0"},
    ):
        assert listed(client, audit, **filters) == [one.pk], filters
    assert listed(client, audit, decision="dismissed") == [other.pk]
    assert set(listed(client, audit, decision="undecided")) == rest
    assert set(listed(client, audit, assignee="nobody")) == rest
    assert len(listed(client, audit, severity="high")) == audit.high_count
    assert len(listed(client, audit, outcome="review")) == audit.review_count


def test_fixed_findings_are_listed_only_when_asked_for(client, audit, staff):
    later = audit_with(audit.site, 2, sound=2, words="Summer sale 40% off")
    fixed = later.findings.filter(status="fixed")

    assert fixed and not set(listed(client, later)) & {finding.pk for finding in fixed}
    assert len(listed(client, later, status="fixed", url=f"{SITE}/2")) == len(fixed)
    assert b"no longer finds it" in client.get(reverse("finding", args=[fixed[0].pk])).content


def test_counts_and_scores_follow_a_dismissal_and_its_undoing(client, audit, staff):
    before = figures(audit)

    post(client, audit, "dismiss", all_matching="on", text="Seasonal")
    assert figures(audit) == (0, 0, 0, 0, 100)

    post(client, audit, "undo")
    assert figures(audit) == before
    assert not Track.objects.exclude(decision="", reason="", decided_by=None)


def test_a_bulk_action_keeps_to_its_filters(client, audit, staff):
    post(client, audit, "accept", all_matching="on", filters=f"rule={RULE}&page=2")
    mistyped = post(client, audit, "accept", all_matching="on", filters="rule=no-such-rule")

    accepted = audit.findings.filter(track__decision="accepted")
    assert [finding.rule for finding in accepted] == [RULE] * 3
    assert mistyped.status_code == 422


def test_decisions_last_until_the_words_of_a_dismissed_image_change(audit, staff):
    triage.dismiss(audit, first(audit), staff, "Decoration")
    triage.assign(audit, first(audit), staff, staff.pk)

    unchanged = first(audit_with(audit.site, 3, sound=1)).get()
    reworded = first(audit_with(audit.site, 3, sound=1, words="Winter sale 50% off")).get()

    assert unchanged.dismissed
    assert not reworded.dismissed
    assert reworded.track.assignee == staff


def test_a_dismissal_reaches_the_same_finding_in_earlier_audits(audit, staff):
    later = audit_with(audit.site, 3, sound=1)

    triage.dismiss(later, later.findings.all(), staff, "Decoration")

    assert first(audit).get().dismissed
    assert figures(audit) == figures(later)
    with pytest.raises(triage.TriageError, match="current audit"):
        triage.reopen(audit, first(audit), staff)


def test_undoing_leaves_what_a_colleague_has_done_since(audit, staff):
    colleague, findings = person(), audit.findings.filter(rule=RULE)
    triage.accept(audit, findings, staff)
    triage.dismiss(audit, first(audit), colleague, "Decoration")
    triage.note(audit, findings, colleague, "Seen")

    said = triage.undo(audit, staff)

    assert said == "Undone: Accepted 3 findings. Left as changed since: 1."
    assert sorted(findings.values_list("track__decision", "track__note")) == [
        ("", "Seen"),
        ("", "Seen"),
        ("dismissed", "Seen"),
    ]


def test_undoing_does_not_bring_back_someone_who_has_left(audit, staff):
    leaver = person()
    triage.assign(audit, first(audit), staff, leaver.pk)
    triage.assign(audit, first(audit), staff, staff.pk)
    leaver.delete()

    triage.undo(audit, staff)

    assert first(audit).get().track.assignee is None


@pytest.mark.parametrize(
    ("action", "fields", "cause"),
    [
        ("dismiss", {"text": "  "}, "Give a reason"),
        ("note", {"text": "x" * 2001}, "2,000 characters"),
        ("assign", {"assignee": 10**30}, "does not work on this client"),
        ("accept", {"finding": ["one"]}, "not understood"),
        ("accept", {"finding": []}, "No finding was chosen"),
        ("undo", {}, "nothing to undo"),
    ],
)
def test_a_refused_decision_says_why(client, audit, staff, action, fields, cause):
    response = post(client, audit, action, first(audit), **fields)

    assert response.status_code == 422
    assert cause in response.text
    assert not audit.triage_steps.exists()


def test_another_clients_findings_and_staff_cannot_be_named(client, audit, staff):
    other = audit_with(make_site("https://other.example/"), 1, sound=0)
    outsider = person("staff", other.site.client)

    assert post(client, audit, "accept", other.findings.all()).status_code == 422
    assert post(client, audit, "assign", first(audit), assignee=outsider.pk).status_code == 422
    assert not Track.objects.exclude(decision="", assignee=None)


def test_a_viewer_sees_no_note_assignee_or_dismissed_finding(client, audit, staff):
    hidden, shown = first(audit).get(), audit.findings.exclude(rule=RULE).first()
    triage.note(audit, audit.findings.all(), staff, "Late payer")
    triage.assign(audit, audit.findings.all(), staff, staff.pk)
    triage.dismiss(audit, first(audit), staff, "Too dear")
    client.force_login(person("viewer", audit.site.client))
    link = reverse("finding", args=[hidden.pk])

    for address in (
        reverse("findings", args=[audit.pk]) + "?decision=any",
        reverse("finding", args=[shown.pk]),
        reverse("image", args=[hidden.file_id]),
    ):
        text = client.get(address).text
        assert "Findings" in text
        assert not [word for word in ("Late payer", "Too dear", "Sam", link) if word in text]
    assert listed(client, audit, q="payer") == []
    assert client.get(link).status_code == 404


def test_neither_a_longer_list_nor_a_larger_decision_takes_more_queries(client, staff):
    counts = []
    for number, banners in enumerate((2, 14)):
        audit = audit_with(make_site(f"https://{number}.example/"), banners, sound=0)
        staff.clients.add(audit.site.client)
        with CaptureQueriesContext(connection) as queries:
            post(client, audit, "assign", all_matching="on", assignee=staff.pk)
            post(client, audit, "dismiss", all_matching="on", text="Seasonal")
            assert len(listed(client, audit, decision="dismissed")) >= banners
            client.get(reverse("gallery", args=[audit.pk]))
            client.get(reverse("search", args=[audit.site.client_id]), {"q": "sale"})
        counts.append(len(queries))

    assert counts[0] == counts[1]
