"""A client and their sites."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from auditor import access
from auditor.models import Client
from auditor.pipeline.deleting import delete_client
from auditor.site_fields import one_line
from auditor.views.deleting import Confirmation
from auditor.views.portfolio import with_attention, with_trends
from auditor.views.rendering import paginate


class NameForm(forms.Form):
    name = forms.CharField(max_length=255)
    client: Client

    def clean_name(self) -> str:
        name = one_line(self.cleaned_data["name"])
        if Client.objects.filter(name__iexact=name).exclude(pk=self.client.pk).exists():
            raise forms.ValidationError("Another client has this name.")
        return name


@require_safe
def client_page(request: HttpRequest, client_id: int) -> HttpResponse:
    return _show(request, access.client_or_404(request.user, client_id))


@require_POST
def rename(request: HttpRequest, client_id: int) -> HttpResponse:
    client = access.client_or_404(request.user, client_id, change=True)
    form = NameForm(request.POST)
    form.client = client
    if not form.is_valid():
        return _show(request, client, name_form=form)
    client.name = form.cleaned_data["name"]
    client.save(update_fields=["name"])
    messages.success(request, "The client is renamed.")
    return redirect("client", client.pk)


@require_POST
def delete(request: HttpRequest, client_id: int) -> HttpResponse:
    client = access.client_or_404(access.administrator_or_404(request.user), client_id)
    confirmation = Confirmation(client, request.POST)
    if not confirmation.is_valid():
        return _show(request, client, confirmation=confirmation)
    delete_client(client)
    messages.success(request, f"Deleted {client}.")
    return redirect("portfolio")


def _show(request: HttpRequest, client: Client, **refused: forms.Form) -> HttpResponse:
    sites = with_attention(access.sites(request.user)).filter(client=client).order_by("url")
    page = paginate(request, sites)
    context = {
        "client": client,
        "page": page,
        "rows": with_trends(page),
        "people": client.people.filter(is_active=True).order_by("role", "email"),
        "name_form": NameForm(initial={"name": client.name}),
        "confirmation": Confirmation(client),
    }
    return render(request, "clients/client.html", context | refused)


urlpatterns = [
    path("clients/<int:client_id>/", client_page, name="client"),
    path("clients/<int:client_id>/rename/", rename, name="rename-client"),
    path("clients/<int:client_id>/delete/", delete, name="delete-client"),
]
