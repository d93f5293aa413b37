"""What an audit that has ended owes to whom."""

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet

from auditor.models import Audit, Channel, Delivery, Finding, Schedule
from auditor.models.alerts import DeliveryQuerySet
from auditor.models.findings import RAISED, Status
from auditor.models.work import State

Event = Delivery.Event


def unannounced() -> QuerySet[Audit]:
    ended = Audit.objects.filter(announced=False, finished_at__isnull=False)
    return ended.order_by("finished_at")


def new_serious(audit: Audit) -> QuerySet[Finding]:
    findings = audit.findings.standing().filter(
        severity=Finding.Severity.HIGH, outcome=Finding.Outcome.FAILED
    )
    findings = findings.exclude(status=Status.OPEN)
    if audit.recheck:  # which leaves "new" on what the audit before it has already announced
        known = Finding.objects.filter(audit=audit.previous_id or 0, status__in=RAISED)
        findings = findings.exclude(track__in=known.values("track"))
    return findings.ranked()


@transaction.atomic
def announce(audit: Audit) -> None:
    """Queues its deliveries, once however many workers try."""
    if not Audit.objects.filter(pk=audit.pk, announced=False).update(announced=True):
        return
    channels = Channel.objects.filter(
        Q(client=None) | Q(client=audit.site.client_id), created_at__lte=audit.finished_at
    )
    owed = []
    if trouble := _trouble(audit):
        owed += [(trouble, channel) for channel in channels.filter(on_trouble=True)]
    if audit.state == State.DONE and new_serious(audit).exists():
        owed += [(Event.FINDINGS, channel) for channel in channels.filter(on_findings=True)]
    Delivery.objects.bulk_create(
        Delivery(event=event, channel=channel, audit=audit) for event, channel in owed
    )
    if audit.state == State.DONE:
        _offer_report(audit)


def held_reports(site_id: int | OuterRef) -> DeliveryQuerySet:
    return Delivery.objects.filter(audit__site=site_id, state=State.HELD)


def _trouble(audit: Audit) -> Event | None:
    # Whoever runs a command or asks for a recheck is watching it.
    if audit.foreground or audit.recheck:
        return None
    if audit.extent == Audit.Extent.BLOCKED:
        return Event.BLOCKED
    return Event.FAILED if audit.state == State.FAILED else None


def _offer_report(audit: Audit) -> None:
    held = held_reports(audit.site_id)
    if audit.recheck:
        held.filter(audit=audit.previous_id).update(audit=audit)
    schedule = Schedule.objects.filter(site=audit.site_id).first()
    if not (audit.scheduled and schedule and schedule.report_to):
        return
    held.settle(State.CANCELLED, error="A later audit's report took its place.")
    # No client gets the report of a blocked or partial audit unless a person has looked at it.
    wait = schedule.needs_approval or audit.unscored_because
    Delivery.objects.create(
        event=Event.REPORT,
        audit=audit,
        recipients=schedule.report_to,
        state=State.HELD if wait else State.WAITING,
    )
