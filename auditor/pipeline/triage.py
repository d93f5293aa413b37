"""People's decisions on findings. They are kept on tracks, so they outlast the audit.

Each function takes an audit, some of its findings and the person acting, whose access the caller
has checked. It returns the step taken, or None if the findings already stood that way.
"""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import asdict, replace

from auditor.access import colleagues
from auditor.models import Audit, Finding, Site, Track, TriageStep, User
from auditor.models.bulk import BATCH, batches
from auditor.models.fields import pack, unpack
from auditor.pipeline.tally import tally

LONGEST_TEXT = 2000  # characters in a reason or a note
STEPS_KEPT = 50  # for each person and audit

Findings = QuerySet[Finding]
Decision = Track.Decision


class TriageError(ValueError):
    """Nothing was changed, and the message says why."""


class _Standing(Struct, frozen=True, array_like=True):
    """The fields of a track that people set."""

    decision: str
    dismissed_fingerprint: str
    reason: str
    decided_by_id: int | None
    decided_at: datetime | None
    note: str
    assignee_id: int | None

    @classmethod
    def of(cls, track: Track) -> "_Standing":
        return cls(*(getattr(track, name) for name in cls.__struct_fields__))


_Changes = dict[int, tuple[_Standing, _Standing]]  # by track: before and after
_Edit = Callable[[_Standing, str], _Standing]  # given the finding's fingerprint


def accept(audit: Audit, findings: Findings, person: User) -> TriageStep | None:
    return _take(audit, findings, person, "Accepted", _deciding(Decision.ACCEPTED, person))


def dismiss(audit: Audit, findings: Findings, person: User, reason: str) -> TriageStep | None:
    if not (reason := _checked(reason, "reason")):
        raise TriageError("Give a reason for dismissing, so that colleagues know why.")
    edit = _deciding(Decision.DISMISSED, person, reason)
    return _take(audit, findings, person, "Dismissed", edit)


def reopen(audit: Audit, findings: Findings, person: User) -> TriageStep | None:
    return _take(audit, findings, person, "Reopened", _deciding(Decision.UNDECIDED, person))


def assign(
    audit: Audit, findings: Findings, person: User, assignee_id: int | None
) -> TriageStep | None:
    if assignee_id is not None and not colleagues(audit.site.client).filter(pk=assignee_id):
        raise TriageError("That person does not work on this client.")
    verb = "Unassigned" if assignee_id is None else "Assigned"
    return _take(
        audit, findings, person, verb, lambda was, _: replace(was, assignee_id=assignee_id)
    )


def note(audit: Audit, findings: Findings, person: User, text: str) -> TriageStep | None:
    text = _checked(text, "note")
    verb = "Saved the note on" if text else "Removed the note from"
    return _take(audit, findings, person, verb, lambda was, _: replace(was, note=text))


def last_step(audit: Audit, person: User) -> TriageStep | None:
    return audit.triage_steps.filter(person=person).defer("packed_changes").order_by("pk").last()


@transaction.atomic
def undo(audit: Audit, person: User) -> str:
    """Takes back the person's last step, but no colleague's since, and says what it did."""
    _lock(audit)
    if (step := last_step(audit, person)) is None:
        raise TriageError("There is nothing to undo.")
    changes = unpack(step.packed_changes, _Changes)
    people = {None, *User.objects.values_list("pk", flat=True)}
    restored = []
    for track in Track.objects.in_bulk(changes).values():
        now, before, after = map(asdict, (_Standing.of(track), *changes[track.pk]))
        changed = [name for name in now if before[name] != after[name]]
        if all(now[name] == after[name] for name in changed):
            for name in changed:
                has_left = name.endswith("_id") and before[name] not in people
                setattr(track, name, None if has_left else before[name])
            restored.append(track)
    _store(audit, restored)
    step.delete()
    kept = len(changes) - len(restored)
    return f"Undone: {step}." + (f" Left as changed since: {kept:,}." if kept else "")


def _deciding(decision: str, person: User, reason: str = "") -> _Edit:
    now = timezone.now()

    def edit(was: _Standing, fingerprint: str) -> _Standing:
        held_for = fingerprint if decision == Decision.DISMISSED else ""
        wanted = replace(was, decision=str(decision), dismissed_fingerprint=held_for, reason=reason)
        return was if wanted == was else replace(wanted, decided_by_id=person.pk, decided_at=now)

    return edit


@transaction.atomic
def _take(
    audit: Audit, findings: Findings, person: User, verb: str, edit: _Edit
) -> TriageStep | None:
    _lock(audit)
    fingerprints = dict(findings.filter(audit=audit).values_list("track", "fingerprint"))
    if not fingerprints:
        raise TriageError("No finding was chosen, or those chosen are no longer raised.")
    changes: _Changes = {}
    tracks = Track.objects.in_bulk(fingerprints)
    for pk, track in tracks.items():
        before = _Standing.of(track)
        if (after := edit(before, fingerprints[pk])) != before:
            changes[pk] = (before, after)
            for name, value in asdict(after).items():
                setattr(track, name, value)
    if not changes:
        return None
    _store(audit, [tracks[pk] for pk in changes])
    own = audit.triage_steps.filter(person=person)
    own.filter(pk__in=own.order_by("-pk").values("pk")[STEPS_KEPT - 1 :]).delete()
    summary = f"{verb} {len(changes):,} finding{pluralize(len(changes))}"
    return audit.triage_steps.create(person=person, summary=summary, packed_changes=pack(changes))


def _lock(audit: Audit) -> None:
    """Judging takes the same row first, so neither overwrites the other's counts."""
    Audit.objects.select_for_update().only("pk").get(pk=audit.pk)
    if not Site.objects.filter(pk=audit.site_id, current_audit=audit).exists():
        raise TriageError("Decisions are made on a site's current audit, and this is another.")


def _store(audit: Audit, tracks: list[Track]) -> None:
    Track.objects.bulk_create(
        tracks,
        batch_size=BATCH,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=_Standing.__struct_fields__,
    )
    affected = set()
    for batch in batches(tracks):
        affected |= _mirror(audit, {track.pk: track for track in batch})
    for one in Audit.objects.filter(pk__in=affected).only("subjects", "unscored_because"):
        tally(one)


def _mirror(audit: Audit, tracks: dict[int, Track]) -> set[int]:
    """Marks the findings, and returns the audits in which any changed.

    The same finding in earlier audits follows, so that a client cannot come across it there and a
    dismissal does not look like progress in the charts.
    """
    rows = Finding.objects.filter(track__in=tracks).values_list(
        "pk", "audit", "track", "fingerprint", "dismissed", named=True
    )
    present = {row.track: row.fingerprint for row in rows if row.audit == audit.pk}
    flipped, affected = defaultdict(list), set()
    for row in rows:
        dismissed = tracks[row.track].dismisses(row.fingerprint)
        if dismissed != row.dismissed and row.fingerprint == present.get(
            row.track, row.fingerprint
        ):
            flipped[dismissed].append(row.pk)
            affected.add(row.audit)
    for dismissed, ids in flipped.items():
        for batch in batches(ids):
            Finding.objects.filter(pk__in=batch).update(dismissed=dismissed)
    return affected


def _checked(text: str, name: str) -> str:
    text = text.replace("\0", "").replace("\r\n", "\n").strip()
    if len(text) > LONGEST_TEXT:
        raise TriageError(f"A {name} can hold {LONGEST_TEXT:,} characters at most.")
    return text
