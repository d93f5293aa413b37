"""Clients."""

from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest
from ninja import Router, Schema
from pydantic import AwareDatetime

from auditor import access
from auditor.api.common import Body, administrator, checked, paged
from auditor.models import Client
from auditor.pipeline import deleting
from auditor.views.clients import NameForm
from auditor.views.rendering import signed_in, typed

router = Router(tags=["Clients"])


class ClientName(Body):
    name: str


class ClientOut(Schema):
    id: int
    name: str
    created_at: AwareDatetime


@router.get("/clients", response=list[ClientOut], url_name="clients")
@paged
def list_clients(request: HttpRequest, q: str = "") -> QuerySet[Client]:
    """By name. `q` is a part of the name."""
    clients = access.clients(request.user).filter(name__icontains=typed(request))
    return clients.order_by(Lower("name"), "pk")


@router.post("/clients", response={201: ClientOut}, url_name="clients")
def add_client(request: HttpRequest, body: ClientName) -> Client:
    """For administrators."""
    administrator(signed_in(request))
    return _named(Client(), body.name)


@router.get("/clients/{int:client_id}", response=ClientOut, url_name="client")
def get_client(request: HttpRequest, client_id: int) -> Client:
    return access.client_or_404(request.user, client_id)


@router.patch("/clients/{int:client_id}", response=ClientOut, url_name="client")
def rename_client(request: HttpRequest, client_id: int, body: ClientName) -> Client:
    return _named(access.client_or_404(request.user, client_id, change=True), body.name)


@router.delete("/clients/{int:client_id}", response={204: None}, url_name="client")
def delete_client(request: HttpRequest, client_id: int) -> None:
    """For administrators. Their sites, audits and decisions go too, for good."""
    deleting.delete_client(access.client_or_404(administrator(signed_in(request)), client_id))


def _named(client: Client, name: str) -> Client:
    form = NameForm({"name": name})
    form.client = client
    client.name = checked(form)["name"]
    client.save()
    return client
