"""Tried images, without a worker."""

import pytest

from auditor import previews, trials
from auditor.models.work import State
from tests.support.audits import reader_for


@pytest.fixture
def woken(monkeypatch, models_folder):
    """The tasks that were sent for. The test runs them itself, on the real networks."""
    sent = []
    monkeypatch.setattr(trials, "wake", sent.append)
    monkeypatch.setattr(trials, "current_reader", lambda: reader_for(models_folder))
    return sent


def finished_trial(file, owner):
    """As if the owner had handed in this audited file."""
    values = {
        "state": State.DONE,
        "packed_result": file.reading.packed_characters,
        "preview": previews.preview(file.image_id, previews.SMALL),
    }
    return owner.trials.get_or_create(name=file.text[:255], defaults=values)[0]
