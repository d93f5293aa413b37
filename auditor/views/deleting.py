"""Asking before something is deleted for good."""

from django import forms
from django.http import QueryDict

from auditor.models import Client, Site


class Confirmation(forms.Form):
    confirmation = forms.CharField(widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, doomed: Client | Site, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.name = str(doomed)
        self.fields["confirmation"].label = f"Type “{self.name}” to confirm"

    def clean_confirmation(self) -> None:
        if self.cleaned_data["confirmation"].casefold().split() != self.name.casefold().split():
            raise forms.ValidationError("That is not the name, so nothing was deleted.")
