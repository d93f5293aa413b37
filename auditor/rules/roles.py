"""Decides what an image's words are: a graphic, a document, a logo or part of a scene."""

from auditor.rules.evidence import Business, ImageFile, Role
from auditor.rules.findings import RoleGuess
from crawler.records import ImageUse

SURE = 0.7  # a role held with less confidence than this never fails a page


def decide(file: ImageFile, use: ImageUse | None, business: Business) -> RoleGuess:
    """The role of a file that has been read, in one use of it (None: it is on no page)."""
    if file.chosen_role is not None:
        return RoleGuess(file.chosen_role, 1.0)
    lines = [line for line in file.reading.lines() if len(line.text) > 1] if file.reading else []
    if not lines:
        return RoleGuess(Role.NONE, 0.9)
    if use and "logo" in f"{use.url} {use.name} {use.hints}".lower():
        return RoleGuess(Role.LOGO, 0.8)
    return RoleGuess(Role.DOCUMENT if len(lines) > 11 else Role.GRAPHIC, 0.7)
