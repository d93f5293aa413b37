from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from auditor.rules.evidence import Role
from auditor.rules.facts.conflicts import CONTACTS, Bond, Conflict, Shown, Source, find_conflicts
from auditor.rules.facts.finder import find_facts
from auditor.rules.facts.kinds import Fact, Kind, Locale
from auditor.rules.facts.published import Published
from auditor.rules.facts.shown import LEGIBLE, is_certain, shown_in
from auditor.rules.facts.structured import recorded_facts, structured_facts
from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, OnPage, Rule, Score, Verdict
from auditor.rules.subjects import PageView, Subject
from auditor.rules.wording import quoted

MOST_QUOTED = 3


def check(subject: Subject) -> Verdict | OnPage:
    image = subject.derived(shown_in)
    if not image.facts:
        return INAPPLICABLE
    kinds = frozenset(fact.kind for fact in image.facts)
    conflicts = list(_conflicts(subject, image, _sources(subject, kinds)))
    without_structured_data = _verdict(subject, conflicts)

    @cache
    def given(stated: tuple[Fact, ...]) -> Verdict:
        source = Source("the page's structured data", Bond.BUSINESS, stated)
        return _verdict(subject, [*conflicts, *_conflicts(subject, image, [source])])

    def on_page(view: PageView) -> Verdict:
        if not view.page.structured_data:
            return without_structured_data
        return given(tuple(fact for fact in view.derived(_structured) if fact.kind in kinds))

    return on_page


def _sources(subject: Subject, kinds: frozenset[Kind]) -> Iterator[Source]:
    use, locale = subject.use, Locale.of(subject.business, subject.language)
    yield Source(
        "its alt text", Bond.DESCRIBES, find_facts(use.name or use.alt or "", locale, kinds)
    )
    beside = (
        use.nearby_text if use.caption in use.nearby_text else f"{use.caption}\n{use.nearby_text}"
    )
    yield Source("the text beside it", Bond.BESIDE, find_facts(beside, locale, kinds))
    yield Source("the client's record", Bond.BUSINESS, recorded_facts(subject.business, locale))
    if Kind.PHONE in kinds and (phone := subject.site.derived(Published).only_phone()):
        yield Source("the site's text", Bond.ELSEWHERE, [phone])


def _structured(view: PageView) -> list[Fact]:
    locale = Locale.of(view.site.evidence.business, view.page.language)
    return [fact for block in view.page.structured_data for fact in structured_facts(block, locale)]


def _conflicts(subject: Subject, image: Shown, sources: Iterable[Source]) -> Iterator[Conflict]:
    published = subject.site.derived(Published)
    for source in sources:
        for conflict in find_conflicts(image, source):
            shown, stated = conflict.shown, conflict.stated
            if shown.confidence < LEGIBLE:
                continue
            is_sure = conflict.same_thing and is_certain(shown, subject)
            if shown.kind in CONTACTS and source.bond is not Bond.DESCRIBES:
                if published.has(shown):
                    continue  # a second line or branch, which the site itself vouches for
                if shown.kind is Kind.PHONE and source.bond is not Bond.BESIDE:
                    is_sure = is_sure and not published.has_other_phones(stated)
            yield replace(conflict, same_thing=is_sure and source.bond is not Bond.ELSEWHERE)


def _verdict(subject: Subject, conflicts: list[Conflict]) -> Verdict:
    if not conflicts:
        return PASSED
    by_fact: dict[Fact, Conflict] = {}
    for conflict in sorted(
        conflicts, key=lambda one: (not one.same_thing, one.shown.kind not in CONTACTS)
    ):
        by_fact.setdefault(conflict.shown, conflict)
    first, *_ = ordered = list(by_fact.values())
    sentences = [_sentence(conflict) for conflict in ordered[:MOST_QUOTED]]
    if len(ordered) > MOST_QUOTED:
        sentences.append(f"There are {len(ordered)} such differences in all.")
    in_alt = first.source.bond is Bond.DESCRIBES
    return Verdict(
        Outcome.FAILED if first.same_thing else Outcome.REVIEW,
        " ".join(sentences),
        fix=""
        if first.same_thing
        else "Check whether both mean the same thing, and if so correct the one that is wrong.",
        severity=Severity.HIGH if first.same_thing or in_alt else Severity.MEDIUM,
        edit=Edit.NAME if in_alt else None,
        urgent=first.shown.kind is Kind.PHONE and subject.role is not Role.SCENE,
    )


def _sentence(conflict: Conflict) -> str:
    return (
        f"The image shows the {conflict.shown.kind} {quoted(conflict.shown.text)}, "
        f"but {conflict.source.name} gives {quoted(conflict.stated.text)}."
    )


RULE = Rule(
    id="fact-conflict",
    title="Image contradicts the page",
    summary="A phone number, price, percentage, date, opening time, code, e-mail or street address "
    "in the image differs from the same fact in its alt text, the text beside it, the page's "
    "JSON-LD or the client's record.",
    source="WCAG 1.1.1, failures F20 and F30",
    advice="Confirm which is right and correct the other. Details that change are safer as text "
    "on the page than in an image.",
    severity=Severity.HIGH,
    score=Score.ACCESSIBILITY,
    edit=Edit.FILE,
    check=check,
    needs=frozenset({Need.READING}),
    roles=frozenset(Role) - {Role.NONE},
    urgency=1,
)
