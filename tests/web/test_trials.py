"""Trying an image, from the upload to its removal."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from auditor import trials
from auditor.models import Trial
from auditor.models.work import State
from tests.support.audits import banner
from tests.support.people import person
from tests.support.trials import woken  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("woken")]


@pytest.fixture(autouse=True)
def staff(client):
    staff = person("staff")
    client.force_login(staff)
    return staff


def hand_in(client, content, **fields):
    data = {"image": SimpleUploadedFile("offer.png", content), **fields}
    return client.post(reverse("try-image"), data, follow=True)


def test_the_worker_reads_an_image_and_keeps_only_a_preview(client):
    assert "Waiting for a reader" in hand_in(client, banner("Summer sale")).text

    trials.read_trial()
    trials.read_trial()  # a message that came twice

    trial = Trial.objects.get()
    assert (trial.state, trial.attempts, trial.content) == (State.DONE, 1, None)
    assert trial.result().text == "Summer sale"
    assert client.get(reverse("trial-preview", args=[trial.pk])).content[8:12] == b"WEBP"


def test_a_file_that_is_no_image_gets_its_cause(client):
    response = hand_in(client, b"%PDF-1.7 and so on")

    trials.read_trial()

    assert "It could not be read: " in client.get(response.request["PATH_INFO"]).text


def test_an_upload_past_a_limit_is_refused_at_once(client, monkeypatch):
    monkeypatch.setattr(trials, "MOST_MEGABYTES", 1)
    monkeypatch.setattr(trials, "MOST_WAITING", 1)

    assert "Choose an image" in client.post(reverse("try-image")).text
    assert "The file is empty" in hand_in(client, b"").text
    assert "over the limit of 1 MB" in hand_in(client, bytes(1_000_001)).text
    assert "Elvish" in hand_in(client, b"x", languages="Elvish").context["error"]
    hand_in(client, b"x")
    assert "waiting already" in hand_in(client, b"x").text
    assert Trial.objects.count() == 1


def test_the_tick_resends_lost_work_and_gives_up_on_what_keeps_killing_workers(staff, woken):  # noqa: F811
    now = timezone.now()
    lapsed = {"state": State.RUNNING, "lease_until": now - timedelta(seconds=1), "content": b"x"}
    for attempts in (1, trials.MOST_ATTEMPTS):
        staff.trials.create(attempts=attempts, **lapsed)

    trials.tend_trials(now)

    assert [trial.state for trial in staff.trials.order_by("pk")] == [State.WAITING, State.FAILED]
    assert woken == [trials.read_trial]


def test_an_image_is_gone_after_a_day(staff):
    made = staff.trials.create(content=b"x").created_at

    trials.tend_trials(made + timedelta(hours=23))
    assert Trial.objects.exists()
    trials.tend_trials(made + timedelta(hours=25))
    assert not Trial.objects.exists()
