"""Keeps words that one finding questions out of the drafts that the others offer."""

from collections.abc import Sequence
from dataclasses import replace

from auditor.rules.catalogue import RULES
from auditor.rules.findings import Finding
from auditor.rules.frame import Edit

DISPUTING = frozenset({"fact-conflict", "expired-offer", "profile-fact-conflict"})
CHECK_FIRST = "Another finding questions what this image says: settle that before using its words."


def without_disputed_drafts(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """A draft would repeat the wrong phone number or the ended offer."""
    disputed = {finding.task for finding in findings if finding.rule in DISPUTING}
    return tuple(
        replace(finding, proposal="", fix=f"{finding.fix} {CHECK_FIRST}")
        if finding.task in disputed and _drafts_words(finding)
        else finding
        for finding in findings
    )


def _drafts_words(finding: Finding) -> bool:
    return bool(finding.proposal) and RULES[finding.rule].edit is not Edit.MARKUP
