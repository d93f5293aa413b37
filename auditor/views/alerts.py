"""Where alerts go, and what became of each message."""

from contextlib import suppress

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.validators import validate_email
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from auditor import access, tasks
from auditor.alerts.delivering import deliver
from auditor.alerts.sending import new_secret
from auditor.models import Channel, Client, Delivery
from auditor.models.fields import SecretUnreadable, seal, unseal
from auditor.models.work import State
from auditor.views.rendering import paginate, posted
from crawler.addresses import origin_of, resolve

MOST_CHANNELS = 1000
DELIVERIES_A_PAGE = 20


class ChannelForm(forms.Form):
    kind = forms.ChoiceField(label="Send by", choices=Channel.Kind.choices)
    address = forms.CharField(
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text="An e-mail address, or the webhook's URL, of which only the host is shown again.",
    )
    client = forms.ModelChoiceField(
        Client.objects.order_by(Lower("name")),
        label="For",
        required=False,
        empty_label="Every client",
    )
    on_findings = forms.BooleanField(label="New serious findings", required=False, initial=True)
    on_trouble = forms.BooleanField(label="Failed or blocked audits", required=False, initial=True)

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        if self.cleaned_data.get("kind") == Channel.Kind.EMAIL:
            validate_email(address)
            return address
        url = resolve(address, address)
        if url is None or "@" in address.partition("://")[2].partition("/")[0]:
            raise forms.ValidationError("Give a URL that starts with https://, without a login.")
        return url

    def clean(self) -> None:
        asked = self.cleaned_data
        if self.errors:
            return
        if not (asked["on_findings"] or asked["on_trouble"]):
            raise forms.ValidationError("Choose at least one kind of alert.")
        if Channel.objects.count() >= MOST_CHANNELS:
            raise forms.ValidationError(f"There can be {MOST_CHANNELS:,} destinations at most.")
        for twin in Channel.objects.filter(kind=asked["kind"], client=asked["client"]):
            with suppress(SecretUnreadable):
                if unseal(twin.sealed_address) == asked["address"]:
                    raise forms.ValidationError("This destination has already been added.")

    def save(self, secret: str) -> Channel:
        values = dict(self.cleaned_data)
        address = values.pop("address")
        is_mail = values["kind"] == Channel.Kind.EMAIL
        return Channel.objects.create(
            label=(address if is_mail else origin_of(address).partition("://")[2])[:300],
            sealed_address=seal(address),
            sealed_secret="" if is_mail else seal(secret),
            **values,
        )


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def alerts(request: HttpRequest) -> HttpResponse:
    access.administrator_or_404(request.user)
    form, secret = ChannelForm(posted(request)), ""
    if form.is_valid():
        channel = form.save(secret := new_secret())
        messages.success(request, f"Added {channel}.")
        if channel.kind != Channel.Kind.WEBHOOK:
            return redirect("alerts")
        form = ChannelForm()  # answered at once, so that the secret passes through no session
    context = {
        "form": form,
        "secret": secret,
        "channels": Channel.objects.select_related("client").order_by("pk"),
        "has_mail_server": settings.HAS_MAIL_SERVER,
        "has_links": bool(settings.PUBLIC_URL),
    }
    return render(request, "alerts/index.html", context | _log(request))


def _log(request: HttpRequest) -> dict[str, object]:
    rows = Delivery.objects.select_related("channel", "audit__site").defer("audit__replaced_images")
    page = paginate(request, rows.order_by("-pk"), DELIVERIES_A_PAGE)
    now = timezone.now()
    sending = any(one.state in (State.WAITING, State.RUNNING) and one.due_at <= now for one in page)
    return {"page": page, "sending": sending}


@require_POST
def send_test(request: HttpRequest, channel_id: int) -> HttpResponse:
    channel = _channel(request, channel_id)
    channel.deliveries.create(event=Delivery.Event.TEST)
    tasks.wake(deliver)
    messages.info(request, f"A test for {channel} is queued. The log shows how it went.")
    return redirect("alerts")


@require_POST
def remove(request: HttpRequest, channel_id: int) -> HttpResponse:
    channel = _channel(request, channel_id)
    channel.delete()
    messages.success(request, f"Removed {channel}.")
    return redirect("alerts")


@require_POST
def retry(request: HttpRequest, delivery_id: int) -> HttpResponse:
    access.administrator_or_404(request.user)
    failed = Delivery.objects.filter(pk=delivery_id, state=State.FAILED, audit__cleared_at=None)
    if failed.settle(State.WAITING, tries=0, attempts=0, error="", due_at=timezone.now()):
        tasks.wake(deliver)
    else:
        messages.info(request, "That message can no longer be tried again.")
    return redirect("alerts")


def _channel(request: HttpRequest, pk: int) -> Channel:
    access.administrator_or_404(request.user)
    return get_object_or_404(Channel, pk=pk)


urlpatterns = [
    path("alerts/", alerts, name="alerts"),
    path("alerts/<int:channel_id>/test/", send_test, name="test-channel"),
    path("alerts/<int:channel_id>/remove/", remove, name="remove-channel"),
    path("alerts/deliveries/<int:delivery_id>/retry/", retry, name="retry-delivery"),
]
