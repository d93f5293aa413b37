"""The developer's list: one row for each edit, most pressing first, in constant memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import Any

from msgspec import Struct

from auditor.models import Audit, Finding, Page, Place
from auditor.models.bulk import batches
from auditor.reports.explanations import explain
from auditor.rules import frame
from auditor.rules.catalogue import RULES
from auditor.rules.where import SHARED_LANDMARKS

PAGES_AT_ONCE = 100
MOST_OTHER_PAGES = 20  # in one cell
NOWHERE = ("", "", "", None, None)  # for a finding that is on no page


class Edit(Struct, frozen=True):
    finding: str
    rule: str
    outcome: str
    severity: str
    status: str
    message: str
    page: str
    also_on: list[str]  # the other pages that this one edit mends
    selector: str
    image: str | None
    markup: str
    alt: str | None
    proposal: str
    fix: str
    where: str

    def cells(self) -> tuple[str, ...]:
        """Under COLUMNS."""
        explanation, is_certain = explain(self.rule), self.outcome == Finding.Outcome.FAILED
        others = self.also_on[:MOST_OTHER_PAGES]
        if more := len(self.also_on) - len(others):
            others.append(f"and {more:,} more")
        return (
            self.severity,
            self.outcome,
            explanation.title if is_certain else explanation.question,
            self.message,
            self.page,
            self.selector,
            self.image or "",
            self.markup,
            self.proposal,
            self.fix,
            self.where,
            "\n".join(others),
            self.status,
            self.rule,
            self.finding,
        )


COLUMNS = {  # with each one's width in characters
    "Severity": 11,
    "Outcome": 12,
    "Issue": 26,
    "Detail": 52,
    "Page": 36,
    "Selector": 30,
    "Image": 36,
    "Present markup": 48,
    "Proposed wording": 44,
    "What to do": 44,
    "Where to edit": 36,
    "Also on": 36,
    "Status": 10,
    "Rule": 22,
    "Finding": 26,
}


def edits(audit: Audit) -> Iterator[tuple[Edit, str | None]]:
    """Each edit, with the digest of its image.

    Markup is stored by page and listed by rank, so it is sorted in a scratch database on disk.
    """
    findings = audit.findings.standing().ranked()
    fields = ("rule", "outcome", "severity", "status", "message", "proposal", "fix", "where")
    rows = findings.values_list("pk", "track__key", "file__url", "file__image", *fields)
    with closing(sqlite3.connect("")) as scratch:
        scratch.execute("CREATE TABLE place (finding, edit, page, selector, markup, alt, image)")
        scratch.executemany("INSERT INTO place VALUES (?, ?, ?, ?, ?, ?, ?)", _places(audit))
        scratch.execute("CREATE INDEX by_finding ON place (finding)")
        for pk, key, address, digest, *values in rows.iterator():
            said = dict(zip(fields, values, strict=True))
            for (page, selector, markup, alt, image), pages in _folded(scratch, pk):
                shown = image or address
                yield (
                    Edit(
                        finding=key,
                        page=page,
                        also_on=list(pages)[1:],
                        selector=selector,
                        image=None if shown and shown.startswith("inline:") else shown,
                        markup=markup,
                        alt=alt,
                        **said,
                    ),
                    digest,
                )


def _folded(scratch: sqlite3.Connection, finding: int) -> list[tuple[Any, dict[str, None]]]:
    """The first place of each of a finding's edits, and all of that edit's pages."""
    query = (
        "SELECT edit, page, selector, markup, alt, image FROM place "
        "WHERE finding = ? ORDER BY rowid"
    )
    found: dict[str, tuple[Any, dict[str, None]]] = {}
    for edit, *place in scratch.execute(query, [finding]):
        found.setdefault(edit, (place, {}))[1][place[0]] = None
    return list(found.values()) or [(NOWHERE, {})]


def _places(audit: Audit) -> Iterator[tuple[Any, ...]]:
    places = Place.objects.filter(finding__in=audit.findings.standing())
    rows = places.order_by("use__page", "use__position").values_list(
        "use__page", "finding", "finding__rule", "use__position"
    )
    by_page = ((pk, list(group)) for pk, group in groupby(rows.iterator(), itemgetter(0)))
    for batch in batches(by_page, PAGES_AT_ONCE):
        pages = Page.objects.only("url", "packed_record").in_bulk([pk for pk, _ in batch])
        for pk, group in batch:
            page = pages[pk].record()
            for _, finding, rule, position in group:
                use = page.images[position]
                change = RULES[rule].edit if rule in RULES else None
                if change is frame.Edit.FILE:
                    edit = use.asset or ""  # a new file mends every page that shows it
                elif use.landmark in SHARED_LANDMARKS:
                    edit = f"{use.landmark} {use.url} {use.alt}"  # and so does a shared header
                elif change is frame.Edit.COPY:
                    edit = page.url  # words are added to a page once, however often it shows them
                else:
                    edit = f"{page.url} {position}"
                yield finding, edit, page.url, use.selector, use.markup, use.alt, use.url
