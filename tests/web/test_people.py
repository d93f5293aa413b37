import argparse
import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.db.models import F
from django.test import Client
from django.urls import reverse

from auditor import accounts
from auditor.cli import login_link
from auditor.cli.errors import CommandError
from auditor.models import Attempt, User
from tests.support.audits import make_site
from tests.support.people import PASSWORD, person

pytestmark = pytest.mark.django_db

NEW = "seven green loaves"


def sign_in(email, password=PASSWORD, browser=None):
    browser = browser or Client()
    response = browser.post(reverse("sign-in"), {"username": email, "password": password})
    return "in" if get_user(browser).is_authenticated else response.text


def use_link(link):
    browser = Client()
    if form_address := browser.get(link).get("Location"):
        browser.post(form_address, {"new_password1": NEW, "new_password2": NEW})
    return get_user(browser).is_authenticated


def printed_link(capsys, email=None):
    login_link.run(argparse.Namespace(email=email, port=8000))
    return capsys.readouterr().out.strip().removeprefix("http://127.0.0.1:8000")


def link_in(mail):
    return re.search(r"http\S+", mail.body)[0]


def edit(browser, whom, **fields):
    values = {"email": whom.email, "role": whom.role, "is_active": True} | fields
    return browser.post(reverse("person", args=[whom.pk]), values)


def test_the_first_link_makes_one_administrator_and_then_stops_working(capsys):
    link = printed_link(capsys)

    for email in ("Owner@Agency.example", "late@agency.example"):
        response = Client().post(link, {"email": email, "password1": NEW, "password2": NEW})

    assert response.status_code == 404
    assert [(one.email, one.role) for one in User.objects.all()] == [
        ("owner@agency.example", "administrator")
    ]
    assert sign_in("OWNER@agency.example", NEW) == "in"


def test_a_guessed_first_link_makes_nobody(client):
    form = {"email": "a@agency.example", "password1": NEW, "password2": NEW}

    assert client.post(reverse("set-up", args=["guess"]), form).status_code == 404
    assert not User.objects.exists()


def test_a_weak_password_is_refused(client):
    form = {"email": "a@agency.example", "password1": "password123", "password2": "password123"}

    assert "too common" in client.post(accounts.set_up_path(), form).text


def test_five_wrong_passwords_close_an_account_for_a_quarter_of_an_hour():
    user, colleague = person(), person()
    for _ in range(5):
        assert "do not match" in sign_in(user.email.upper(), "wrong")

    assert "Too many attempts" in sign_in(user.email)
    assert sign_in(colleague.email) == "in"
    Attempt.objects.update(made_at=F("made_at") - timedelta(minutes=16))
    assert sign_in(user.email) == "in"


def test_an_address_is_throttled_for_failures_and_not_for_an_office_signing_in(monkeypatch):
    monkeypatch.setattr("auditor.views.signing_in.TRIES_FROM_AN_ADDRESS", 3)
    user = person()
    assert [sign_in(user.email) for _ in range(6)] == ["in"] * 6

    for number in range(3):
        sign_in(f"guess{number}@agency.example")

    assert "Too many attempts" in sign_in(user.email)


def test_a_locked_out_administrator_gets_in_once_by_the_printed_link(capsys):
    user = person()
    for _ in range(5):
        sign_in(user.email, "wrong")
    link = printed_link(capsys)

    assert use_link(link)
    assert not use_link(link)
    assert sign_in(user.email, NEW) == "in"


def test_with_several_administrators_the_command_asks_whose_link(capsys):
    first, second = person(), person()

    with pytest.raises(CommandError, match=first.email):
        printed_link(capsys)
    assert use_link(printed_link(capsys, second.email.upper()))
    assert sign_in(second.email, NEW) == "in"


def test_an_invitation_is_mailed_and_gives_the_chosen_clients(client, settings, mailoutbox):
    settings.HAS_MAIL_SERVER = True
    theirs = make_site().client
    client.force_login(person())

    client.post(
        reverse("invite"), {"email": "new@shop.example", "role": "viewer", "clients": [theirs.pk]}
    )

    assert use_link(link_in(mailoutbox[0]))
    assert list(User.objects.get(email="new@shop.example").clients.all()) == [theirs]


def test_an_invitation_that_cannot_be_mailed_is_shown(client, settings, monkeypatch):
    def refuse(*_):
        raise ConnectionRefusedError

    settings.HAS_MAIL_SERVER = True
    monkeypatch.setattr(accounts, "send_mail", refuse)
    client.force_login(person())

    shown = client.post(reverse("invite"), {"email": "new@shop.example", "role": "staff"}).text

    assert "did not take the message" in shown
    assert "/password/" in shown


def test_a_reset_tells_nobody_who_has_an_account_and_floods_no_inbox(client, settings, mailoutbox):
    settings.HAS_MAIL_SERVER = True
    user = person("staff")

    answers = [
        client.post(reverse("forgot-password"), {"email": email}).status_code
        for email in ("unknown@agency.example", *[user.email] * 5)
    ]

    assert set(answers) == {302}
    assert [mail.to for mail in mailoutbox] == [[user.email]] * 3
    assert use_link(link_in(mailoutbox[0]))


def test_changing_a_password_signs_other_devices_out():
    user, here, elsewhere = person(), Client(), Client()
    for browser in (here, elsewhere):
        browser.force_login(user)

    change = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}
    here.post(reverse("account"), change)

    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)


def test_deactivating_ends_a_persons_session_password_and_links(client):
    leaver, theirs = person("staff"), Client()
    theirs.force_login(leaver)
    link = accounts.password_path(User.objects.get(pk=leaver.pk))
    client.force_login(person())

    edit(client, leaver, is_active=False)

    assert theirs.get("/").status_code == 302
    assert "do not match" in sign_in(leaver.email)
    assert not use_link(link)


@pytest.mark.parametrize("change", [{"role": "staff"}, {"is_active": False}])
def test_the_last_administrator_cannot_be_removed(client, change):
    only = person()
    client.force_login(only)
    client.post(reverse("invite"), {"email": "never-came@agency.example", "role": "administrator"})

    assert "last administrator" in edit(client, only, **change).text
    successor = person()
    edit(client, only, **change)

    assert list(User.objects.administrators()) == [successor]


def test_pages_carry_a_strict_policy_and_forms_need_their_token():
    browser = Client(enforce_csrf_checks=True)

    policy = browser.get(reverse("sign-in"))["Content-Security-Policy"]

    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    assert "That form has expired" in browser.post(reverse("sign-in")).text
