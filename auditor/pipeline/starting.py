"""Creating, resuming and cancelling audits."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from importlib.metadata import version
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from auditor.models import Audit, Site
from auditor.models.work import State

log = logging.getLogger(__name__)

# Later than this, pages that were crawled before an interruption may no longer be what is live.
RESUME_WITHIN = timedelta(hours=1)


def queue_audit(site: Site, *, rechecked: Sequence[str] = (), **overrides: Any) -> Audit:
    """An audit for the workers, or the one that they already have for this site."""
    kind = {"recheck": bool(rechecked), "rechecked": list(rechecked)}
    while True:
        try:
            return _create(site, _options(site, overrides), **kind)
        except IntegrityError:
            site.refresh_from_db()  # raises if it was the site's removal that got in the way
            if running := site.audits.unfinished().filter(foreground=False).first():
                if rechecked or not running.recheck:
                    return running
                stop(running, State.CANCELLED, "A full audit took its place.")


def foreground_audit(site: Site, *, resume: bool = True, **overrides: Any) -> Audit:
    """An audit for a command to run: one that was just interrupted, or else a new one."""
    now, options = timezone.now(), _options(site, overrides)
    for audit in site.audits.unfinished().filter(foreground=True).order_by("-pk"):
        if audit.state == State.RUNNING and not audit.abandoned(now):
            continue
        fresh = audit.pk == site.latest_audit_id and now - audit.last_turn_at < RESUME_WITHIN
        if not (resume and fresh and audit.options == options):
            stop(audit, State.CANCELLED, "Interrupted.")
        elif Audit.objects.filter(pk=audit.pk, lease=audit.lease).settle(State.WAITING, attempts=0):
            audit.files.filter(state=State.RUNNING).settle(State.WAITING)
            return Audit.objects.get(pk=audit.pk)
    return _create(site, options, foreground=True)


@transaction.atomic
def stop(audit: Audit, state: State, cause: str = "") -> bool:
    """Ends an audit as cancelled or failed. Whoever is working on it loses the lease."""
    unfinished = Audit.objects.filter(pk=audit.pk).unfinished()
    if not unfinished.settle(state, error=cause, finished_at=timezone.now(), checkpoint=None):
        return False
    audit.files.unfinished().settle(State.CANCELLED)
    if audit.recheck:  # one that came to nothing says nothing about the site
        others = Audit.objects.filter(Q(recheck=False) | Q(state=State.DONE), site=audit.site_id)
        site = Site.objects.filter(pk=audit.site_id, latest_audit=audit)
        site.update(latest_audit=others.order_by("pk").last())
    if state == State.FAILED and not audit.foreground:  # a command prints the cause itself
        log.warning("%s of %s failed: %s", audit, audit.site, cause)
    return True


def _options(site: Site, overrides: dict[str, Any]) -> dict[str, Any]:
    stored = ("max_pages", "max_images", "rate", "render", "include", "exclude")
    return {"start_url": site.url, **{name: getattr(site, name) for name in stored}, **overrides}


@transaction.atomic
def _create(site: Site, options: dict[str, Any], **kind: Any) -> Audit:
    audit = Audit.objects.create(site=site, options=options, version=version("altspot"), **kind)
    Site.objects.filter(pk=site.pk).update(latest_audit=audit)
    return audit
