"""Ways of storing a value that Django does not bring."""

import base64
import json
import zlib
from typing import Any, TypeVar

import msgspec
from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac

T = TypeVar("T")


class SecretUnreadable(Exception):
    """A stored secret was sealed under another secret key."""


def pack(value: object) -> bytes:
    # JSON names its fields, so a record still opens after its type has gained some.
    return zlib.compress(msgspec.json.encode(value), 1)


def unpack(packed: bytes | memoryview, kind: type[T]) -> T:
    return msgspec.json.decode(zlib.decompress(packed), type=kind)


def seal(value: object) -> str:
    return _cipher().encrypt(json.dumps(value).encode()).decode()


def unseal(sealed: str) -> Any:
    try:
        return json.loads(_cipher().decrypt(sealed))
    except InvalidToken:
        raise SecretUnreadable(
            "A stored secret was saved under another secret key: enter it again."
        ) from None


def _cipher() -> Fernet:
    key = salted_hmac("altspot.secrets", "", settings.SECRET_KEY, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
