"""An alert's words, as plain text, as Slack's blocks and as JSON."""

from dataclasses import dataclass
from html import escape
from typing import Any

from django.conf import settings
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.text import Truncator

from auditor.alerts.events import Event, new_serious
from auditor.models import Audit, Delivery, Finding
from auditor.rules.catalogue import RULES

FINDINGS_LISTED = 10
LONGEST_LINE = 500  # escaped, it still fits the 3,000 characters of a Slack section


@dataclass(frozen=True, slots=True)
class Alert:
    subject: str
    lines: list[str]
    link: str | None
    payload: dict[str, Any]

    def as_text(self) -> str:
        return "\n\n".join(filter(None, [f"{self.subject}.", *self.lines, self.link])) + "\n"

    def as_slack(self) -> dict[str, Any]:
        """A site's words go escaped into plain-text blocks, where they link and call nobody."""
        texts = [
            {"type": "plain_text", "text": escape(line, quote=False), "emoji": False}
            for line in (self.subject, *self.lines)
        ]
        link = [{"type": "mrkdwn", "text": f"<{self.link}|Open in altspot>"}] if self.link else []
        return {
            "text": escape(self.subject, quote=False),
            "mrkdwn": False,
            "blocks": [{"type": "section", "text": text} for text in (*texts, *link)],
        }


def compose(delivery: Delivery) -> Alert | None:
    """None if there is nothing left to tell."""
    audit, link = delivery.audit, None
    data: dict[str, Any] = {}
    if audit is None:
        subject, lines = "A test alert from altspot", ["Alerts reach this address."]
    elif delivery.event == Event.FINDINGS:
        findings = new_serious(audit)
        if not (count := findings.count()):
            return None
        listed = list(findings.select_related("file", "use__page")[:FINDINGS_LISTED])
        subject = f"{count:,} new serious finding{pluralize(count)} on {_named(audit)}"
        lines = [_described(finding) for finding in listed]
        lines += [f"And {count - len(listed):,} more."] if count > len(listed) else []
        link = _link("findings", audit.pk, "?severity=high")
        data = _about(audit, link) | {"count": count, "findings": [_data(one) for one in listed]}
    else:
        verb = "was blocked" if delivery.event == Event.BLOCKED else "failed"
        subject = f"The audit of {_named(audit)} {verb}"
        cause = audit.error or audit.unscored_because
        lines, link = [cause, "No finding was marked as fixed."], _link("audit", audit.pk)
        data = _about(audit, link) | {"cause": cause}
    subject = _line(subject)
    payload = {
        "type": delivery.event,
        "timestamp": delivery.created_at.isoformat(),
        "text": subject,
        "data": data,
    }
    return Alert(subject, [_line(line) for line in lines if line], link, payload)


def _named(audit: Audit) -> str:
    return f"{Truncator(str(audit.site)).chars(80)} ({audit.site.client})"


def _described(finding: Finding) -> str:
    title = RULES[finding.rule].title if finding.rule in RULES else finding.rule
    place = f" On {finding.use.page.url}" if finding.use else ""
    others = finding.reach - 1
    more = f" and {others:,} other page{pluralize(others)}" if others > 0 else ""
    return f"{title}: {Truncator(finding.message).chars(280)}{place}{more}"


def _about(audit: Audit, link: str | None) -> dict[str, Any]:
    return {
        "client": {"id": audit.site.client_id, "name": audit.site.client.name},
        "site": {"id": audit.site_id, "url": audit.site.url},
        "audit": {"id": audit.pk, "link": link},
    }


def _data(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.pk,
        "rule": finding.rule,
        "status": finding.status,
        "message": finding.message,
        "fix": finding.fix,
        "image": finding.file and finding.file.url,
        "page": finding.use and finding.use.page.url,
        "page_count": finding.reach,
        "link": _link("finding", finding.pk),
    }


def _link(route: str, pk: int, query: str = "") -> str | None:
    return settings.PUBLIC_URL + reverse(route, args=[pk]) + query if settings.PUBLIC_URL else None


def _line(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(LONGEST_LINE)
