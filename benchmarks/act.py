"""Runs the W3C's ACT test pages through the crawler, the spotter and the rules.

    python -m benchmarks.act FOLDER [--cache DIR] [--render auto|always|never]

A case is right when a failing page is raised, as failed or for review, and when any other page
does not fail. Each page is judged as a site of its own, with the default settings.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from auditor.rules.engine import judge
from auditor.rules.findings import Outcome
from benchmarks.evidence import gather
from benchmarks.readings import Readings
from crawler.plan import RenderMode

CLAIMED = {
    "23a2a8": {"missing-name"},
    "59796f": {"missing-name"},
    "7d6734": {"missing-name"},
    "c487ae": {"unnamed-link"},
    "0va7u6": {"image-of-text"},
}
# The nearest of our rules, which do not set out to answer the same question in full.
RELATED = {
    "8fc3b6": {"missing-name"},
    "9eb3f6": {"junk-alt"},
    "qt1vmo": {"text-not-in-alt", "junk-alt"},
    "e88epe": {"text-not-in-alt"},
    "46ca7f": set(),
}
# It fails an image beside the same words as text, which WCAG's Understanding 1.4.5 passes.
LEFT_OUT = "0va7u6/failed-4.html"


@dataclass(frozen=True, slots=True)
class Case:
    rule: str
    page: str
    expected: str
    outcomes: frozenset[Outcome] | None  # None: the page was not read

    @property
    def is_right(self) -> bool:
        if self.outcomes is None:
            return False
        if self.expected == "failed":
            return bool(self.outcomes)
        return Outcome.FAILED not in self.outcomes


def run(
    folder: Path, rules: Collection[str], readings: Readings, render: RenderMode = "auto"
) -> Iterator[Case]:
    listed = json.loads((folder / "expected.json").read_text())
    cases = [case for case in listed if case["rule"] in rules and case["page"] != LEFT_OUT]
    gathered = gather(folder, readings, only=[case["page"] for case in cases], render=render)
    findings = {
        gathered.path_of(page.url): judge(
            replace(gathered.evidence, pages=lambda page=page: [page])
        ).findings
        for page in gathered.evidence.pages()
    }
    for case in cases:
        ours = (CLAIMED | RELATED)[case["rule"]]
        found = findings.get(case["page"])
        outcomes = None if found is None else frozenset(f.outcome for f in found if f.rule in ours)
        yield Case(case["rule"], case["page"], case["outcome"], outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep readings")
    parser.add_argument("--render", choices=["auto", "always", "never"], default="auto")
    options = parser.parse_args()
    by_rule = defaultdict(list)
    for case in run(options.folder, CLAIMED | RELATED, Readings(options.cache), options.render):
        by_rule[case.rule].append(case)
    for title, rules in (("Claimed", CLAIMED), ("Related", RELATED)):
        for rule, ours in rules.items():
            cases = by_rule[rule]
            wrong = [Path(case.page).stem for case in cases if not case.is_right]
            queried = sum(case.outcomes == {Outcome.REVIEW} for case in cases)
            print(
                f"{rule}  {', '.join(sorted(ours)) or 'no rule':26}"
                f"{len(cases) - len(wrong):3} of {len(cases):2} right, {queried} for review  "
                f"{' '.join(wrong)}"
            )
        cases = [case for rule in rules for case in by_rule[rule]]
        print(f"{title}: {sum(case.is_right for case in cases)} of {len(cases)}\n")


if __name__ == "__main__":
    main()
