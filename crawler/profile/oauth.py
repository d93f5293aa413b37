"""Where Google is, and getting, renewing and revoking its consent."""

import base64
import hashlib
from dataclasses import dataclass, field, fields
from typing import Any, Self, TypeVar
from urllib.parse import urlencode

import httpx
import msgspec

from crawler.guard import Refused
from crawler.profile import errors
from crawler.profile.records import ProfileError

T = TypeVar("T")
SCOPE = "https://www.googleapis.com/auth/business.manage"  # Google has no read-only one


@dataclass(frozen=True, slots=True)
class Hosts:
    consent: str = "https://accounts.google.com"
    tokens: str = "https://oauth2.googleapis.com"
    accounts: str = "https://mybusinessaccountmanagement.googleapis.com"
    information: str = "https://mybusinessbusinessinformation.googleapis.com"
    media: str = "https://mybusiness.googleapis.com"

    @classmethod
    def all_at(cls, address: str) -> Self:
        return cls(*[address.rstrip("/")] * len(fields(cls)))


class _Tokens(msgspec.Struct):
    access_token: str
    refresh_token: str = ""
    scope: str = SCOPE


@dataclass(frozen=True, slots=True)
class App:
    """The OAuth client of the operator's Cloud project."""

    client_id: str
    client_secret: str = field(repr=False)
    hosts: Hosts = Hosts()

    def consent_address(self, redirect_uri: str, state: str, verifier: str) -> str:
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
        query = {
            "client_id": self.client_id,
            "redirect_uri": redirect_uri,
            "response_type": "code",
            "scope": SCOPE,
            "access_type": "offline",
            "prompt": "select_account consent",  # only the consent screen yields a refresh token
            "state": state,
            "code_challenge": challenge.decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        return f"{self.hosts.consent}/o/oauth2/v2/auth?{urlencode(query)}"

    def exchange(self, http: httpx.Client, code: str, redirect_uri: str, verifier: str) -> str:
        """The refresh token for the code that the consent screen gave."""
        grant = {"code": code, "redirect_uri": redirect_uri, "code_verifier": verifier}
        try:
            tokens = self._tokens(http, grant_type="authorization_code", **grant)
        except errors.MustReconnect:
            raise ProfileError("That sign-in has expired: connect with Google again.") from None
        if SCOPE not in tokens.scope.split() or not tokens.refresh_token:
            raise ProfileError(errors.NO_SCOPE)
        return tokens.refresh_token

    def access_token(self, http: httpx.Client, refresh_token: str) -> str:
        tokens = self._tokens(http, grant_type="refresh_token", refresh_token=refresh_token)
        return tokens.access_token

    def revoke(self, http: httpx.Client, refresh_token: str) -> None:
        response = send(http, "POST", f"{self.hosts.tokens}/revoke", data={"token": refresh_token})
        if response.status_code not in (200, 400):  # 400: it is dead already
            raise errors.refusal(response)

    def _tokens(self, http: httpx.Client, **grant: str) -> _Tokens:
        form = {"client_id": self.client_id, "client_secret": self.client_secret, **grant}
        return decoded(send(http, "POST", f"{self.hosts.tokens}/token", data=form), _Tokens)


def send(http: httpx.Client, method: str, url: str, **options: Any) -> httpx.Response:
    try:
        return http.request(method, url, **options)
    except Refused as error:
        raise ProfileError(str(error)) from None
    except httpx.HTTPError:
        raise errors.Passing(
            f"{httpx.URL(url).host} could not be reached: check this server's network."
        ) from None


def decoded(response: httpx.Response, kind: type[T]) -> T:
    if response.status_code != 200:
        raise errors.refusal(response)
    try:
        # Not strict, because Google writes 64-bit numbers as strings.
        return msgspec.json.decode(response.content, type=kind, strict=False)
    except (ValueError, msgspec.MsgspecError):
        raise ProfileError(errors.UNEXPECTED) from None
