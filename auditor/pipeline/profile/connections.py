"""Connecting a Google account, linking its locations to sites, and undoing both."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx
import msgspec
from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from auditor.models import GoogleConnection, Location, Site, User
from auditor.models.fields import SecretUnreadable, seal, unseal
from auditor.pipeline.profile.purging import purge
from crawler.guard import guarded_client
from crawler.profile.errors import MustReconnect
from crawler.profile.google import PAUSES, Google
from crawler.profile.oauth import App, Hosts
from crawler.profile.records import Account, Listing, ProfileError

SHORT_PAUSES = PAUSES[:1]  # while a person waits for a page
NOT_SET_UP = (
    "Google is not set up on this server: set ALTSPOT_GOOGLE_CLIENT_ID and "
    "ALTSPOT_GOOGLE_CLIENT_SECRET, and restart."
)


def is_set_up() -> bool:
    return bool(settings.GOOGLE_CLIENT_ID and settings.GOOGLE_CLIENT_SECRET)


def google_app() -> App:
    if not is_set_up():
        raise ProfileError(NOT_SET_UP)
    hosts = Hosts.all_at(settings.GOOGLE_URL) if settings.GOOGLE_URL else Hosts()
    return App(settings.GOOGLE_CLIENT_ID, settings.GOOGLE_CLIENT_SECRET, hosts)


def usable_by(person: User) -> QuerySet[GoogleConnection]:
    """A connection shows every client of its Google account, so it is not shared among staff."""
    rows = GoogleConnection.objects.all() if person.is_administrator else person.google_connections
    return rows.order_by("pk")


@contextmanager
def session(connection: GoogleConnection, pauses: tuple[int, ...] = PAUSES) -> Iterator[Google]:
    """Raises ProfileError, and remembers one that only a new consent can cure."""
    app = google_app()
    try:
        with _http() as http:
            yield Google(app, http, _token(connection), pauses)
    except MustReconnect as error:
        same_token = GoogleConnection.objects.filter(sealed_token=connection.sealed_token)
        same_token.filter(pk=connection.pk).update(problem=str(error))
        raise


def connect(person: User, code: str, redirect_uri: str, verifier: str) -> GoogleConnection:
    app = google_app()
    with _http() as http:
        token = app.exchange(http, code, redirect_uri, verifier)
    person.google_connections.filter(account="", locations=None).delete()
    connection = person.google_connections.create(sealed_token=seal(token))
    # The consent is kept even if the project is not approved yet; its page will say so.
    with suppress(ProfileError), session(connection, SHORT_PAUSES) as google:
        return identified(connection, google.accounts())
    return connection


@transaction.atomic
def identified(connection: GoogleConnection, accounts: list[Account]) -> GoogleConnection:
    """A second consent of one Google account renews the first, whose locations stay linked."""
    if connection.account or not accounts:
        return connection
    earlier = GoogleConnection.objects.filter(account=accounts[0].name).first()
    if earlier is None:
        connection.account = accounts[0].name
        connection.save(update_fields=["account"])
        return connection
    earlier.sealed_token, earlier.connected_at = connection.sealed_token, connection.connected_at
    earlier.problem = ""
    earlier.save()
    earlier.people.add(*connection.people.all())
    connection.delete()
    return earlier


def link(
    site: Site, connection: GoogleConnection, account: str, name: str, listing: Listing
) -> bool:
    """False if the location is linked to another site."""
    values = {"connection": connection, "google_account": account, **freshly_fetched(listing)}
    try:
        with transaction.atomic():
            if not site.locations.filter(google_name=name).update(**values):
                site.locations.create(google_name=name, **values)
    except IntegrityError:
        return False
    return True


def freshly_fetched(listing: Listing) -> dict[str, object]:
    return {"fetched": msgspec.to_builtins(listing), "fetched_at": timezone.now()}


def unlink(locations: QuerySet[Location]) -> None:
    """Removes what came from Google. A location stays if it has uploads or facts of the user's."""
    ids = list(locations.values_list("pk", flat=True))
    unlinked = Location.objects.filter(pk__in=ids)
    unlinked.update(connection=None, fetched={}, fetched_at=None)
    unlinked.filter(uploads=None, typed={}, imported={}).delete()
    purge(timezone.now())


def remove_location(location: Location) -> None:
    location.delete()
    purge(timezone.now())


def disconnect(connection: GoogleConnection) -> str:
    """Why the token could not be revoked, or "". It is deleted with the content either way."""
    try:
        with _http() as http:
            google_app().revoke(http, _token(connection))
    except ProfileError as error:
        cause = str(error)
    else:
        cause = ""
    unlink(connection.locations.all())
    connection.delete()
    return cause


def _token(connection: GoogleConnection) -> str:
    try:
        return str(unseal(connection.sealed_token))
    except SecretUnreadable:
        raise MustReconnect(
            "The token was saved under another secret key: connect with Google again."
        ) from None


def _http() -> httpx.Client:
    from auditor.pipeline.crawling import allowed_hosts

    return guarded_client(allowed_hosts())
