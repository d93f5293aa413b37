"""The facts that a use of an image shows, and how far they can be relied on."""

from auditor.rules.evidence import Role
from auditor.rules.facts.conflicts import Shown
from auditor.rules.facts.finder import facts_shown
from auditor.rules.facts.kinds import Fact, Locale
from auditor.rules.roles import SURE
from auditor.rules.subjects import Image, Subject

LEGIBLE = 0.75  # a fact that was read with less confidence raises nothing
CONFIDENT = 0.9  # and one with less than this never fails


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


def _by_language(image: Image) -> dict[str, Shown]:
    return {}
