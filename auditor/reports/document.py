"""Everything that the client report says, gathered in a fixed number of queries."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import unquote, urlsplit

from auditor.models import Audit, Finding, ReportNotes
from auditor.reports import caveats
from auditor.reports.charts import score_chart
from auditor.reports.explanations import Explanation, explain
from auditor.reports.pictures import Picture, picture_of
from auditor.reports.selection import Brief, Section, grouped, select
from auditor.rules.catalogue import RULES
from auditor.rules.frame import Need

TREND_AUDITS = 12
SCORES = {
    "accessibility": "How well the images work for people with disabilities.",
    "crawlability": "How well search engines can read and use the images.",
}
ABOUT_WORDS = ("missing-name", "junk-alt", "unnamed-link")  # besides the rules that read the image


@dataclass(frozen=True, slots=True)
class Item:
    finding: Finding
    explanation: Explanation
    page: str
    image_name: str

    @property
    def page_path(self) -> str:
        address = urlsplit(self.page)
        path = unquote(address._replace(scheme="", netloc="").geturl())
        return "the home page" if path == "/" else path

    @property
    def wording(self) -> str:
        """A proposed alt text. Proposed HTML is for the developer's list."""
        return "" if self.finding.proposal.startswith("<") else self.finding.proposal

    @property
    def other_pages(self) -> int:
        return max(self.finding.reach - 1, 0)


@dataclass(frozen=True, slots=True)
class Group:
    """Findings on one image, or of one rule."""

    entries: list[Item]
    picture: Picture | None


@dataclass(frozen=True, slots=True)
class Kind:
    explanation: Explanation
    severities: Counter[str]


@dataclass(frozen=True, slots=True)
class Score:
    name: str
    meaning: str
    value: int
    change: int | None


def contents(audit: Audit) -> dict[str, Any]:
    chosen = select(audit)
    findings = audit.findings.select_related("file__reading", "use__page").defer(
        "file__reading__packed_characters", "use__page__packed_links"
    )
    items = {finding.pk: _item(finding) for finding in findings.filter(pk__in=chosen.ids())}

    @cache
    def picture(pk: int) -> Picture | None:
        finding = items[pk].finding
        return picture_of(finding.file, finding.use, outlined=_is_about_words(finding.rule))

    def shown(section: Section, *, pictured: bool = False) -> dict[str, Any]:
        groups = [
            Group([items[one.pk] for one in group], picture(group[0].pk) if pictured else None)
            for group in section.groups
        ]
        return {"groups": groups, "total": section.total, "left_out": section.left_out}

    return {
        "audit": audit,
        "notes": ReportNotes.of(audit),
        "caveats": caveats.caveats(audit),
        "unread_pages": caveats.unread_pages(audit),
        "unread_images": caveats.unread_images(audit),
        "notices": caveats.notices(audit),
        "failed": len(chosen.failed),
        "failed_images": len({one.task for one in chosen.failed}),
        "severities": _severities(chosen.failed),
        "kinds": [
            Kind(explain(group[0].rule), _severities(group))
            for group in grouped(chosen.failed, lambda one: one.rule)
        ],
        "priorities": shown(chosen.priorities, pictured=True),
        "serious": shown(chosen.serious, pictured=True),
        "review": shown(chosen.review, pictured=True),
        "minor": shown(chosen.minor),
        "fixed": shown(chosen.fixed),
        "not_rechecked": chosen.not_rechecked,
        **_scores(audit),
    }


def _item(finding: Finding) -> Item:
    address = urlsplit(finding.file.url if finding.file else "")
    name = unquote(address.path.rpartition("/")[2]) if address.scheme.startswith("http") else ""
    return Item(finding, explain(finding.rule), finding.use.page.url if finding.use else "", name)


def _is_about_words(rule: str) -> bool:
    return rule in ABOUT_WORDS or (rule in RULES and Need.READING in RULES[rule].needs)


def _severities(findings: list[Brief]) -> Counter[str]:
    return Counter(one.severity for one in findings)


def _scores(audit: Audit) -> dict[str, Any]:
    until_now = audit.site.audits.done().filter(created_at__lte=audit.created_at)
    newest = until_now.order_by("-created_at", "-pk").values("created_at", *SCORES)[:TREND_AUDITS]
    trend: list[Any] = list(newest)[::-1]
    scored = [row for row in trend if row["accessibility"] is not None]
    if audit.accessibility is None:
        return {"is_first": len(trend) < 2}
    before = scored[-2] if len(scored) > 1 else None
    series = {name: [row[name] for row in trend] for name in SCORES}
    return {
        "is_first": len(trend) < 2,
        "scores": [
            Score(name, meaning, (value := getattr(audit, name)), before and value - before[name])
            for name, meaning in SCORES.items()
        ],
        "compared_with": before and before["created_at"],
        "trend": scored,
        "chart": before and score_chart([row["created_at"] for row in trend], series),
    }
