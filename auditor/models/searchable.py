"""Text reduced to what a search compares: no case, accents, spaces or punctuation."""

import unicodedata
from functools import lru_cache

from django.db import models


def searchable(text: str) -> str:
    return "".join(map(searchable_character, unicodedata.normalize("NFC", text)))


@lru_cache(maxsize=8192)
def searchable_character(character: str) -> str:
    """One at a time, so that a match can be traced back to its place in the text."""
    from auditor.rules.matching.tokens import squash

    return squash(character) if character.isprintable() else ""


class SearchableText(models.TextField):
    """Follows the row's `text` at each save and bulk_create."""

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        return searchable(vars(model_instance)["text"] or "")
