"""The agency's name, logo and colours, as its clients see them."""

import re

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from auditor import access
from auditor.models import Branding
from auditor.reports.palette import palette
from auditor.reports.pictures import on_white, plain_picture
from auditor.views.rendering import posted
from spotting.errors import UnreadableImage

MOST_LOGO_MEGABYTES = 10
LOGO_SIDE = 900  # pixels
COLOUR_INPUT = forms.TextInput({"type": "color"})


class BrandingForm(forms.ModelForm):
    new_logo = forms.FileField(
        label="Logo",
        required=False,
        widget=forms.FileInput({"accept": "image/*"}),
        help_text=f"PNG, JPEG, WebP or SVG, up to {MOST_LOGO_MEGABYTES} MB. It is shown on white.",
    )
    remove_logo = forms.BooleanField(label="Remove the present logo", required=False)

    class Meta:
        model = Branding
        fields = ["name", "contact", "colour", "accent", "paper"]
        widgets = {"colour": COLOUR_INPUT, "accent": COLOUR_INPUT}
        help_texts = {"contact": "Such as your web address and phone number."}

    def clean_colour(self) -> str:
        return _colour(self.cleaned_data["colour"])

    def clean_accent(self) -> str:
        return _colour(self.cleaned_data["accent"])

    def clean_new_logo(self) -> bytes | None:
        if not (upload := self.cleaned_data["new_logo"]):
            return None
        if upload.size > MOST_LOGO_MEGABYTES * 1_000_000:
            raise forms.ValidationError(f"The logo is over {MOST_LOGO_MEGABYTES} MB.")
        try:
            return on_white(upload.read(), LOGO_SIDE)
        except UnreadableImage as error:
            raise forms.ValidationError(f"The logo could not be read. {error}") from None

    def save(self, commit: bool = True) -> Branding:
        if self.cleaned_data["new_logo"] or self.cleaned_data["remove_logo"]:
            self.instance.logo = self.cleaned_data["new_logo"]
        return super().save(commit)


def branding(request: HttpRequest) -> HttpResponse:
    access.administrator_or_404(request.user)
    form = BrandingForm(posted(request), request.FILES or None, instance=Branding.current())
    if form.is_valid():
        form.save()
        messages.success(request, "Saved. Every report and share link now looks like this.")
        return redirect(request.path)
    brand = Branding.current()
    context = {
        "form": form,
        "brand": brand,
        "logo": brand.logo and plain_picture(bytes(brand.logo), "The present logo"),
        "main": palette(brand.colour),
        "accent": palette(brand.accent),
    }
    return render(request, "reports/branding.html", context)


def _colour(text: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise forms.ValidationError("Give a colour such as #1f3a5f.")
    return text.lower()


urlpatterns = [path("branding/", branding, name="branding")]
