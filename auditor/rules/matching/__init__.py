"""Decides which of an image's words an alt text or a page's copy carries."""

from auditor.rules.matching.copy import Copy
from auditor.rules.matching.wording import Gap, Phrase, Wording, carried

__all__ = ["Copy", "Gap", "Phrase", "Wording", "carried"]
