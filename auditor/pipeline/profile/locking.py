"""Keeping a user's correction through the purge of its photo.

The correction is the user's decision, but its text is a transcript of Google's content. So it is
encrypted with a key that only the photo's bytes give, and comes back when they are fetched again.
"""

import base64
import hashlib
from collections.abc import Iterable

from cryptography.fernet import Fernet

from auditor.models import Correction, Image


def lock_corrections(digests: Iterable[str]) -> None:
    for correction in Correction.objects.filter(digest__in=list(digests), text__gt=""):
        try:
            locked = _cipher(correction.digest).encrypt((correction.text or "").encode()).decode()
        except FileNotFoundError:
            locked = ""
        Correction.objects.filter(pk=correction.pk).update(text=None, locked_text=locked)


def unlock_corrections(digests: Iterable[str]) -> None:
    for correction in Correction.objects.filter(digest__in=list(digests), locked_text__gt=""):
        if correction.text is None:
            correction.text = _cipher(correction.digest).decrypt(correction.locked_text).decode()
        correction.locked_text = ""
        correction.save(update_fields=["text", "locked_text"])


def _cipher(digest: str) -> Fernet:
    # Not SHA-256, which is the name that the bytes are known by.
    key = hashlib.blake2b(Image(digest=digest).content(), digest_size=32).digest()
    return Fernet(base64.urlsafe_b64encode(key))
