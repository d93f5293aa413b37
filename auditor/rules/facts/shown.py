"""The facts that a use of an image shows, and how far they can be relied on."""

from auditor.rules.evidence import Role
from auditor.rules.facts.conflicts import Conflict, Shown
from auditor.rules.facts.finder import facts_shown
from auditor.rules.facts.kinds import Fact, Locale
from auditor.rules.roles import SURE
from auditor.rules.subjects import Image, Subject

CONFIDENT = 0.9  # a fact that was read with less confidence never fails
LEGIBLE = 0.75  # below this, a digit or two may be wrong
GUESSED = 0.55  # and below this, all of them


def shown_in(subject: Subject) -> Shown:
    by_language = subject.image.derived(_by_language)
    if subject.language not in by_language:
        facts = facts_shown(subject.reading, Locale.of(subject.business, subject.language))
        by_language[subject.language] = Shown(subject.reading.text, facts, subject.business.name)
    return by_language[subject.language]


def is_certain(fact: Fact, subject: Subject) -> bool:
    """Read with confidence, and put there by the business rather than caught in a photograph."""
    guess = subject.image.guess
    return (
        fact.confidence >= CONFIDENT and guess.role is not Role.SCENE and guess.confidence >= SURE
    )


def may_be_misread(conflict: Conflict) -> bool:
    """Whether a poor reading could account for the whole difference."""
    from rapidfuzz.distance import Levenshtein

    shown, stated = conflict.shown, conflict.stated
    if shown.confidence >= LEGIBLE:
        return False
    digits = ["".join(filter(str.isdigit, fact.text)) for fact in (shown, stated)]
    return shown.confidence < GUESSED or Levenshtein.distance(*digits) <= 2


def _by_language(image: Image) -> dict[str, Shown]:
    return {}
