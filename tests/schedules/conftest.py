import pytest

from auditor import tasks
from tests.support import receivers
from tests.support.audits import reader_for


@pytest.fixture
def inbox(settings):
    with receivers.mail_server(settings) as inbox:
        yield inbox


@pytest.fixture
def hook(settings):
    with receivers.webhook() as hook:
        receivers.allow(settings, hook.url)
        yield hook


@pytest.fixture
def workers(transactional_db, models_folder, monkeypatch):
    monkeypatch.setattr(tasks, "current_reader", lambda: reader_for(models_folder))
