"""Prints docs/rules.md from the rule modules."""

from collections.abc import Iterator

from auditor.rules.catalogue import RULES
from auditor.rules.evidence import Role
from auditor.rules.frame import Need, Rule

INTRODUCTION = """\
# Rules

<!-- Made from auditor/rules/checks by: python -m auditor.rules.reference > docs/rules.md -->

A rule that raises an image ends in `failed`, or in `review` when a person should look. Each rule
can be turned off for a site, and each threshold set. The severity below is the usual one; a rule
may raise or lower for a case. [Findings](findings.md) explains grouping, ranking and the scores.
"""
NEEDS = {
    Need.FILE: "the file",
    Need.READING: "a reading",
    Need.RENDERING: "a rendered page",
    Need.WHOLE_SITE: "the whole site",
    Need.PROFILE: "a [Business Profile](business-profile.md)",
}


def reference() -> str:
    of_site = [one for one in RULES.values() if Need.PROFILE not in one.needs]
    groups = {
        "Rules that read the image": [one for one in of_site if Need.READING in one.needs],
        "Rules on markup and delivery": [one for one in of_site if Need.READING not in one.needs],
        "Business Profile rules": [one for one in RULES.values() if Need.PROFILE in one.needs],
    }
    lines = [INTRODUCTION, "| Rule | Title | Severity | Score |", "|---|---|---|---|"]
    for rules in groups.values():
        lines += (
            f"| [`{one.id}`](#{one.id}) | {one.title} | {one.severity} | {one.score or 'neither'} |"
            for one in rules
        )
    for heading, rules in groups.items():
        lines += ["", f"## {heading}"]
        for rule in rules:
            lines += _section(rule)
    return "\n".join(lines) + "\n"


def _section(rule: Rule) -> Iterator[str]:
    yield from ("", f"### {rule.id}", "", rule.summary, "")
    yield f"- Fix: {rule.advice}"
    yield f"- Source: {rule.source}"
    if rule.roles != frozenset(Role):
        yield f"- Roles: {', '.join(role for role in Role if role in rule.roles)}"
    if rule.needs:
        yield f"- Needs: {', '.join(text for need, text in NEEDS.items() if need in rule.needs)}"
    for threshold in rule.thresholds:
        yield f"- `{threshold.key}`, {threshold.default:g} by default: {threshold.label}"


if __name__ == "__main__":
    print(reference(), end="")
