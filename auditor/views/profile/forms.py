"""A listing's facts, and an upload of photos."""

import json
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from auditor.models import Location, Site
from auditor.rules.facts.finder import find_facts
from auditor.rules.facts.kinds import Kind, Locale
from auditor.rules.facts.phones import parse_phone
from crawler.profile.resources import one_line

MOST_UPLOAD_MEGABYTES = 1000  # the web server refuses a request of over 1 GiB
LONGEST_PATH = 1000


class _Lines(forms.CharField):
    def __init__(self, label: str, help_text: str, rows: int) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(
            label=label, help_text=help_text, required=False, max_length=20_000, widget=widget
        )

    def clean(self, value: Any) -> list[str]:
        return list(filter(None, map(one_line, super().clean(value).splitlines())))


class FactsForm(forms.Form):
    """Keeps only what differs from Google's or Takeout's facts, so that the rest follow them."""

    name = forms.CharField(label="Business name", required=False, max_length=300)
    phones = _Lines("Phone numbers", "One on each line, the main number first.", 2)
    address = forms.CharField(required=False, max_length=500)
    hours = _Lines("Opening hours", "One line for each, such as Mon-Fri 09:00-17:00.", 4)
    website = forms.CharField(required=False, max_length=2000)
    services = _Lines("Services", "One on each line, with or without a price: Haircut: $25", 4)

    def __init__(self, location: Location, data: QueryDict | None) -> None:
        self.location = location
        listing = location.listing()
        self._locale = Locale(listing.country or location.site.country)
        super().__init__(data, initial=self._as_text(listing))

    def clean_phones(self) -> list[str]:
        phones: list[str] = self.cleaned_data["phones"]
        if wrong := [one for one in self._typed("phones") if not parse_phone(one, self._locale)]:
            raise forms.ValidationError(f"“{wrong[0][:60]}” is not a phone number.")
        return phones

    def clean_hours(self) -> list[str]:
        lines: list[str] = self.cleaned_data["hours"]
        for line in self._typed("hours"):
            kinds = {fact.kind for fact in find_facts(line, self._locale)}
            if any(map(str.isdigit, line)) and Kind.HOURS not in kinds:
                raise forms.ValidationError(
                    f"“{line[:60]}” was not understood. Write it as Mon-Fri 09:00-17:00."
                )
        return lines

    def save(self) -> None:
        location = self.location
        given = location.imported | location.fetched
        location.typed = {
            name: value
            for name, value in self.cleaned_data.items()
            if (value or None) != (given.get(name) or None)
        }
        location.save(update_fields=["typed"] if location.pk else None)

    def _typed(self, name: str) -> list[str]:
        return [line for line in self.cleaned_data[name] if line not in self.initial[name]]

    def _as_text(self, listing: object) -> dict[str, str]:
        values = {name: getattr(listing, name) for name in self.base_fields}
        return {name: v if isinstance(v, str) else "\n".join(v) for name, v in values.items()}


class _ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class _Files(forms.Field):
    """Empty files are let through: a folder may hold some, and they are passed over later."""

    def __init__(self, label: str, **attributes: Any) -> None:
        widget = _ManyFiles(attributes)
        super().__init__(label=label, required=False, widget=widget)


class UploadForm(forms.Form):
    photos = _Files("Photos, ZIP files or a Takeout archive")
    folder = _Files("Or a whole folder", webkitdirectory=True)
    # Django keeps only the last part of a file's name, so the page's script sends the paths.
    paths = forms.CharField(required=False, widget=forms.HiddenInput)
    location = forms.ModelChoiceField(
        Location.objects.none(),
        empty_label=None,
        required=False,
        help_text="A Takeout archive names its own locations.",
    )
    replaces = forms.BooleanField(label="Remove the location's earlier uploads", required=False)
    starts_audit = forms.BooleanField(label="Then run an audit", required=False, initial=True)

    most_files, most_megabytes = settings.DATA_UPLOAD_MAX_NUMBER_FILES, MOST_UPLOAD_MEGABYTES

    def __init__(
        self, site: Site, data: QueryDict | None, files: MultiValueDict, location: str
    ) -> None:
        super().__init__(data, None if data is None else files, initial={"location": location})
        field = self.fields["location"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = site.locations.order_by("pk")
        if site.locations.count() < 2:
            del self.fields["location"]
        if not site.locations.exclude(uploads=None).exists():
            del self.fields["replaces"]

    def clean(self) -> None:
        chosen = [file for _, file in self.named_files()]
        if not chosen:
            self.add_error("photos", "Choose some files or a folder.")
        elif sum(file.size or 0 for file in chosen) > MOST_UPLOAD_MEGABYTES * 1_000_000:
            self.add_error(
                "photos", f"That is over {MOST_UPLOAD_MEGABYTES:,} MB: send it in parts."
            )

    def named_files(self) -> list[tuple[str, UploadedFile]]:
        folder = self.cleaned_data.get("folder") or []
        try:
            paths = [str(one) for one in json.loads(self.cleaned_data.get("paths", ""))]
        except (ValueError, TypeError, RecursionError):
            paths = []
        if len(paths) != len(folder):
            paths = [file.name for file in folder]
        loose = [(file.name, file) for file in self.cleaned_data.get("photos") or []]
        named = [*loose, *zip(paths, folder, strict=True)]
        return [(one_line(name)[-LONGEST_PATH:], file) for name, file in named]
