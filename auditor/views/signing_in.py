"""Signing in and out, first use, and one's own password."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse_lazy

from auditor import accounts, links
from auditor.models import User
from auditor.views.rendering import posted, signed_in

TRIES_FOR_AN_ACCOUNT = 5
TRIES_FROM_AN_ADDRESS = 50
RESET_MAILS = 3


def _tries_of(email: str) -> str:
    return f"sign-in {email.lower()}"


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {"invalid_login": "That e-mail address and password do not match."}

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        assert self.request
        account = _tries_of(self.cleaned_data["username"])
        address = f"sign-in from {self.request.META.get('REMOTE_ADDR')}"
        if not (
            accounts.admit(address, TRIES_FROM_AN_ADDRESS)
            and accounts.admit(account, TRIES_FOR_AN_ACCOUNT)
        ):
            raise ValidationError(
                f"Too many attempts. Try again in {accounts.THROTTLE_MINUTES} minutes."
            )
        cleaned = super().clean()
        accounts.forgive(account)
        accounts.forgive(address, only_last=True)
        return cleaned


class PasswordWording(forms.BaseForm):
    """One plain line in place of Django's list of rules."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        first, second = (field for name, field in self.fields.items() if name[-1] in "12")
        first.help_text = "At least 10 characters, and not a common password."
        second.label, second.help_text = "Repeat the password", ""


class SetUpForm(PasswordWording, auth_forms.BaseUserCreationForm):
    class Meta:
        model = User
        fields = ("name", "email")


class SetPasswordForm(PasswordWording, auth_forms.SetPasswordForm):
    pass


class ChangePasswordForm(PasswordWording, auth_forms.PasswordChangeForm):
    pass


class NameForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ("name",)


class EmailForm(forms.Form):
    email = forms.EmailField(label="E-mail address")


class SignIn(auth_views.LoginView):
    template_name = "signing_in/sign_in.html"
    authentication_form = SignInForm
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        first_use = not User.objects.administrators().exists()
        return super().get_context_data(first_use=first_use, **kwargs)


class SetPassword(auth_views.PasswordResetConfirmView):
    template_name = "signing_in/set_password.html"
    form_class = SetPasswordForm
    post_reset_login = True
    success_url = reverse_lazy("portfolio")

    def get_user(self, uidb64: str) -> Any:
        person = super().get_user(uidb64)
        return person if person and person.is_active else None

    def form_valid(self, form: auth_forms.SetPasswordForm) -> HttpResponse:
        accounts.forgive(_tries_of(form.user.get_username()))
        return super().form_valid(form)


@login_not_required
@transaction.atomic
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.may_set_up(token):
        return render(request, "signing_in/set_password.html", status=404)
    form = SetUpForm(posted(request), instance=User(role=User.Role.ADMINISTRATOR))
    if form.is_valid():
        login(request, form.save())
        return redirect("portfolio")
    return render(request, "signing_in/set_up.html", {"form": form})


@login_not_required
def forgot_password(request: HttpRequest) -> HttpResponse:
    form = EmailForm(posted(request))
    if settings.HAS_MAIL_SERVER and form.is_valid():
        email = form.cleaned_data["email"].lower()
        person = User.objects.filter(email=email, is_active=True).first()
        if person and accounts.admit(f"reset {email}", RESET_MAILS):
            accounts.mail_link(person, links.absolute(request, accounts.password_path(person)))
        messages.success(request, "If that address has an account, a link is on its way to it.")
        return redirect("sign-in")
    context = {"form": form, "has_mail_server": settings.HAS_MAIL_SERVER}
    return render(request, "signing_in/forgot_password.html", context)


def account(request: HttpRequest) -> HttpResponse:
    person, renaming = signed_in(request), "name" in request.POST
    name_form = NameForm(posted(request) if renaming else None, instance=person)
    password_form = ChangePasswordForm(person, None if renaming else posted(request))
    password_form.fields["old_password"].widget.attrs.pop("autofocus")
    if name_form.is_valid():
        person.save(update_fields=["name"])
        messages.success(request, "Your name is saved.")
        return redirect("account")
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, "Your password is changed, and other devices are signed out.")
        return redirect("account")
    context = {"name_form": name_form, "password_form": password_form}
    return render(request, "signing_in/account.html", context)


urlpatterns = [
    path("sign-in/", SignIn.as_view(), name="sign-in"),
    path("sign-out/", auth_views.LogoutView.as_view(), name="sign-out"),
    path("set-up/<token>/", set_up, name="set-up"),
    path("password/", forgot_password, name="forgot-password"),
    path("password/<uidb64>/<token>/", SetPassword.as_view(), name="set-password"),
    path("account/", account, name="account"),
]
