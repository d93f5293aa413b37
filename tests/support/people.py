"""People to sign in as."""

from itertools import count

from auditor.models import User

PASSWORD = "a long enough phrase"
_numbers = count(1)


def person(role="administrator", *clients, **fields):
    user = User(role=role, **{"email": f"{role}{next(_numbers)}@agency.example", **fields})
    user.set_password(PASSWORD)
    user.save()
    user.clients.set(clients)
    return user
