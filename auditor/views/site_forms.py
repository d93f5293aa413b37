"""The forms for a site. What counts as valid is decided in auditor.site_fields."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.http import QueryDict

from auditor import site_fields
from auditor.models import Client, Finding, Site
from auditor.models.fields import SecretUnreadable
from auditor.rules.catalogue import RULES, THRESHOLDS
from crawler.addresses import origin_of, site_of
from crawler.credentials import Credentials
from crawler.plan import Plan

MOST_HEADER_CHARACTERS = 8000


class Items(forms.CharField):
    """A stored list, edited as text."""

    def __init__(self, *, rows: int = 0, **kwargs: Any) -> None:
        widget = forms.Textarea({"rows": rows}) if rows else None
        super().__init__(required=False, widget=widget, **kwargs)
        self.separator = "\n" if rows else ", "

    def prepare_value(self, value: Any) -> Any:
        return self.separator.join(value) if isinstance(value, list) else value


class SecretLines(forms.Textarea):
    def format_value(self, value: Any) -> None:
        return None


class SiteForm(forms.Form):
    """Validating it puts the values on `site`, and `save` stores those alone."""

    def __init__(self, site: Site, data: QueryDict | None = None) -> None:
        self.site = site
        stored = {field.name for field in Site._meta.fields if not field.is_relation}
        self.stored = [name for name in self.base_fields if name in stored]
        super().__init__(data, initial={name: getattr(site, name) for name in self.stored})

    def values(self) -> Mapping[str, Any]:
        return {name: self.cleaned_data[name] for name in self.stored if name in self.cleaned_data}

    def clean(self) -> None:
        site_fields.assign(self.site, self.values())

    def save(self) -> None:
        self.site.save(update_fields=list(self.values()))


class BusinessForm(SiteForm):
    phone = forms.CharField(
        required=False, help_text="An image that shows another number is raised as a conflict."
    )
    address = forms.CharField(label="Street address", required=False)
    country = forms.ChoiceField(
        choices=lambda: {"": "Not set"} | site_fields.countries(),
        required=False,
        help_text="Decides how phone numbers and dates are understood.",
    )
    languages = Items(
        help_text="Such as “en, hi”. Other scripts than Latin, Chinese and Japanese are read only "
        "if their language is here, from the next audit on."
    )
    keywords = Items(
        rows=4,
        label="Tracked keywords",
        help_text="One a line. A keyword that a page shows only inside an image is raised.",
    )


class CrawlForm(SiteForm):
    url = forms.CharField(
        label="Start address",
        help_text="Moving to another host removes the stored password and headers.",
    )
    max_pages = forms.IntegerField(label="Most pages", min_value=1)
    max_images = forms.IntegerField(label="Most images", min_value=1)
    rate = forms.FloatField(
        label="Requests a second",
        help_text="0 lifts the limit. Do that only with the owner's consent.",
    )
    render = forms.ChoiceField(  # type: ignore[assignment]  # fields hide no method of a form
        label="Use a browser", choices=Site.Render.choices
    )
    include = Items(
        rows=3,
        label="Only these paths",
        help_text="One a line, as in robots.txt: /shop/ is a prefix, * is anything, $ is the end.",
    )
    exclude = Items(rows=3, label="Leave out these paths")

    def save(self) -> None:
        self.site.save(update_fields=[*self.stored, "sealed_access"])  # which a move may clear


class RulesForm(SiteForm):
    def __init__(self, site: Site, data: QueryDict | None = None) -> None:
        super().__init__(site, data)
        for rule in RULES.values():
            self.fields[rule.id] = forms.BooleanField(
                label=rule.title,
                help_text=rule.summary.replace("`", ""),
                required=False,
                initial=rule.id not in site.disabled_rules,
            )
        for key, threshold in THRESHOLDS.items():
            self.fields[key] = forms.FloatField(
                label=threshold.label,
                required=False,
                initial=f"{site.thresholds[key]:.10g}" if key in site.thresholds else None,
                widget=forms.NumberInput({"placeholder": f"{threshold.default:g}"}),
            )

    def rows(self) -> list[dict[str, Any]]:
        order = Finding.Severity.values
        rules = sorted(RULES.values(), key=lambda rule: (order.index(rule.severity), -rule.urgency))
        return [
            {
                "rule": rule,
                "switch": self[rule.id],
                "limits": [self[t.key] for t in rule.thresholds],
            }
            for rule in rules
        ]

    def values(self) -> Mapping[str, Any]:
        given = self.cleaned_data
        return {
            "disabled_rules": [rule for rule in RULES if not given[rule]],
            "thresholds": {key: given[key] for key in THRESHOLDS if given.get(key) is not None},
        }

    def clean(self) -> None:
        try:
            super().clean()
        except ValidationError as error:  # of fields that the form has under other names
            raise ValidationError(error.messages) from None


class AccessForm(SiteForm):
    """Write-only: nothing that is stored or typed here is ever sent back to a browser."""

    user = forms.CharField(
        label="User name for basic auth",
        required=False,
        max_length=200,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    password = forms.CharField(
        required=False,
        strip=False,
        max_length=500,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    headers = forms.CharField(
        label="Extra headers",
        required=False,
        max_length=MOST_HEADER_CHARACTERS,
        widget=SecretLines({"rows": 3}),
        help_text="One a line, as Name: value. They replace the stored ones.",
    )

    def held(self) -> dict[str, Any]:
        with suppress(SecretUnreadable):
            return self.site.access
        return {}

    def summary(self) -> dict[str, Any]:
        held = self.held()
        return {"basic_auth": "basic_auth" in held, "headers": list(held.get("headers", ()))}

    def clean_headers(self) -> dict[str, str]:
        lines = [line.partition(":") for line in self.cleaned_data["headers"].splitlines() if line]
        headers = {name.strip(): value.strip() for name, _, value in lines}
        try:
            Credentials(Plan(self.site.url, headers=headers), self.site.url)
        except ValueError as error:
            raise ValidationError(str(error)) from None
        if not all(headers.values()):
            raise ValidationError("Write each header as Name: value.")
        return headers

    def clean(self) -> None:
        user, password = (self.cleaned_data.get(name, "") for name in ("user", "password"))
        if ":" in user or (password and not user):
            self.add_error("user", "Give a user name, without a colon.")

    def save(self) -> None:
        given, access = self.cleaned_data, self.held()
        if given["user"]:
            access["basic_auth"] = [given["user"], given["password"]]
        if given["headers"]:
            access["headers"] = given["headers"]
        self.site.access = {} if "remove" in self.data else access
        self.site.save(update_fields=["sealed_access"])


class NewSiteForm(SiteForm):
    url = forms.CharField(
        label="Website address",
        widget=forms.TextInput(
            {"placeholder": "example.com", "inputmode": "url", "autofocus": True}
        ),
    )
    client = forms.ModelChoiceField(Client.objects.none(), required=False)
    new_client = forms.CharField(
        label="New client's name",
        required=False,
        max_length=255,
        help_text="Left empty, it is named after the site.",
    )
    start = forms.BooleanField(label="Start the first audit now", required=False, initial=True)

    def offer(self, clients: QuerySet[Client], *, may_create: bool) -> None:
        field = self.fields["client"]
        assert isinstance(field, forms.ModelChoiceField)
        field.empty_label = "A new client" if may_create else None
        field.queryset, field.required = clients.order_by(Lower("name")), not may_create
        if not may_create:
            del self.fields["new_client"]

    def save(self) -> None:
        name = site_fields.one_line(self.cleaned_data.get("new_client", ""))
        name = name or site_of(origin_of(self.site.url))
        self.site.client = (
            self.cleaned_data["client"]
            or Client.objects.filter(name__iexact=name).first()
            or Client.objects.create(name=name)
        )
        self.site.save()
