import pytest

from tests.support.google import CLIENT_ID, CLIENT_SECRET, serving_google


@pytest.fixture
def pauses(monkeypatch):
    """The client's back-off, recorded in place of being waited out."""
    asked = []
    monkeypatch.setattr("crawler.profile.google.PACE_SECONDS", 0)
    monkeypatch.setattr("crawler.profile.google.sleep", lambda wait: wait and asked.append(wait))
    return asked


@pytest.fixture
def google(settings, pauses):
    with serving_google() as stand_in:
        settings.GOOGLE_CLIENT_ID, settings.GOOGLE_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
        settings.GOOGLE_URL = stand_in.address
        settings.ALLOW_HOSTS = [stand_in.address.removeprefix("http://")]
        stand_in.add_location(222)
        yield stand_in
