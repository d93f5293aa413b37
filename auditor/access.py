"""What each person may see or change. Whatever is out of reach looks as if it did not exist."""

from typing import TypeVar

from django.contrib.auth.models import AnonymousUser
from django.db.models import Model, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from auditor.models import Audit, Client, Site, User

M = TypeVar("M", bound=Model)
Visitor = User | AnonymousUser

_OF_A_SITE = ("client", "current_audit", "latest_audit")  # what the site layout shows


def within_reach(
    rows: QuerySet[M], user: Visitor, client: str, *, change: bool = False
) -> QuerySet[M]:
    """Those of `rows` that the user may see, or change. `client` is the path to their client."""
    if not (isinstance(user, User) and user.is_active) or (change and not user.may_change):
        return rows.none()
    if user.is_administrator:
        return rows
    return rows.filter(**{f"{client}__in": user.clients.values("pk")})


def clients(user: Visitor, *, change: bool = False) -> QuerySet[Client]:
    return within_reach(Client.objects.all(), user, "pk", change=change)


def sites(user: Visitor, *, change: bool = False) -> QuerySet[Site]:
    rows = Site.objects.select_related(*_OF_A_SITE).defer(
        *_bulky("current_audit__", "latest_audit__")
    )
    return within_reach(rows, user, "client", change=change)


def audits(user: Visitor, *, change: bool = False, cleared: bool = False) -> QuerySet[Audit]:
    """Unless asked for, without those that retention has cleared: they would look clean."""
    rows = Audit.objects.select_related(*(f"site__{name}" for name in _OF_A_SITE))
    rows = rows.defer(*_bulky("", "site__current_audit__", "site__latest_audit__"))
    rows = rows if cleared else rows.filter(cleared_at=None)
    return within_reach(rows, user, "site__client", change=change)


def client_or_404(user: Visitor, pk: int, *, change: bool = False) -> Client:
    return get_object_or_404(clients(user, change=change), pk=pk)


def site_or_404(user: Visitor, pk: int, *, change: bool = False) -> Site:
    return get_object_or_404(sites(user, change=change), pk=pk)


def audit_or_404(user: Visitor, pk: int, *, change: bool = False, cleared: bool = False) -> Audit:
    return get_object_or_404(audits(user, change=change, cleared=cleared), pk=pk)


def staff_or_404(user: Visitor) -> User:
    """An administrator or a member of staff, for what belongs to no client."""
    if not (isinstance(user, User) and user.is_active and user.may_change):
        raise Http404
    return user


def administrator_or_404(user: Visitor) -> User:
    person = staff_or_404(user)
    if not person.is_administrator:
        raise Http404
    return person


def colleagues(client: Client) -> QuerySet[User]:
    """Everyone who may change this client's work."""
    its_staff = Q(role=User.Role.STAFF, pk__in=client.people.values("pk"))
    people = User.objects.filter(Q(role=User.Role.ADMINISTRATOR) | its_staff, is_active=True)
    return people.order_by("name", "email")


def _bulky(*paths: str) -> list[str]:
    return [path + field for path in paths for field in ("checkpoint", "replaced_images")]
