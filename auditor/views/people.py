"""Inviting people, and what each may reach."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import Prefetch
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from auditor import access, accounts, links
from auditor.models import Client, User
from auditor.views.rendering import paginate, posted

_ROLES = {
    User.Role.ADMINISTRATOR: "Administrator: every client, people and settings",
    User.Role.STAFF: "Staff: audits and triage for their clients",
    User.Role.VIEWER: "Client viewer: reads their clients' results",
}
_BY_NAME = Client.objects.order_by(Lower("name"))


class InvitationForm(forms.ModelForm):
    role = forms.ChoiceField(choices=_ROLES, widget=forms.RadioSelect)
    clients = forms.ModelMultipleChoiceField(
        _BY_NAME,
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="Administrators reach every client, whatever is ticked here.",
    )

    class Meta:
        model = User
        fields: tuple[str, ...] = ("email", "name", "role", "clients")
        error_messages = {"email": {"unique": "Someone with this address is already listed."}}


class PersonForm(InvitationForm):
    class Meta(InvitationForm.Meta):
        fields = (*InvitationForm.Meta.fields, "is_active")
        labels = {"is_active": "Active"}
        help_texts = {"is_active": "Untick it to end their access at once. Their decisions stay."}

    def clean(self) -> dict[str, Any] | None:
        stays = self.cleaned_data.get("role") == User.Role.ADMINISTRATOR
        if not (stays and self.cleaned_data["is_active"]):
            accounts.keep_an_administrator(self.instance)
        return super().clean()

    @transaction.atomic
    def save_if_valid(self) -> bool:
        """In one transaction, or two administrators could each remove the other."""
        if self.is_valid():
            self.save()
        return self.is_valid()


@require_safe
def people(request: HttpRequest) -> HttpResponse:
    access.administrator_or_404(request.user)
    everyone = User.objects.order_by("-is_active", "role", "email")
    page = paginate(request, everyone.prefetch_related(Prefetch("clients", _BY_NAME)))
    return render(request, "people/index.html", {"page": page})


def invite(request: HttpRequest) -> HttpResponse:
    access.administrator_or_404(request.user)
    invited = User(role=User.Role.STAFF)
    invited.set_unusable_password()
    form = InvitationForm(posted(request), instance=invited)
    if form.is_valid():
        return _hand_over_link(request, form.save())
    context = {"form": form, "has_mail_server": settings.HAS_MAIL_SERVER}
    return render(request, "people/invite.html", context)


def person(request: HttpRequest, person_id: int) -> HttpResponse:
    access.administrator_or_404(request.user)
    # The form writes into its own copy, so that the heading never shows a refused value.
    shown, edited = (get_object_or_404(User, pk=person_id) for _ in range(2))
    form = PersonForm(posted(request), instance=edited)
    if form.is_bound and form.save_if_valid():
        messages.success(request, f"Saved {edited}.")
        stepped_down = edited == request.user and not edited.is_administrator
        return redirect("portfolio" if stepped_down else "people")
    return render(request, "people/person.html", {"form": form, "person": shown})


@require_POST
def person_link(request: HttpRequest, person_id: int) -> HttpResponse:
    access.administrator_or_404(request.user)
    return _hand_over_link(request, get_object_or_404(User, pk=person_id, is_active=True))


def _hand_over_link(request: HttpRequest, recipient: User) -> HttpResponse:
    link = links.absolute(request, accounts.password_path(recipient))
    if accounts.mail_link(recipient, link):
        messages.success(request, f"A link is on its way to {recipient.email}.")
        return redirect("people")
    context = {"person": recipient, "link": link, "has_mail_server": settings.HAS_MAIL_SERVER}
    return render(request, "people/link.html", context)


urlpatterns = [
    path("people/", people, name="people"),
    path("people/invite/", invite, name="invite"),
    path("people/<int:person_id>/", person, name="person"),
    path("people/<int:person_id>/link/", person_link, name="person-link"),
]
