import pytest
from django.test import Client

from tests.web import routes


@pytest.fixture
def api(db):
    """`api(user)` gives `call(method, path, body)`, with that person's token and no cookie."""

    def as_person(user):
        client = Client(headers=routes.headers(user), enforce_csrf_checks=True)

        def call(method, path, body=None, **options):
            if body is not None:
                options |= {"data": body, "content_type": "application/json"}
            return getattr(client, method.lower())(f"/api/v1{path}", **options)

        return call

    return as_person
